"""A task that becomes one operator for each item of its input."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from copy import copy
from typing import TYPE_CHECKING, Any

from airflow_lite.sdk.default_args import accepted_arguments, defaults_for
from airflow_lite.sdk.expansion import Expansion, Product, Rows
from airflow_lite.sdk.node import TaskNode
from airflow_lite.sdk.task_options import OPTIONS, set_options, unknown_argument
from airflow_lite.sdk.xcom_arg import Resolvable, XComArg

if TYPE_CHECKING:
    from airflow_lite.sdk.operator import BaseOperator

_PLACE = ("task_id", "dag", "task_group", "default_args")
_FROM_CLASS = (
    *("template_fields", "template_ext", "template_fields_renderers"),
    *("ui_color", "ui_fgcolor", "inherits_from_empty_operator"),
)


class OperatorPartial:
    def __init__(self, operator_class: type[BaseOperator], kwargs: dict[str, Any]) -> None:
        if "task_id" not in kwargs:
            raise TypeError(f"{operator_class.__name__}.partial() needs a task_id.")
        self.operator_class, self.kwargs = operator_class, kwargs
        self._check(kwargs)

    def expand(self, **mapped_kwargs: Any) -> MappedOperator:
        self._check(mapped_kwargs)
        if "task_id" in mapped_kwargs:
            raise TypeError("task_id cannot be mapped. Name the instances with map_index_template.")
        refuse_overlap(self.kwargs, mapped_kwargs)
        return MappedOperator(self.operator_class, self.kwargs, Product(mapped_kwargs))

    def expand_kwargs(self, kwargs: Any, *, strict: bool = True) -> MappedOperator:
        return MappedOperator(self.operator_class, self.kwargs, Rows(kwargs), strict=strict)

    def _check(self, names: Collection[str]) -> None:
        accepted = accepted_arguments(self.operator_class)
        for name in names:
            if name not in accepted and name not in OPTIONS:
                raise TypeError(str(unknown_argument(self.operator_class, name)))


class MappedOperator(TaskNode):
    is_mapped = True

    def __init__(
        self,
        operator_class: type[BaseOperator],
        kwargs: dict[str, Any],
        expand_input: Expansion,
        *,
        strict: bool = True,
        into: str | None = None,
    ) -> None:
        """With `into`, the mapped values are entries of that argument, as `op_kwargs` has them."""
        self._operator_class, self.expand_input = operator_class, expand_input
        self._is_strict, self._into = strict, into
        self._defaults = defaults_for(kwargs)
        self._default_params = copy(self._defaults.get("params"))
        self.partial_kwargs = {k: v for k, v in kwargs.items() if k not in _PLACE}
        vars(self).update({name: getattr(operator_class, name) for name in _FROM_CLASS})
        given = self._defaults | {"params": None} | self.partial_kwargs
        set_options(self, {name: given[name] for name in given if name in OPTIONS})
        if self._own_params is not None:
            self.partial_kwargs["params"] = self._own_params
        if "python_callable" in kwargs:
            self.python_callable = kwargs["python_callable"]
        self._options_at_first = {name: getattr(self, name, None) for name in OPTIONS.values()}
        self._join_dag(kwargs["task_id"], kwargs.get("dag"), kwargs.get("task_group"))
        if self.get_closest_mapped_task_group():
            raise NotImplementedError(
                f"{self.task_id!r} is mapped inside a mapped group, and mapping does not nest. "
                "Return the combinations from one task, and map over those."
            )
        for source in expand_input.sources():
            source.add_edge(self)
        XComArg.apply_upstream_relationship(self, self.partial_kwargs)

    def __repr__(self) -> str:
        return f"<Mapped({self.task_type}): {self.task_id}>"

    @property
    def operator_class(self) -> type[BaseOperator]:
        return self._operator_class

    def unmap(self, context: Any) -> tuple[BaseOperator, set[int]]:
        """Return the operator of one instance, and the ids of the values not to render."""
        mapped, made = self.expand_input.arguments(context)
        shared = self.partial_kwargs[self._into] if self._into else self.partial_kwargs
        if self._is_strict:
            refuse_overlap(shared, mapped)
        arguments = shared | mapped
        if self._into:
            arguments = self.partial_kwargs | {self._into: arguments}
        for name, value in arguments.items():
            if isinstance(value, Resolvable) and name not in self.template_fields:
                arguments[name] = value.resolve(context)
        task = self._operator_class(
            task_id=self.task_id, default_args=self._defaults, _unmapped_from=self, **arguments
        )
        return task, made

    def lend_place_to(self, task: TaskNode) -> None:
        """Make an unmapped operator stand where this task does, without adding it to the DAG."""
        place = ("task_id", "_dag", "task_group", "upstream_task_ids", "downstream_task_ids")
        roles = ("is_setup", "is_teardown", "on_failure_fail_dagrun", "_default_params")
        changed = [n for n, old in self._options_at_first.items() if getattr(self, n, None) != old]
        vars(task).update({name: getattr(self, name) for name in (*place, *roles, *changed)})


def refuse_overlap(shared: Mapping[str, Any], mapped: Mapping[str, Any]) -> None:
    if twice := sorted(shared.keys() & mapped.keys()):
        raise TypeError(f"{', '.join(twice)} is given both to partial() and to expand().")
