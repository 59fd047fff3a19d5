"""Turns a DAG into the plain data that the scheduler and the pages work from."""

import inspect
import json
from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import islice
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from airflow_lite.config.settings import current_settings
from airflow_lite.core.clock import plain_utc, utcnow
from airflow_lite.core.requests import GetDag
from airflow_lite.core.schedules import Interval, Listed, Slot, Window
from airflow_lite.core.spec import DagSpec, GroupSpec, ParamSpec, TaskSpec
from airflow_lite.sdk.backend import ask
from airflow_lite.sdk.dag import DAG
from airflow_lite.sdk.datasets import NamedDataset
from airflow_lite.sdk.display import displayable
from airflow_lite.sdk.enums import NOTSET, TriggerRule
from airflow_lite.sdk.exceptions import AirflowTimetableInvalid
from airflow_lite.sdk.listeners import listening_to
from airflow_lite.sdk.masking import masker
from airflow_lite.sdk.operator import BaseOperator
from airflow_lite.sdk.priority import weights_by_try
from airflow_lite.sdk.setup_teardown import setups_by_task
from airflow_lite.sdk.task_group import MappedTaskGroup, TaskGroup
from airflow_lite.sdk.task_options import as_duration, set_options
from airflow_lite.sdk.timetables import core_interval, data_interval
from airflow_lite.sdk.timezone import zone_of
from airflow_lite.sdk.validation import validate
from airflow_lite.sdk.watchers import watchers_of

_MOST_DUE_RUNS = 200
_RUNS_AHEAD = 3
_DOCS = ("doc", "doc_md", "doc_rst", "doc_json", "doc_yaml")
_CHECKED_AGAIN = (
    *("start_date", "end_date", "retries", "retry_delay", "max_retry_delay", "execution_timeout"),
    *("sla", "trigger_rule", "weight_rule", "priority_weight", "pool_slots", "inlets", "outlets"),
)


def describe(dag: DAG) -> DagSpec:
    """Raise if the DAG is faulty. An unchanged file gives the same result every time."""
    for task in dag.tasks:  # Files and cluster policies also assign these after construction.
        set_options(task, {name: vars(task)[name] for name in _CHECKED_AGAIN if name in vars(task)})
    validate(dag)
    earliest, latest, catchup = dag.time_restriction()
    window = Window(_plain(earliest), _plain(latest), bool(catchup))
    setups = setups_by_task(dag.tasks)
    timetable = dag.timetable
    return DagSpec(
        dag_id=dag.dag_id,
        tasks=tuple(_task(t, window, setups.get(t.task_id, [])) for t in dag.topological_sort()),
        groups=tuple(_group(group) for _, group in sorted(dag.task_group_dict.items())),
        era=dag.era,
        schedule=timetable.core_schedule() or _listed(dag),
        schedule_summary=str(timetable.summary),
        window=window,
        zone=zone_of(dag.timezone),
        datasets=timetable.dataset_condition.condition() if timetable.dataset_condition else None,
        watchers=watchers_of(timetable.dataset_condition),
        max_active_runs=int(dag.max_active_runs),
        max_active_tasks=int(dag.max_active_tasks),
        max_consecutive_failed_runs=int(dag.max_consecutive_failed_dag_runs),
        dagrun_timeout=_span(dag.dagrun_timeout),
        deadlines=tuple(alert.spec() for alert in dag.deadline),
        fail_fast=bool(dag.fail_fast),
        is_paused_upon_creation=_optional(bool, dag.is_paused_upon_creation),
        has_success_callback=bool(dag.on_success_callback or listening_to("on_dag_run_success")),
        has_failure_callback=bool(dag.on_failure_callback or listening_to("on_dag_run_failed")),
        parent_dag_id=dag.parent_dag.dag_id if dag.parent_dag else None,
        params={name: _masked(param_spec(param)) for name, param in dag.params.items()},
        display_name=None if dag.dag_display_name == dag.dag_id else str(dag.dag_display_name),
        description=_optional(_shown, dag.description),
        doc_md=_optional(_shown, _documentation(dag)),
        tags=tuple(sorted(set(dag.tags))),
        owner_links=dict(dag.owner_links),
        access_control=_optional(_permissions, dag.access_control),
        default_view=dag.default_view,
        orientation=dag.orientation,
    )


