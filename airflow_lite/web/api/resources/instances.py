"""Task instances and their tries."""

from dataclasses import replace
from datetime import datetime
from typing import Annotated, Any

from msgspec import Meta, Struct

from airflow_lite.core.errors import NotFound
from airflow_lite.core.records import RunRecord
from airflow_lite.core.states import FINISHED, TaskState
from airflow_lite.operations import run_records
from airflow_lite.operations.explain import why_not_running
from airflow_lite.store import instances
from airflow_lite.store.database import Row
from airflow_lite.store.instances import TryRecord
from airflow_lite.store.reports import searches
from airflow_lite.store.reports.slices import Slice
from airflow_lite.web.api.endpoints import endpoint
from airflow_lite.web.api.resources.runs import Note
from airflow_lite.web.api.shapes import (
    Count,
    DateRanges,
    Index,
    Names,
    Ordering,
    Sent,
    named,
    shaped,
    slice_of,
)
from airflow_lite.web.api.subjects import INSTANCE, MAPPED, RUN, instance_of, readable, run_of
from airflow_lite.web.auth.guard import actor, requires_dag, signed_in
from airflow_lite.web.auth.permissions import EDIT, READ
from airflow_lite.web.context import db, masker, store

_STATES = {state.value: state for state in TaskState} | dict.fromkeys(("none", "null"))
_STATE_NAME = Meta(pattern=f"^({'|'.join(_STATES)})$")
_READ, _EDIT = requires_dag(READ), requires_dag(EDIT)


class Instance(Struct):
    dag_id: str
    dag_run_id: str
    task_id: str
    task_display_name: str
    map_index: int
    rendered_map_index: str | None
    execution_date: datetime
    state: TaskState | None
    try_number: int
    max_tries: int
    queued_when: datetime | None
    start_date: datetime | None
    end_date: datetime | None
    duration: float | None
    hostname: str
    pid: int | None
    operator: str | None
    pool: str
    pool_slots: int
    queue: str
    priority_weight: int
    rendered_fields: dict[str, Any]
    note: str | None


class InstanceList(Struct):
    task_instances: list[Instance]
    total_entries: int


class InstanceFilter(DateRanges):
    duration_gte: float | None = None
    duration_lte: float | None = None
    state: list[Annotated[str, _STATE_NAME] | None] | None = None
    pool: Names | None = None
    queue: Names | None = None
    executor: Names | None = None


class InstanceQuery(InstanceFilter):
    limit: Count = 0
    offset: Count = 0


class InstanceSearch(InstanceFilter):
    page_limit: Count = 0
    page_offset: Count = 0
    dag_ids: Names | None = None
    dag_run_ids: Names | None = None
    task_ids: Names | None = None


class Obstacle(Struct):
    name: str
    reason: str


class Obstacles(Struct):
    dependencies: list[Obstacle]


class OfIndex(Sent):
    map_index: Index = -1


@endpoint(f"GET {RUN}/taskInstances", signed_in)
def get_task_instances(dag_id: str, dag_run_id: str, query: InstanceQuery) -> InstanceList:
    """List task instances. Either id may be ~, for all."""
    return _listed([dag_id], _slice(query, dag_run_id=named(dag_run_id)))


@endpoint("POST /dags/~/dagRuns/~/taskInstances/list", signed_in)
def get_task_instances_batch(body: InstanceSearch) -> InstanceList:
    """List the task instances of several DAGs, runs or tasks."""
    return _listed(body.dag_ids, _slice(body, dag_run_id=body.dag_run_ids, task_id=body.task_ids))


@endpoint(f"GET {INSTANCE}/listMapped", _READ)
def get_mapped_task_instances(
    dag_id: str, dag_run_id: str, task_id: str, query: InstanceQuery
) -> InstanceList:
    """List the instances of a mapped task."""
    wanted = _slice(query, dag_run_id=run_of(dag_id, dag_run_id).run_id, task_id=task_id)
    return _listed([dag_id], replace(wanted, at_least={**wanted.at_least, "map_index": 0}))


@endpoint(f"GET {INSTANCE}", _READ)
@endpoint(f"GET {MAPPED}", _READ, name="get_mapped_task_instance")
def get_task_instance(
    dag_id: str, dag_run_id: str, task_id: str, map_index: Index = -1
) -> Instance:
    """Get a task instance."""
    run = run_of(dag_id, dag_run_id)
    return as_instance(instance_of(run, task_id, map_index), run.sort_date)


