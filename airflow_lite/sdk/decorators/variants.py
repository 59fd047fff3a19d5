"""`task`, with its variants and conditions, and `setup` and `teardown`."""

from collections.abc import Callable
from functools import cache, partial
from importlib import import_module
from typing import Any

from airflow_lite.core.errors import suggestion
from airflow_lite.sdk.decorators.groups import GroupDecorator
from airflow_lite.sdk.decorators.tasks import TaskDecorator
from airflow_lite.sdk.exceptions import AirflowException, AirflowSkipException
from airflow_lite.sdk.providers import ProvidersManager, advice_for

Condition = Callable[[Any], bool | tuple[bool, str | None]]


@cache
def _built_in() -> dict[str, Any]:
    """The operators are a layer above this one."""
    variants: dict[str, Any] = import_module("airflow_lite.operators.decorators").VARIANTS
    return variants


class TaskDecoratorCollection:
    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return _built_in()["python"](*args, **kwargs)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        if variant := _built_in().get(name) or ProvidersManager().task_decorator(name):
            return variant
        advice = advice_for(name) or suggestion(name, _built_in())
        advice = advice or " Install the provider package that has it."
        raise AttributeError(f"There is no @task.{name}.{advice}")

    def skip_if(self, condition: Condition, skip_message: str | None = None) -> Any:
        return partial(_skipping, condition, True, skip_message or "skip_if's condition holds.")

    def run_if(self, condition: Condition, skip_message: str | None = None) -> Any:
        return partial(_skipping, condition, False, skip_message or "run_if's condition fails.")


task = TaskDecoratorCollection()


def _skipping(condition: Condition, skip_when: bool, message: str, decorated: Any) -> Any:
    if not isinstance(decorated, TaskDecorator):
        raise TypeError("skip_if and run_if go above a @task decorator.")
    earlier = decorated.kwargs.get("pre_execute")

    def pre_execute(context: Any) -> None:
        if earlier:
            earlier(context)
        verdict = condition(context)
        holds, reason = verdict if isinstance(verdict, tuple) else (verdict, None)
        if bool(holds) == skip_when:
            raise AirflowSkipException(reason or message)

    return decorated.override(pre_execute=pre_execute)


def _as_task(function: Any) -> Any:
    if isinstance(function, GroupDecorator):
        raise AirflowException("Only a task can be a setup or a teardown, and not a group.")
    return function if isinstance(function, TaskDecorator) else task(function)


def setup(function: Any) -> Any:
    decorated = _as_task(function)
    decorated.is_setup = True
    return decorated


def teardown(function: Any = None, *, on_failure_fail_dagrun: bool = False) -> Any:
    if function is None:
        return partial(teardown, on_failure_fail_dagrun=on_failure_fail_dagrun)
    decorated = _as_task(function)
    decorated.is_teardown, decorated.on_failure_fail_dagrun = True, on_failure_fail_dagrun
    return decorated
