"""DAG runs."""

from datetime import datetime
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from airflow_lite.core.errors import NotFound, UserError
from airflow_lite.core.requests import TriggerRun
from airflow_lite.core.schedules import Interval
from airflow_lite.core.states import RunState, RunType
from airflow_lite.operations import run_records
from airflow_lite.operations.mark import mark_run
from airflow_lite.operations.trigger import trigger
from airflow_lite.store import catalog
from airflow_lite.store.database import Row
from airflow_lite.store.reports import history, searches
from airflow_lite.store.reports.slices import Slice
from airflow_lite.web.api.endpoints import endpoint
from airflow_lite.web.api.shapes import Count, DateRanges, Names, Partial, Sent, shaped, slice_of
from airflow_lite.web.api.subjects import RUN, readable, run_of
from airflow_lite.web.auth.guard import actor, requires_dag, signed_in
from airflow_lite.web.auth.permissions import DELETE, EDIT, READ
from airflow_lite.web.context import db, masker, store

NoteText = Annotated[str, Meta(max_length=1000)]


class Run(Partial):
    dag_id: str
    dag_run_id: str
    run_type: RunType
    state: RunState
    logical_date: datetime | None
    execution_date: datetime | None
    data_interval_start: datetime | None
    data_interval_end: datetime | None
    start_date: datetime | None
    end_date: datetime | None
    last_scheduling_decision: datetime | None
    external_trigger: bool
    conf: dict[str, Any]
    note: str | None


class RunList(Struct):
    dag_runs: list[Run]
    total_entries: int


class RunFields(Sent):
    fields: Names = []


class RunQuery(DateRanges):
    limit: Count = 0
    offset: Count = 0
    state: list[RunState] = []
    fields: Names = []


class RunSearch(DateRanges):
    page_limit: Count = 0
    page_offset: Count = 0
    dag_ids: Names | None = None
    states: list[RunState] | None = None


class NewRun(Sent):
    dag_run_id: str | None = None
    logical_date: datetime | None = None
    execution_date: datetime | None = None
    data_interval_start: datetime | None = None
    data_interval_end: datetime | None = None
    conf: dict[str, Any] | None = None
    note: NoteText | None = None


class RunStateChange(Sent):
    state: Literal["success", "failed", "queued"]


class Note(Sent):
    note: NoteText | None


@endpoint("GET /dags/{dag_id}/dagRuns", signed_in)
def get_dag_runs(dag_id: str, query: RunQuery) -> RunList:
    """List the runs of a DAG or, with ~ as its id, of all DAGs."""
    return _listed([dag_id], slice_of(query, state=query.state))


@endpoint("POST /dags/~/dagRuns/list", signed_in)
def get_dag_runs_batch(body: RunSearch) -> RunList:
    """List the runs of several DAGs."""
    return _listed(body.dag_ids, slice_of(body, state=body.states))


@endpoint("POST /dags/{dag_id}/dagRuns", requires_dag(EDIT))
def post_dag_run(dag_id: str, body: NewRun) -> Run:
    """Trigger a run."""
    if not catalog.get(db(), dag_id).is_active:
        raise NotFound(f"No file defines the DAG {dag_id!r} any more.")
    date = body.logical_date or body.execution_date
    if date != (body.execution_date or date):
        raise UserError("logical_date and execution_date are the same thing. Give only one.")
    wanted = TriggerRun(
        dag_id, body.dag_run_id, date, body.conf or {}, interval=_interval(body), note=body.note
    )
    return _run(trigger(store(), wanted, by=actor()), note=body.note)


@endpoint(f"GET {RUN}", requires_dag(READ))
def get_dag_run(dag_id: str, dag_run_id: str, query: RunFields) -> Run:
    """Get a run."""
    return stored_run(dag_id, dag_run_id)


@endpoint(f"PATCH {RUN}", requires_dag(EDIT))
def update_dag_run_state(dag_id: str, dag_run_id: str, body: RunStateChange) -> Run:
    """Set the state of a run, and of its tasks to match."""
    mark_run(store(), dag_id, dag_run_id, RunState(body.state), by=actor())
    return stored_run(dag_id, dag_run_id)


@endpoint(f"PATCH {RUN}/setNote", requires_dag(EDIT))
def set_dag_run_note(dag_id: str, dag_run_id: str, body: Note) -> Run:
    """Put a note on a run."""
    run_records.set_note(store(), run_of(dag_id, dag_run_id), None, body.note, by=actor())
    return stored_run(dag_id, dag_run_id)


@endpoint(f"DELETE {RUN}", requires_dag(DELETE))
def delete_dag_run(dag_id: str, dag_run_id: str) -> None:
    """Delete a run that has no running task."""
    run_records.delete_run(store(), dag_id, dag_run_id, by=actor())


def stored_run(dag_id: str, run_id: str) -> Run:
    run = run_of(dag_id, run_id)
    return _run(run, note=history.run_note(db(), run.id))


def _listed(dag_ids: list[str] | None, wanted: Slice) -> RunList:
    rows, total = searches.runs(db(), readable(dag_ids), wanted).slice()
    return RunList([_run(row, note=row.note) for row in rows], total)


def _interval(body: NewRun) -> Interval | None:
    start, end = body.data_interval_start, body.data_interval_end
    if start is None and end is None:
        return None
    if start is None or end is None or end < start:
        raise UserError(
            "Give both data_interval_start and a data_interval_end that is not earlier."
        )
    return Interval(start, end)


def _run(run: Row, *, note: str | None) -> Run:
    is_by_asset = run.run_type is RunType.ASSET_TRIGGERED  # Airflow 2's clients know no such type.
    return shaped(
        Run,
        run,
        dag_run_id=run.run_id,
        run_type=RunType.DATASET_TRIGGERED if is_by_asset else run.run_type,
        logical_date=run.execution_date,
        last_scheduling_decision=run.end_date or run.start_date,
        conf=masker().value(run.conf),
        note=note,
    )
