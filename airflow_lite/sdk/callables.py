"""Which arguments a user's function takes, and how it gets the context's values."""

import inspect
from collections.abc import Callable, Collection, Mapping
from functools import partial
from types import FunctionType
from typing import Any, NamedTuple

from airflow_lite.sdk.context import Context

_ONLY_1_10 = frozenset({"END_DATE", "end_date", "latest_date", "tables"})


class Parameters(NamedTuple):
    positional: tuple[str, ...] = ()
    keyword_only: tuple[str, ...] = ()
    required: tuple[str, ...] = ()
    takes_any_args: bool = False
    takes_any_kwargs: bool = False

    @property
    def names(self) -> tuple[str, ...]:
        return self.positional + self.keyword_only


def parameters_of(function: Callable[..., Any]) -> Parameters:
    """Plain functions are read from their code, at a fiftieth of the cost of `inspect`."""
    if type(function) is not FunctionType or function.__dict__:
        return _inspected(function)
    code = function.__code__
    count = code.co_argcount
    positional = code.co_varnames[:count]
    keyword_only = code.co_varnames[count : count + code.co_kwonlyargcount]
    required = positional[: count - len(function.__defaults__ or ())]
    if keyword_only:
        required += tuple(n for n in keyword_only if n not in (function.__kwdefaults__ or ()))
    return Parameters(
        positional,
        keyword_only,
        required,
        bool(code.co_flags & inspect.CO_VARARGS),
        bool(code.co_flags & inspect.CO_VARKEYWORDS),
    )


def _inspected(function: Callable[..., Any]) -> Parameters:
    try:
        parameters = inspect.signature(function).parameters.values()
    except (ValueError, TypeError):  # Some built-in functions do not tell.
        return Parameters(takes_any_args=True)
    named = [p for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
    return Parameters(
        tuple(p.name for p in named if p.kind is not p.KEYWORD_ONLY),
        tuple(p.name for p in named if p.kind is p.KEYWORD_ONLY),
        tuple(p.name for p in named if p.default is p.empty),
        any(p.kind is p.VAR_POSITIONAL for p in parameters),
        any(p.kind is p.VAR_KEYWORD for p in parameters),
    )


def determine_kwargs(
    func: Callable[..., Any],
    args: Collection[Any],
    kwargs: Mapping[str, Any],
    *,
    provide_context: bool = False,
) -> dict[str, Any]:
    """Return those of `kwargs`, usually the context, that `func` takes after `args`.

    Airflow 1.10's own keys reach named parameters, and `**kwargs` only with `provide_context`.
    """
    parameters = parameters_of(func)
    for name in parameters.positional[: len(args)]:
        if name in kwargs:
            raise ValueError(
                f"The parameter {name!r} is filled by position, but it is also a keyword "
                "argument or a context variable. Rename it."
            )
    if not isinstance(kwargs, Context):
        takes_all = parameters.takes_any_kwargs
        return {k: v for k, v in kwargs.items() if takes_all or k in parameters.names}
    chosen = kwargs.unpacked(provide_context) if parameters.takes_any_kwargs else {}
    for name in parameters.positional[: len(args)]:
        chosen.pop(name, None)
    for name in parameters.names[min(len(args), len(parameters.positional)) :]:
        # A parameter such as `end_date=None` keeps its default, as it does in Airflow 2.
        keeps_default = (
            name in _ONLY_1_10 and not provide_context and name not in parameters.required
        )
        if name in kwargs or (kwargs.knows(name) and not keeps_default):
            chosen[name] = kwargs[name]
    return chosen


def make_kwargs_callable(func: Callable[..., Any]) -> Callable[..., Any]:
    """Return a function that drops the keyword arguments that `func` does not take."""
    return lambda *args, **kwargs: func(*args, **determine_kwargs(func, args, kwargs))


def is_async_callable(func: Any) -> bool:
    while isinstance(func, partial):
        func = func.func
    func = inspect.unwrap(func)
    return inspect.iscoroutinefunction(func) or inspect.iscoroutinefunction(type(func).__call__)
