"""The arguments that every operator takes: their defaults, and how they are checked."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from datetime import datetime, timedelta
from typing import Any

from airflow_lite.config.settings import Settings, current_settings
from airflow_lite.core.errors import suggestion
from airflow_lite.core.spec import DEFAULT_POOL
from airflow_lite.sdk.default_args import accepted_arguments, snapshot
from airflow_lite.sdk.enums import TriggerRule, WeightRule
from airflow_lite.sdk.exceptions import AirflowException
from airflow_lite.sdk.priority import as_strategy
from airflow_lite.sdk.timezone import as_moment, convert_to_utc, utc


class _FromSettings:
    def __init__(self, read: Callable[[Settings], Any]) -> None:
        self._read = read

    def __get__(self, instance: object, owner: type) -> Any:
        return self._read(current_settings())


class _FreshDefault:
    """A mutable default, which an operator gets a copy of when it first looks at it."""

    def __init__(self, make: Callable[[], Any]) -> None:
        self._make = make

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, instance: object, owner: type) -> Any:
        value = self._make()
        return value if instance is None else vars(instance).setdefault(self._name, value)


class _Callbacks:
    """Airflow 3 keeps a task's callbacks in a list, and Airflow 2 as they were given."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, task: Any, owner: type) -> Any:
        if task is None:
            return None
        given = task.__dict__.get(self._name)
        if type(given) is not list and task._dag is not None and task._dag.era == 3:
            given = task.__dict__[self._name] = as_list(given or None)
        return given

    def __set__(self, task: Any, value: Any) -> None:
        task.__dict__[self._name] = value


class TaskOptions:
    """The defaults live on the class, so an operator stores only what it was given."""

    owner: Any = _FromSettings(lambda s: s.default_owner)
    email: Any = None
    email_on_retry: bool = True
    email_on_failure: bool = True
    retries: Any = _FromSettings(lambda s: s.default_task_retries)
    retry_delay: Any = _FromSettings(lambda s: timedelta(seconds=s.default_task_retry_delay))
    retry_exponential_backoff: bool | float = False
    max_retry_delay: timedelta | None = None
    retry_policy: Any = None
    start_date: datetime | None = None
    end_date: datetime | None = None
    depends_on_past: bool = False
    ignore_first_depends_on_past: bool = True
    wait_for_past_depends_before_skipping: bool = False
    wait_for_downstream: bool = False
    priority_weight: int = 1
    weight_rule: Any = _FromSettings(lambda s: s.default_task_weight_rule)
    queue: Any = _FromSettings(lambda s: s.default_queue)
    pool: str = DEFAULT_POOL
    pool_slots: int = 1
    sla: timedelta | None = None
    execution_timeout: Any = _FromSettings(
        lambda s: timedelta(seconds=s.default_task_execution_timeout) or None
    )
    on_execute_callback: Any = _Callbacks()
    on_failure_callback: Any = _Callbacks()
    on_success_callback: Any = _Callbacks()
    on_retry_callback: Any = _Callbacks()
    on_skipped_callback: Any = _Callbacks()
    trigger_rule: str = TriggerRule.ALL_SUCCESS
    resources: Any = None
    run_as_user: str | None = None
    map_index_template: str | None = None
    max_active_tis_per_dag: int | None = None
    max_active_tis_per_dagrun: int | None = None
    executor: str | None = None
    executor_config: Any = _FreshDefault(dict)
    do_xcom_push: bool = True
    multiple_outputs: bool = False
    inlets: Any = _FreshDefault(list)
    outlets: Any = _FreshDefault(list)
    doc: str | None = None
    doc_md: str | None = None
    doc_json: str | None = None
    doc_yaml: str | None = None
    doc_rst: str | None = None
    allow_nested_operators: bool = True
    render_template_as_native_obj: bool | None = None

    _pre_execute_hook: Any = None
    _post_execute_hook: Any = None
    _task_display_name: str | None = None
    _own_params: Any = None
    provide_context: bool = False

    has_on_execute_callback = property(lambda task: bool(task.on_execute_callback))
    has_on_failure_callback = property(lambda task: bool(task.on_failure_callback))
    has_on_success_callback = property(lambda task: bool(task.on_success_callback))
    has_on_retry_callback = property(lambda task: bool(task.on_retry_callback))
    has_on_skipped_callback = property(lambda task: bool(task.on_skipped_callback))

    @property
    def task_concurrency(self) -> int | None:
        return self.max_active_tis_per_dag

    @task_concurrency.setter
    def task_concurrency(self, limit: int | None) -> None:
        self.max_active_tis_per_dag = limit


