"""How `default_args` reach each `__init__` of an operator's class and of its bases."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable, Mapping
from functools import wraps
from types import CodeType
from typing import Any, TypeVar

from airflow_lite.sdk import scope
from airflow_lite.sdk.callables import parameters_of
from airflow_lite.sdk.enums import NOTSET
from airflow_lite.sdk.exceptions import AirflowException

Function = TypeVar("Function", bound=Callable[..., Any])

_MERGED = {"params", "default_args"}


def snapshot(value: Any) -> Any:
    """Copy the dicts and lists in a value. Files reuse one for several DAGs, editing it between."""
    if type(value) is dict:
        return {key: snapshot(item) for key, item in value.items()}
    return [snapshot(item) for item in value] if type(value) is list else value


def defaults_for(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """Return an operator's `default_args`: its own over its groups' over its DAG's."""
    dag = arguments.get("dag") or (scope.dags[-1] if scope.dags else None)
    defaults: dict[str, Any] = dag.default_args if dag else {}
    group = arguments.get("task_group") or (scope.groups and scope.current_group(dag))
    if group and group.default_args:
        defaults = defaults | group.default_args
    own = arguments.get("default_args")
    return {**defaults, **own} if own else defaults


def words_in(code: CodeType) -> set[str]:
    """Return the names of a function's variables, and the texts that it spells out."""
    return {word for word in (*code.co_varnames, *code.co_consts) if type(word) is str}


def _merged_arguments_read_by(init: Callable[..., None]) -> set[str]:
    """Airflow passes these two to every `__init__`. Only one that mentions them pays for it."""
    code, parameters = getattr(inspect.unwrap(init), "__code__", None), parameters_of(init)
    mentioned = _MERGED & words_in(code) if code else set()
    return mentioned if parameters.takes_any_kwargs else mentioned.intersection(parameters.names)


def _params_for(arguments: Mapping[str, Any], defaults: Mapping[str, Any]) -> Any:
    """A plain dict, as in Airflow 1.10. A value with a schema stays in its `Param`."""
    own = arguments.get("params") or {}
    if not isinstance(own, Mapping):
        return own
    dag = arguments.get("dag") or getattr(arguments.get("_unmapped_from"), "_dag", None)
    dag = dag or scope.current_dag()
    of_dag = dag.params.items() if dag else ()
    merged = {name: p if p.schema or p.value is NOTSET else p.value for name, p in of_dag}
    return merged | dict(defaults.get("params") or {}) | dict(own.items())


def _named(operator_class: type, init: Any, args: tuple[Any, ...]) -> dict[str, Any]:
    """In Airflow 1.10, an `__init__` without `@apply_defaults` could be called by position."""
    names = parameters_of(init).positional[1:]
    if len(args) > len(names) or init.__module__.startswith("airflow_lite."):
        raise AirflowException(
            f"{operator_class.__name__} takes keyword arguments only, such as task_id='name'."
        )
    return dict(zip(names, args, strict=False))


def taking_defaults(init: Callable[..., None], names: Iterable[str] = ()) -> Callable[..., None]:
    """Wrap an `__init__` so that the parameters that it names are filled from `default_args`."""
    accepted = frozenset(names or parameters_of(init).names[1:])
    fillable = accepted - _MERGED
    merged = () if names else _merged_arguments_read_by(init)

    @wraps(init)
    def init_with_defaults(self: Any, *args: Any, **kwargs: Any) -> None:
        if args:
            kwargs = dict(**_named(type(self), init, args), **kwargs)
        if defaults := defaults_for(kwargs):
            for name in fillable.intersection(defaults):
                kwargs.setdefault(name, defaults[name])
        for name in merged:
            kwargs[name] = _params_for(kwargs, defaults) if name == "params" else dict(defaults)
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