def slots_between(dag: DAG, start: datetime, end: datetime) -> list[Slot]:
    """Return the runs whose logical dates lie between the two, both included."""
    return [_slot(info) for info in dag.iter_dagrun_infos_between(start, end)]


def _optional(convert: Any, value: Any) -> Any:
    return None if value is None else convert(value)


def _shown(text: Any) -> str:
    return masker().text(str(text))


def _masked(param: ParamSpec) -> ParamSpec:
    """A task takes a default from the file, so the stored one is only for showing."""
    is_text = isinstance(param.default, str)
    return replace(param, default=_shown(param.default)) if is_text else param


def _plain(moment: datetime | None) -> datetime | None:
    return moment and plain_utc(moment)


def _span(value: Any) -> timedelta | None:
    return timedelta(seconds=as_duration(value, "A timeout").total_seconds()) if value else None


def _slot(info: Any) -> Slot:
    return Slot(core_interval(info.data_interval), plain_utc(info.run_after))


def _listed(dag: DAG) -> Listed:
    """Ask a timetable that is user code for its runs, since the scheduler cannot."""
    record, now = ask(GetDag(dag.dag_id)), utcnow()
    start, end = (record.last_interval_start, record.last_interval_end) if record else (None, None)
    following = _following(dag, Interval(start, end) if start and end else None)
    slots: list[Slot] = []
    for slot in following:
        slots.append(slot)
        if slot.run_after > now or len(slots) == _MOST_DUE_RUNS:
            slots += islice(following, _RUNS_AHEAD - 1 if slot.run_after > now else 0)
            return Listed(tuple(slots), has_more=next(following, None) is not None)
    return Listed(tuple(slots))


def _following(dag: DAG, last: Interval | None) -> Iterator[Slot]:
    is_first = True
    while info := dag.next_dagrun_info(last and data_interval(last)):
        slot = _slot(info)
        if last and slot.interval.start <= last.start:
            if is_first:  # A timetable that follows the clock may have nothing newer yet.
                return
            raise AirflowTimetableInvalid(
                f"The timetable of {dag.dag_id!r} gives {slot.interval.start} as the run after "
                f"{last.start}. Each run must be later than the one before."
            )
        yield slot
        last, is_first = slot.interval, False


def _task(task: Any, window: Window, setups: list[str]) -> TaskSpec:
    group = task.get_closest_mapped_task_group()
    mapped = task if task.is_mapped else group
    start, end, backoff = (
        _plain(task.start_date),
        _plain(task.end_date),
        task.retry_exponential_backoff,
    )
    weights = weights_by_try(task)
    return TaskSpec(
        task_id=task.task_id,
        operator=task.operator_name,
        downstream=tuple(sorted(task.downstream_task_ids)),
        trigger_rule=TriggerRule(task.trigger_rule).value,
        is_noop=_is_noop(task),
        start_date=None if start == window.earliest else start,
        end_date=None if end == window.latest else end,
        depends_on_past=bool(task.depends_on_past),
        ignore_first_depends_on_past=bool(task.ignore_first_depends_on_past),
        wait_for_past_depends_before_skipping=bool(task.wait_for_past_depends_before_skipping),
        wait_for_downstream=bool(task.wait_for_downstream),
        retries=task.retries or 0,
        retry_delay=_span(task.retry_delay) or timedelta(),
        retry_backoff=2.0 if backoff is True else float(backoff or 0),
        max_retry_delay=_span(task.max_retry_delay),
        execution_timeout=_span(task.execution_timeout),
        sla=_span(task.sla),
        pool=str(task.pool),
        pool_slots=task.pool_slots,
        priority_weight=task.priority_weight,
        weight_rule="absolute" if weights else str(task.weight_rule),  # type: ignore[arg-type]
        weights_by_try=weights,
        queue=str(task.queue),
        executor_config=_as_data(task.executor_config) if task.executor_config else None,
        retry_queue=task.retry_queue,
        max_active_tis_per_dag=_optional(int, task.max_active_tis_per_dag),
        max_active_tis_per_dagrun=_optional(int, task.max_active_tis_per_dagrun),
        expansion=mapped.expand_input.length if mapped else None,
        mapped_group=group.group_id if group else None,
        is_setup=task.is_setup,
        is_teardown=task.is_teardown,
        on_failure_fail_dagrun=bool(task.on_failure_fail_dagrun),
        setups=tuple(sorted(setups)),
        inlets=_uris(task.inlets),
        outlets=_uris(task.outlets),
        link=None if task.is_mapped else task.dag_link(),
        group_id=task.task_group.group_id,
        display_name=None if task.task_display_name == task.task_id else task.task_display_name,
        owner=str(task.owner),
        ui_color=task.ui_color,
        ui_fgcolor=task.ui_fgcolor,
        docs={n: inspect.cleandoc(_shown(text)) for n in _DOCS if (text := getattr(task, n))},
        templates=_templates(task),
        template_renderers=dict(task.template_fields_renderers),
        edge_labels={
            k: i["label"] for k, i in sorted(task.dag.edge_info.get(task.task_id, {}).items())
        },
    )