def as_duration(value: Any, name: str) -> timedelta:
    if isinstance(value, timedelta):
        return value
    if isinstance(value, int | float):
        return timedelta(seconds=value)
    raise ValueError(f"{name} must be a timedelta or a number of seconds, not {value!r}.")


def as_list(value: Any) -> list[Any]:
    if value is None:
        return []
    return list(value) if isinstance(value, list | tuple | set) else [value]


def _utc_date(value: Any, name: str) -> datetime:
    if isinstance(value, datetime) and value.tzinfo is utc:
        return value
    return convert_to_utc(as_moment(value, name))


def _whole_number(value: Any, name: str) -> int:
    try:
        return int(value)
    except (TypeError, ValueError):
        raise AirflowException(f"{name} must be a whole number, not {value!r}.") from None


def _own_copy(value: Any, name: str) -> dict[str, Any]:
    """A loop may give the same dict to each task, with another value in it."""
    if value and not isinstance(value, Mapping):
        raise TypeError(f"{name} must be a dict, not {value!r}.")
    return dict(value.items()) if value else {}


def _slots(value: Any, name: str) -> int:
    if (slots := _whole_number(value, name)) < 1:
        raise ValueError(f"{name} must be at least 1, not {value!r}.")
    return slots


def _choice(choices: dict[str, Any]) -> Callable[[Any, str], Any]:
    def choose(value: Any, name: str) -> Any:
        if value not in choices:
            raise AirflowException(
                f"{name} must be one of {', '.join(choices)}, not {value!r}."
                + suggestion(str(value), choices)
            )
        return choices[value]

    return choose


_built_in_weight_rule = _choice({rule.value: rule for rule in WeightRule})
_CHECKS: dict[str, Callable[[Any, str], Any]] = {
    **dict.fromkeys(("retry_delay", "max_retry_delay", "sla", "execution_timeout"), as_duration),
    **dict.fromkeys(("start_date", "end_date"), _utc_date),
    **dict.fromkeys(("retries", "priority_weight"), _whole_number),
    **dict.fromkeys(("inlets", "outlets"), lambda value, name: as_list(value)),
    **{
        name: lambda value, name: snapshot(value)  # A task may append to its own list.
        for name in TaskOptions.__annotations__
        if name.endswith("_callback")
    },
    "params": _own_copy,
    "pool_slots": _slots,
    "trigger_rule": _choice({n.lower(): rule for n, rule in TriggerRule.__members__.items()}),
    "weight_rule": lambda value, name: as_strategy(value) or _built_in_weight_rule(value, name),
}
_STORED_AS = {
    "pre_execute": "_pre_execute_hook",
    "post_execute": "_post_execute_hook",
    "task_display_name": "_task_display_name",
    "logger_name": "_logger_name",
    "params": "_own_params",
    "task_concurrency": "max_active_tis_per_dag",
    "xcom_push": "do_xcom_push",
}
OPTIONS = {name: name for name in TaskOptions.__annotations__ if name[0] != "_"} | _STORED_AS
"""The attribute that holds each argument."""
_NONE_IS_A_VALUE = frozenset(
    {"execution_timeout", "do_xcom_push", "email_on_retry", "email_on_failure"}
)


def set_options(task: TaskOptions, options: dict[str, Any]) -> None:
    stored = task.__dict__
    for name, value in options.items():
        if name not in OPTIONS:
            settings = current_settings()
            if not (settings.allow_illegal_arguments or settings.dag_defaults == "airflow1"):
                raise unknown_argument(type(task), name)
        elif value is not None:
            stored[OPTIONS[name]] = _CHECKS[name](value, name) if name in _CHECKS else value
        elif name in _NONE_IS_A_VALUE:
            stored[name] = None
    if task.wait_for_downstream:
        task.depends_on_past = True


def unknown_argument(operator_class: type, name: str) -> AirflowException:
    advice = suggestion(name, accepted_arguments(operator_class))
    return AirflowException(f"{operator_class.__name__} takes no argument {name!r}.{advice}")
