"""DAGs."""

from datetime import datetime, timedelta
from functools import lru_cache
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict

from airflow_lite.core.errors import UserError
from airflow_lite.core.schedules import Delta, Intervals, Ticks
from airflow_lite.core.spec import DagSpec, DatasetCondition
from airflow_lite.operations import dags
from airflow_lite.store import catalog
from airflow_lite.store.database import Row
from airflow_lite.store.reports import searches
from airflow_lite.web.api.endpoints import endpoint
from airflow_lite.web.api.resources.dag_files import token_of
from airflow_lite.web.api.shapes import (
    Masked,
    Names,
    Ordering,
    Partial,
    Sent,
    TimeDelta,
    shaped,
    slice_of,
    time_delta,
)
from airflow_lite.web.auth.guard import access, actor, requires_dag, signed_in
from airflow_lite.web.auth.permissions import DELETE, EDIT, READ, Refused
from airflow_lite.web.context import db, masker, settings, store
from airflow_lite.web.formats import schedule_in_words


class CronExpression(Struct, tag="CronExpression", tag_field="__type"):
    value: str


class Tag(Struct):
    name: str


class Dag(Partial):
    dag_id: str
    dag_display_name: str
    root_dag_id: str | None
    is_paused: bool
    is_active: bool
    is_subdag: bool
    last_parsed_time: datetime
    default_view: str
    fileloc: str
    file_token: str
    owners: list[str]
    description: str | None
    schedule_interval: CronExpression | TimeDelta | None
    timetable_description: str
    tags: list[Tag]
    max_active_tasks: int
    max_active_runs: int
    max_consecutive_failed_dag_runs: int
    has_task_concurrency_limits: bool
    has_import_errors: bool
    next_dagrun: datetime | None
    next_dagrun_data_interval_start: datetime | None
    next_dagrun_data_interval_end: datetime | None
    next_dagrun_create_after: datetime | None


class DagDetails(Dag):
    timezone: str
    catchup: bool
    orientation: str
    concurrency: float
    start_date: datetime | None
    end_date: datetime | None
    dag_run_timeout: TimeDelta | None
    doc_md: str | None
    params: dict[str, Any]
    dataset_expression: dict[str, Any] | None
    is_paused_upon_creation: bool | None
    last_parsed: datetime


class DagList(Struct):
    dags: list[Dag]
    total_entries: int


class DagFields(Sent):
    fields: Names = []


class DagQuery(Ordering):
    tags: Names = []
    only_active: bool = True
    paused: bool | None = None
    dag_id_pattern: str = ""
    fields: Names = []


class PauseQuery(Ordering, kw_only=True):
    dag_id_pattern: str
    tags: Names = []
    only_active: bool = True
    update_mask: Names = []


class Pause(Sent):
    is_paused: bool


@endpoint("GET /dags", signed_in)
def get_dags(query: DagQuery) -> DagList:
    """List DAGs."""
    wanted = slice_of(query, is_active=query.only_active or None, is_paused=query.paused)
    rows, total = searches.dags(db(), access().dags(), wanted, query.dag_id_pattern, query.tags)
    return DagList([_dag(row) for row in rows], total)


@endpoint("PATCH /dags", signed_in)
def patch_dags(query: PauseQuery, body: Pause) -> DagList:
    """Pause or unpause one page of the DAGs that match, as far as the user may edit them."""
    _require_only_pause(query.update_mask)
    wanted = slice_of(query, is_active=query.only_active or None)
    editable, shown = access().dags(EDIT), access().dags()
    if editable is not None and not editable:
        raise Refused(f"This needs {EDIT} on a DAG, which your roles do not give.")
    allowed = editable if shown is None else [d for d in shown if access().may_dag(EDIT, d)]
    rows, total = searches.dags(db(), allowed, wanted, query.dag_id_pattern, query.tags)
    dags.set_paused(store(), [row.dag_id for row in rows], body.is_paused, by=actor())
    return DagList([_dag(row, is_paused=body.is_paused) for row in rows], total)


