"""What a task or a group is mapped over, and which of it each instance gets."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from airflow_lite.core.spec import Length
from airflow_lite.sdk.xcom_arg import Resolvable, XComArg, items_of

if TYPE_CHECKING:
    from airflow_lite.sdk.node import TaskNode


class Expansion:
    def __init__(self, value: Any) -> None:
        self.value = value
        counted = set(self.length.sources())
        for source in self.sources():
            source.feeds_mapping = source.feeds_mapping or source.task_id in counted

    @property
    def length(self) -> Length:
        """Not kept, because a file may fill a list after it has mapped a task over it."""
        raise NotImplementedError

    def sources(self) -> list[TaskNode]:
        return [task for task, _ in XComArg.iter_xcom_references(self.value)]

    def arguments(self, context: Any) -> tuple[dict[str, Any], set[int]]:
        """Return one instance's arguments, and the ids of those that are data and not templates."""
        raise NotImplementedError


class Product(Expansion):
    """`expand(a=..., b=...)`: every combination, with the last argument changing fastest."""

    def __init__(self, arguments: dict[str, Any]) -> None:
        if not arguments:
            raise TypeError("expand() needs at least one argument to map over.")
        super().__init__(arguments)

    @property
    def length(self) -> Length:
        lengths = tuple(_length(value, name) for name, value in self.value.items())
        return Length("product", of=lengths) if lengths[1:] else lengths[0]

    def arguments(self, context: Any) -> tuple[dict[str, Any], set[int]]:
        index = context["ti"].map_index
        chosen, first = {}, next(iter(self.value))
        for name, source in reversed(self.value.items()):
            if name == first and isinstance(source, XComArg):  # Its length is not needed.
                chosen[name] = source.item(context, index)
            else:
                items = items_of(source.resolve(context) if isinstance(source, XComArg) else source)
                index, position = divmod(index, len(items))
                if index and name == first:
                    raise IndexError(f"The task has no instance {context['ti'].map_index}.")
                chosen[name] = items[position]
        made = {id(chosen[name]) for name in chosen if isinstance(self.value[name], XComArg)}
        return dict(reversed(chosen.items())), made


class Rows(Expansion):
    """`expand_kwargs([{...}, {...}])`: one dict of arguments for each instance."""

    def __init__(self, rows: Any) -> None:
        is_list = isinstance(rows, Sequence) and all(isinstance(r, Mapping | XComArg) for r in rows)
        if not is_list and not isinstance(rows, XComArg):
            raise TypeError(f"expand_kwargs() needs a task's output or a list of dicts: {rows!r}")
        super().__init__(rows)

    @property
    def length(self) -> Length:
        return _length(self.value, "expand_kwargs")

    def arguments(self, context: Any) -> tuple[dict[str, Any], set[int]]:
        rows, index = self.value, context["ti"].map_index
        given = rows.item(context, index) if isinstance(rows, XComArg) else rows[index]
        row = given.resolve(context) if isinstance(given, XComArg) else given
        if not isinstance(row, Mapping) or not all(isinstance(name, str) for name in row):
            raise ValueError(f"expand_kwargs() needs dicts of arguments by name, not {row!r}.")
        return dict(row), set()  # Airflow renders these, even if a task made them.


def _length(value: Any, name: str) -> Length:
    if isinstance(value, XComArg):
        return value.length()
    if isinstance(value, str | bytes) or not isinstance(value, Sequence | dict):
        raise ValueError(
            f"{name} cannot be mapped over {value!r}. Give a list, a dict or a task's output."
        )
    return Length("literal", count=len(value))


class GroupArgument(Resolvable):
    """An argument of a mapped group's function, which differs for each instance of the group."""

    def __init__(self, expansion: Expansion, name: str) -> None:
        self._expansion, self._name = expansion, name

    def __repr__(self) -> str:
        return f"MappedArgument({self._name!r})"

    def iter_references(self) -> Iterator[tuple[TaskNode, str]]:
        return XComArg.iter_xcom_references(self._expansion.value)

    def resolve(self, context: Any) -> Any:
        value = self._expansion.arguments(context)[0][self._name]
        return value.resolve(context) if isinstance(value, Resolvable) else value