@endpoint(f"PATCH {INSTANCE}/setNote", _EDIT)
@endpoint(f"PATCH {MAPPED}/setNote", _EDIT, name="set_mapped_task_instance_note")
def set_task_instance_note(
    dag_id: str, dag_run_id: str, task_id: str, body: Note, map_index: Index = -1
) -> Instance:
    """Put a note on a task instance."""
    run = run_of(dag_id, dag_run_id)
    run_records.set_note(store(), run, instance_of(run, task_id, map_index), body.note, by=actor())
    return get_task_instance(dag_id, dag_run_id, task_id, map_index)


@endpoint(f"GET {INSTANCE}/tries", _READ)
@endpoint(f"GET {MAPPED}/tries", _READ, name="get_mapped_task_instance_tries")
def get_task_instance_tries(
    dag_id: str, dag_run_id: str, task_id: str, query: Ordering, map_index: Index = -1
) -> InstanceList:
    """List the tries of a task instance."""
    run = run_of(dag_id, dag_run_id)
    row = instance_of(run, task_id, map_index)
    names = {name: name for name in ("try_number", "state", "start_date", "end_date")}
    tries, total = slice_of(query).cut(instances.tries(db(), row.id), names)
    return InstanceList([_as_try(row, run, each) for each in tries], total)


@endpoint(f"GET {INSTANCE}/tries/{{task_try_number}}", _READ)
@endpoint(f"GET {MAPPED}/tries/{{task_try_number}}", _READ, name="get_mapped_task_instance_try")
def get_task_instance_try(
    dag_id: str, dag_run_id: str, task_id: str, task_try_number: Count, map_index: Index = -1
) -> Instance:
    """Get one try of a task instance."""
    run = run_of(dag_id, dag_run_id)
    row = instance_of(run, task_id, map_index)
    return _as_try(row, run, try_of(row, task_try_number))


@endpoint(f"GET {INSTANCE}/dependencies", _READ)
@endpoint(f"GET {MAPPED}/dependencies", _READ, name="get_mapped_task_instance_dependencies")
def get_task_instance_dependencies(
    dag_id: str, dag_run_id: str, task_id: str, map_index: Index = -1
) -> Obstacles:
    """Say what a task instance is waiting for."""
    run = run_of(dag_id, dag_run_id)
    if instance_of(run, task_id, map_index).state in (*FINISHED, TaskState.RUNNING):
        return Obstacles([])
    reasons = why_not_running(store(), db(), run, task_id, map_index)
    return Obstacles([Obstacle(*reason) for reason in reasons])


@endpoint(f"GET {INSTANCE}/links", _READ)
def get_extra_links(dag_id: str, dag_run_id: str, task_id: str, query: OfIndex) -> dict[str, str]:
    """Get the addresses of a task instance's extra links, by name."""
    return dict(instance_of(run_of(dag_id, dag_run_id), task_id, query.map_index).extra_links or {})


def try_of(instance: Row, number: int) -> TryRecord:
    for each in reversed(instances.tries(db(), instance.id)):
        if each.try_number == number:
            return each
    raise NotFound(f"{instance.task_id!r} has no try {number}. It has had {instance.try_number}.")


def as_instance(row: Row, date: datetime, **changed: Any) -> Instance:
    given = {
        "dag_run_id": row.run_id,
        "task_display_name": row.task_id,
        "execution_date": date,
        "queued_when": row.queued_dttm,
        "hostname": row.hostname or "",
        "rendered_fields": masker().value(row.rendered_fields or {}),
    }
    return shaped(Instance, row, **given | changed)


def _as_try(row: Row, run: RunRecord, each: TryRecord) -> Instance:
    start, end = each.start_date, each.end_date
    return as_instance(
        row,
        run.sort_date,
        **{name: getattr(each, name) for name in ("try_number", "state", "start_date", "end_date")},
        queued_when=each.queued_dttm,
        hostname=each.hostname or "",
        duration=(end - start).total_seconds() if start and end else None,
    )


def _slice(query: InstanceFilter, **among: Any) -> Slice:
    states = [_STATES.get(name or "none") for name in query.state or ()]
    return slice_of(
        query, state=states, pool=query.pool, queue=query.queue, executor=query.executor, **among
    )


def _listed(dag_ids: list[str] | None, wanted: Slice) -> InstanceList:
    rows, total = searches.instances(db(), readable(dag_ids), wanted).slice()
    return InstanceList([as_instance(row, row.sort_date) for row in rows], total)
