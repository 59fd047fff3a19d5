"""`@task_group`: each call of the function makes a group of the tasks that it makes."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from airflow_lite.sdk.callables import parameters_of
from airflow_lite.sdk.expansion import Expansion, GroupArgument, Product, Rows
from airflow_lite.sdk.mapped import refuse_overlap
from airflow_lite.sdk.task_group import MappedTaskGroup, TaskGroup


class GroupDecorator:
    def __init__(
        self, function: Callable[..., Any], options: dict[str, Any], shared: dict[str, Any]
    ) -> None:
        self.function = self.__wrapped__ = function
        self.__name__, self.__doc__ = function.__name__, function.__doc__
        defaults: dict[str, Any] = {
            "tooltip": function.__doc__ or "",
            "add_suffix_on_collision": True,
        }
        self._options = defaults | options
        self._options["group_id"] = options.get("group_id") or self.__name__
        self._shared = shared

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._fill(TaskGroup(**self._options), args, kwargs)

    def override(self, **options: Any) -> GroupDecorator:
        return GroupDecorator(self.function, self._options | options, self._shared)

    def partial(self, **kwargs: Any) -> GroupDecorator:
        refuse_overlap(self._shared, kwargs)
        return GroupDecorator(self.function, self._options, self._shared | kwargs)

    def expand(self, **kwargs: Any) -> Any:
        refuse_overlap(self._shared, kwargs)
        return self._mapped(Product(kwargs), kwargs)

    def expand_kwargs(self, kwargs: Any) -> Any:
        names = [name for name in parameters_of(self.function).names if name not in self._shared]
        return self._mapped(Rows(kwargs), names)

    def _mapped(self, expansion: Expansion, names: Iterable[str]) -> Any:
        arguments = {name: GroupArgument(expansion, name) for name in names}
        return self._fill(MappedTaskGroup(expansion, **self._options), (), arguments)

    def _fill(self, group: TaskGroup, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        """Return what the function returns or, if that is nothing, the group."""
        with group:
            result = self.function(*args, **self._shared, **kwargs)
        return group if result is None else result


def task_group(python_callable: Any = None, **options: Any) -> Any:
    if callable(python_callable):
        return GroupDecorator(python_callable, options, {})
    return partial(task_group, **{"group_id": python_callable} | options)