@endpoint("GET /dags/{dag_id}", requires_dag(READ))
def get_dag(dag_id: str, query: DagFields) -> Dag:
    """Get a DAG."""
    return _dag(_row(dag_id))


@endpoint("GET /dags/{dag_id}/details", requires_dag(READ))
def get_dag_details(dag_id: str, query: DagFields) -> DagDetails:
    """Get a DAG with its dates, params and docs."""
    row = _row(dag_id)
    spec = catalog.spec_of(db(), dag_id, row.dag_hash)
    params = {
        name: {
            "value": masker().value(p.default, name),
            "description": p.description,
            "schema": p.schema,
        }
        for name, p in spec.params.items()
    }
    return shaped(
        DagDetails,
        spec,
        **asdict(_dag(row)),
        timezone=str(spec.zone),
        catchup=spec.window.catchup,
        concurrency=float(spec.max_active_tasks),
        start_date=spec.window.earliest,
        end_date=spec.window.latest,
        dag_run_timeout=time_delta(spec.dagrun_timeout),
        params=params,
        dataset_expression=_as_object(spec.datasets) if spec.datasets else None,
        last_parsed=row.last_parsed_time,
    )


@endpoint("PATCH /dags/{dag_id}", requires_dag(EDIT))
def patch_dag(dag_id: str, query: Masked, body: Pause) -> Dag:
    """Pause or unpause a DAG."""
    _require_only_pause(query.update_mask)
    dags.set_paused(store(), [dag_id], body.is_paused, by=actor())
    return _dag(_row(dag_id))


@endpoint("DELETE /dags/{dag_id}", requires_dag(DELETE))
def delete_dag(dag_id: str) -> None:
    """Delete a DAG's history. It returns as new if its file still exists."""
    dags.delete(store(), dag_id, by=actor())


@lru_cache(maxsize=4096)
def _summary(dag_id: str, dag_hash: str, _digest: str) -> dict[str, Any]:
    """Return the little that a list needs of a spec, which is slow to read if it is large."""
    spec = catalog.spec_of(db(), dag_id, dag_hash)
    limits = ((task.max_active_tis_per_dag, task.max_active_tis_per_dagrun) for task in spec.tasks)
    return {
        "default_view": spec.default_view or settings().dag_default_view,
        "schedule_interval": _schedule(spec),
        "tags": [Tag(name) for name in sorted(set(spec.tags))],
        "max_consecutive_failed_dag_runs": spec.max_consecutive_failed_runs,
        "has_task_concurrency_limits": any(pair != (None, None) for pair in limits),
    }


def _dag(row: Row, **changed: Any) -> Dag:
    return shaped(
        Dag,
        row,
        dag_display_name=row.dag_display_name or row.dag_id,
        file_token=token_of(row.fileloc),
        owners=row.owners.split(", ") if row.owners else [],
        timetable_description=schedule_in_words(row.schedule_interval),
        next_dagrun_data_interval_start=row.next_dagrun,
        next_dagrun_data_interval_end=row.next_dagrun_create_after,
        **_summary(row.dag_id, row.dag_hash, row.spec_digest),
        **changed,
    )


def _schedule(spec: DagSpec) -> CronExpression | TimeDelta | None:
    match spec.schedule:
        case Intervals(Delta(seconds, None)) | Ticks((Delta(seconds, None),)):
            return time_delta(timedelta(seconds=seconds))
    return None if spec.schedule_summary == "None" else CronExpression(spec.schedule_summary)


def _as_object(condition: DatasetCondition) -> dict[str, Any]:
    parts = condition.of or (condition,)
    listed = [part.uri if part.kind == "dataset" else _as_object(part) for part in parts]
    return {"any" if condition.kind == "any" else "all": listed}


def _row(dag_id: str) -> Row:
    return searches.dag_row(db(), catalog.get(db(), dag_id).dag_id)


def _require_only_pause(mask: list[str]) -> None:
    if set(mask) - {"is_paused"}:
        raise UserError("Only is_paused can be changed, so update_mask may name nothing else.")
