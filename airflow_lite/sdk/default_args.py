"""How `default_args` reach each `__init__` of an operator's class and of its bases."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import wraps
from typing import Any, TypeVar

from airflow_lite.sdk import scope
from airflow_lite.sdk.callables import parameters_of
from airflow_lite.sdk.exceptions import AirflowException

Function = TypeVar("Function", bound=Callable[..., Any])


def defaults_for(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """Return an operator's `default_args`: its own over its groups' over its DAG's."""
    dag = arguments.get("dag") or (scope.dags[-1] if scope.dags else None)
    defaults: dict[str, Any] = dag.default_args if dag else {}
    group = arguments.get("task_group") or (scope.groups and scope.current_group(dag))
    if group and group.default_args:
        defaults = defaults | group.default_args
    own = arguments.get("default_args")
    return {**defaults, **own} if own else defaults


def taking_defaults(init: Callable[..., None], names: Iterable[str] = ()) -> Callable[..., None]:
    """Wrap an `__init__` so that the parameters that it names are filled from `default_args`."""
    accepted = frozenset(names or parameters_of(init).names[1:])
    fillable = accepted - {"params", "default_args"}  # These are merged, not replaced.

    @wraps(init)
    def init_with_defaults(self: Any, *args: Any, **kwargs: Any) -> None:
        if args:
            raise AirflowException(
                f"{type(self).__name__} takes keyword arguments only, such as task_id='name'."
            )
        if defaults := defaults_for(kwargs):
            for name in fillable.intersection(defaults):
                kwargs.setdefault(name, defaults[name])
        init(self, **kwargs)
        if type(self).__init__ is init_with_defaults and self.template_fields:
            self.set_xcomargs_dependencies()

    init_with_defaults.accepted = accepted  # type: ignore[attr-defined]
    return init_with_defaults


def accepted_arguments(operator_class: type) -> frozenset[str]:
    """Return the names that any `__init__` of the class takes."""
    inits = (vars(base).get("__init__") for base in operator_class.__mro__[:-1])
    return frozenset(
        name
        for init in filter(None, inits)
        for name in getattr(init, "accepted", None) or parameters_of(init).names[1:]
    )


def apply_defaults(func: Function) -> Function:
    """Airflow 1.10 needed this on each `__init__`. Every operator class now gets it anyway."""
    return func
