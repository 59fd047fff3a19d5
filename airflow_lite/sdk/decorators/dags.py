"""`@dag` and `@asset`."""

import inspect
from collections.abc import Callable
from functools import partial, wraps
from typing import Any

from airflow_lite.sdk.callables import determine_kwargs, parameters_of
from airflow_lite.sdk.context_values import KNOWN_CONTEXT_KEYS
from airflow_lite.sdk.dag import DAG, SdkDAG
from airflow_lite.sdk.datasets import Asset
from airflow_lite.sdk.decorators.variants import task


def _dag(dag_class: type[DAG], dag_id: Any = "", *args: Any, **options: Any) -> Any:
    """Each call of the decorated function makes a DAG, whose params are its arguments."""

    def decorate(function: Callable[..., Any]) -> Callable[..., DAG]:
        @wraps(function)
        def make_dag(*call_args: Any, **call_kwargs: Any) -> DAG:
            name = dag_id if dag_id and isinstance(dag_id, str) else function.__name__
            with dag_class(name, *args, **options) as made:
                made.doc_md = made.doc_md or function.__doc__
                arguments = _arguments(function, call_args, call_kwargs)
                function(**{key: made.param(key, value) for key, value in arguments.items()})
            return made

        return make_dag

    return decorate(dag_id) if callable(dag_id) else decorate


def _arguments(
    function: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]
) -> dict[str, Any]:
    if not (args or kwargs or parameters_of(function).names):
        return {}
    bound = inspect.signature(function).bind(*args, **kwargs)
    bound.apply_defaults()
    return dict(zip(parameters_of(function).positional, bound.args, strict=False)) | bound.kwargs


dag = partial(_dag, DAG)
sdk_dag = partial(_dag, SdkDAG)


class _AssetDecorator:
    """Makes a DAG with one task, which updates the asset. Other parameters name its inlets."""

    def __call__(
        self,
        *,
        schedule: Any,
        name: str | None = None,
        uri: str | None = None,
        group: str = "asset",
        extra: dict[str, Any] | None = None,
        watchers: Any = None,
        **options: Any,
    ) -> Callable[[Any], Asset]:
        def decorate(source: Any) -> Asset:
            made = Asset(name or source.__name__, uri, group=group, extra=extra, watchers=watchers)
            _make_asset_dag(source, [made], {"dag_id": made.name, "schedule": schedule} | options)
            return made

        return decorate

    def multi(self, *, schedule: Any, outlets: list[Asset], **options: Any) -> Callable[[Any], DAG]:
        return lambda source: _make_asset_dag(
            source, outlets, {"dag_id": source.__name__, "schedule": schedule} | options
        )


asset = _AssetDecorator()


def _make_asset_dag(source: Any, outlets: list[Asset], options: dict[str, Any]) -> DAG:
    function = getattr(source, "function", source)
    parameters = parameters_of(function)
    names = [n for n in parameters.required if n not in {"self", "context", *KNOWN_CONTEXT_KEYS}]
    nearby = getattr(function, "__globals__", {})
    inlets = {n: nearby[n] if isinstance(nearby.get(n), Asset) else Asset(n) for n in names}

    def materialize(**context: Any) -> Any:
        offered = context | inlets | {"self": outlets[0], "context": context}
        return function(**determine_kwargs(function, (), offered))

    with SdkDAG(**options) as made:
        task(
            materialize,
            **{"task_id": function.__name__} | getattr(source, "kwargs", {}),
            inlets=list(inlets.values()),
            outlets=outlets,
        )()
    return made