def _as_data(value: Any) -> Any:
    if isinstance(value, dict):
        return {str(key): _as_data(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_as_data(item) for item in value]
    if hasattr(value, "openapi_types"):  # One of the Kubernetes client's models.
        from kubernetes.client import ApiClient

        return ApiClient().sanitize_for_serialization(value)
    return value if value is None or isinstance(value, str | int | float) else str(value)


def _is_noop(task: Any) -> bool:
    kind = task.operator_class
    if not task.inherits_from_empty_operator or task.outlets or task.feeds_mapping:
        return False
    hooks = (task._pre_execute_hook, task._post_execute_hook)
    callbacks = (task.on_execute_callback, task.on_success_callback)
    is_extended = any(
        getattr(kind, name) is not getattr(BaseOperator, name)
        for name in ("pre_execute", "post_execute")
    )
    return not (any(hooks) or any(callbacks) or is_extended)


def _uris(datasets: list[Any]) -> tuple[str, ...]:
    return tuple(sorted({item.uri for item in datasets if isinstance(item, NamedDataset)}))


def _templates(task: Any) -> dict[str, str]:
    source = task.partial_kwargs if task.is_mapped else {}
    longest, texts = current_settings().max_templated_field_length, {}
    for name in task.template_fields:
        value = displayable(source.get(name) if task.is_mapped else getattr(task, name, None))
        if value not in (None, [], {}):
            value = masker().value(value, name)
            text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
            texts[name] = text[:longest]
    return texts


def _group(group: TaskGroup) -> GroupSpec:
    return GroupSpec(
        group_id=str(group.group_id),
        label=str(group.label),
        parent_id=group.parent_group.group_id if group.parent_group else None,
        tooltip=inspect.cleandoc(group.tooltip or group.doc_md or ""),
        is_mapped=isinstance(group, MappedTaskGroup),
        ui_color=group.ui_color,
        ui_fgcolor=group.ui_fgcolor,
    )


def param_spec(param: Any) -> ParamSpec:
    has_default = param.value is not NOTSET
    default = displayable(param.value) if has_default else None
    return ParamSpec(default, has_default, param.description, displayable(param.schema))


def _documentation(dag: DAG) -> str | None:
    text = dag.doc_md
    if text and text.endswith(".md") and "\n" not in text:
        for folder in (dag.folder, *(dag.template_searchpath or ())):
            if (path := Path(folder, text)).is_file():
                return path.read_text(encoding="utf-8-sig", errors="replace")
    return inspect.cleandoc(text) if text else None


def _permissions(access_control: dict[str, Any]) -> dict[str, list[str]]:
    """Airflow 1.10 said `can_dag_read`, and 2.10 nests the permissions under "DAGs"."""
    return {
        role: sorted(
            name.replace("_dag_", "_")
            for name in (given.get("DAGs", ()) if isinstance(given, dict) else given)
        )
        for role, given in sorted(access_control.items())
    }
