"""Dependencies between tasks: `>>`, `<<`, labels and `chain`."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Any, Self

from airflow_lite.sdk.exceptions import AirflowException

if TYPE_CHECKING:
    from airflow_lite.sdk.node import TaskNode


class Linkable:
    """Anything that can stand beside `>>`: a task, a group, a task's output or a label."""

    _preceding: tuple[TaskNode, ...] = ()
    """The tasks that were linked to it while it was empty."""

    @property
    def roots(self) -> Sequence[TaskNode]:
        """The tasks that an incoming edge leads to."""
        raise NotImplementedError

    @property
    def leaves(self) -> Sequence[TaskNode]:
        """The tasks that an outgoing edge starts from."""
        raise NotImplementedError

    def set_downstream(self, task_or_task_list: Any, edge_modifier: Label | None = None) -> None:
        for other in _linkables(task_or_task_list):
            _link(self, other, edge_modifier)

    def set_upstream(self, task_or_task_list: Any, edge_modifier: Label | None = None) -> None:
        for other in _linkables(task_or_task_list):
            _link(other, self, edge_modifier)

    def __rshift__(self, other: Any) -> Any:
        self.set_downstream(other)
        return other

    def __lshift__(self, other: Any) -> Any:
        self.set_upstream(other)
        return other

    def __rrshift__(self, other: Any) -> Self:
        self.set_upstream(other)
        return self

    def __rlshift__(self, other: Any) -> Self:
        self.set_downstream(other)
        return self


class Label(Linkable):
    """Names the edges that pass through it: `a >> Label("why") >> b`."""

    def __init__(self, label: str | None = None) -> None:
        self.label = label
        self.before: list[Linkable] = []
        self.after: list[Linkable] = []


def _linkables(given: Any) -> Iterable[Linkable]:
    if isinstance(given, Linkable):
        return (given,)
    items = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    for item in items:
        if not isinstance(item, Linkable):
            hint = " Call the decorated function to get its task." if callable(item) else ""
            raise AirflowException(f"A dependency needs a task or a group, not {item!r}.{hint}")
    return items


def _link(upstream: Linkable, downstream: Linkable, label: Label | None) -> None:
    if isinstance(downstream, Label):
        downstream.before.append(upstream)
        for other in downstream.after:
            _link(upstream, other, downstream)
    elif isinstance(upstream, Label):
        upstream.after.append(downstream)
        for other in upstream.before:
            _link(other, downstream, upstream)
    else:
        roots, leaves = downstream.roots, upstream.leaves
        if not roots:
            downstream._preceding += tuple(leaves)
        for first in leaves:
            for second in roots:
                first.add_edge(second, label.label if label else None)


def chain(*tasks: Any) -> None:
    """Put each argument after the one before. Two lists are joined item by item."""
    for upstream, downstream in pairwise(tasks):
        if isinstance(upstream, Linkable):
            upstream.set_downstream(downstream)
        elif isinstance(downstream, Linkable):
            downstream.set_upstream(upstream)
        elif not isinstance(upstream, Sequence) or not isinstance(downstream, Sequence):
            raise TypeError(
                f"chain needs tasks or lists of them, not {upstream!r}, {downstream!r}."
            )
        elif len(upstream) != len(downstream):
            raise AirflowException(
                f"chain cannot pair a list of {len(upstream)} tasks with one of "
                f"{len(downstream)}. chain_linear joins each task to all of the next list."
            )
        else:
            for first, second in zip(upstream, downstream, strict=True):
                first.set_downstream(second)


def cross_downstream(from_tasks: Any, to_tasks: Any) -> None:
    downstream = _linkables(to_tasks)
    for task in _linkables(from_tasks):
        task.set_downstream(downstream)


def chain_linear(*elements: Any) -> None:
    """Put every task of each argument after every task of the one before."""
    for upstream, downstream in pairwise(elements):
        cross_downstream(upstream, downstream)
