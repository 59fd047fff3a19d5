"""Clearing task instances, and setting their state. Each is a dry run unless it says otherwise."""

from dataclasses import replace
from datetime import datetime
from typing import Annotated, Literal

from msgspec import Meta, Struct

from airflow_lite.core.errors import NotFound, UserError
from airflow_lite.core.records import InstanceRecord, RunRecord
from airflow_lite.core.states import FAILED, RunState, TaskState
from airflow_lite.operations.clear import clear
from airflow_lite.operations.mark import mark, mark_run
from airflow_lite.operations.selection import Selection, select_instances
from airflow_lite.store import instances, runs
from airflow_lite.web.api.endpoints import endpoint
from airflow_lite.web.api.resources.runs import Run, stored_run
from airflow_lite.web.api.shapes import Index, Sent
from airflow_lite.web.api.subjects import INSTANCE, MAPPED, RUN, graph_of, instance_of, run_of
from airflow_lite.web.auth.guard import access, actor, requires_dag
from airflow_lite.web.auth.permissions import EDIT
from airflow_lite.web.context import db, store

NewState = Literal["success", "failed", "skipped"]
_EDIT = requires_dag(EDIT)


class Reference(Struct):
    dag_id: str
    dag_run_id: str
    task_id: str
    execution_date: datetime


class References(Struct):
    task_instances: list[Reference]


class DryRun(Sent):
    dry_run: bool = True


class Reach(DryRun):
    dag_run_id: str | None = None
    include_upstream: bool = False
    include_downstream: bool = False
    include_future: bool = False
    include_past: bool = False


class Clearing(Reach):
    task_ids: Annotated[list[str], Meta(min_length=1)] | None = None
    start_date: datetime | None = None
    end_date: datetime | None = None
    only_failed: bool = True
    only_running: bool = False
    include_subdags: bool = False
    include_parentdag: bool = False
    reset_dag_runs: bool = False


class Marking(Reach, kw_only=True):
    task_id: str
    new_state: NewState
    execution_date: datetime | None = None


class StateChange(DryRun, kw_only=True):
    new_state: NewState


@endpoint("POST /dags/{dag_id}/clearTaskInstances", _EDIT)
def clear_task_instances(dag_id: str, body: Clearing) -> References:
    """Clear task instances.

    Only failed ones are cleared unless only_failed is false, and a run that has ended starts again
    only with reset_dag_runs.
    """
    targets = _selected(_to_clear(dag_id, body))
    if not body.dry_run:
        clear(store(), targets, by=actor(), reopen_ended=body.reset_dag_runs)
    return _references(targets)


@endpoint(f"POST {RUN}/clear", _EDIT)
def clear_dag_run(dag_id: str, dag_run_id: str, body: DryRun) -> References | Run:
    """Clear a whole run. A dry run lists its task instances."""
    run = run_of(dag_id, dag_run_id)
    targets = _selected(Selection(dag_id=dag_id, recursive=True).around(run))
    if body.dry_run:
        return _references(targets)
    if targets:
        clear(store(), targets, by=actor())
    else:
        mark_run(store(), dag_id, dag_run_id, RunState.QUEUED, by=actor())
    return stored_run(dag_id, dag_run_id)


@endpoint("POST /dags/{dag_id}/updateTaskInstancesState", _EDIT)
def set_task_instances_state(dag_id: str, body: Marking) -> References:
    """Set the state of a task's instances, and list those that change."""
    graph_of(dag_id).task(body.task_id)
    selection = _reaching(dag_id, [body.task_id], body).around(
        _run_to_mark(dag_id, body), past=body.include_past, future=body.include_future
    )
    return _references(_mark(_selected(selection), body.new_state, body))


@endpoint(f"PATCH {INSTANCE}", _EDIT)
@endpoint(f"PATCH {MAPPED}", _EDIT, name="patch_mapped_task_instance")
def patch_task_instance(
    dag_id: str, dag_run_id: str, task_id: str, body: StateChange, map_index: Index = -1
) -> Reference:
    """Set the state of one task instance."""
    run = run_of(dag_id, dag_run_id)
    _mark(instances.by_ids(db(), [instance_of(run, task_id, map_index).id]), body.new_state, body)
    return Reference(dag_id, dag_run_id, task_id, run.sort_date)


def _reaching(dag_id: str, task_ids: list[str] | None, body: Reach) -> Selection:
    up, down = body.include_upstream, body.include_downstream
    return Selection(dag_id=dag_id, task_ids=task_ids, upstream=up, downstream=down)


def _to_clear(dag_id: str, body: Clearing) -> Selection:
    _check_clearing(dag_id, body)
    states = FAILED if body.only_failed else {TaskState.RUNNING} if body.only_running else None
    selection = replace(
        _reaching(dag_id, body.task_ids, body),
        states=states,
        recursive=body.include_subdags,
        with_setups=True,
        earliest=None if body.include_past else body.start_date,
        latest=None if body.include_future else body.end_date,
    )
    if body.dag_run_id is not None:
        run = run_of(dag_id, body.dag_run_id)
        return selection.around(run, past=body.include_past, future=body.include_future)
    return selection


def _check_clearing(dag_id: str, body: Clearing) -> None:
    graph, start, end = graph_of(dag_id), body.start_date, body.end_date
    for task_id in body.task_ids or ():
        graph.task(task_id)
    if body.only_failed and body.only_running:
        raise UserError("With only_running, set only_failed to false.")
    if body.dag_run_id is not None and (start or end):
        raise UserError("Give either dag_run_id, or start_date and end_date.")
    if start and end and end < start:
        raise UserError("end_date is before start_date.")
    if body.include_parentdag and (parent := graph.spec.parent_dag_id):
        raise UserError(f"include_parentdag is not supported. Clear the task in {parent!r}.")


def _run_to_mark(dag_id: str, body: Marking) -> RunRecord:
    if (body.dag_run_id is None) == (body.execution_date is None):
        raise UserError("Give either dag_run_id or execution_date.")
    if found := runs.existing(db(), dag_id, body.dag_run_id, body.execution_date):
        return found
    raise NotFound(f"The DAG {dag_id!r} has no run {body.dag_run_id or body.execution_date}.")


def _selected(selection: Selection) -> list[InstanceRecord]:
    """A clear can reach into other DAGs, each of which the user must be allowed to change."""
    found = select_instances(db(), selection)
    access().require_dags(EDIT, {each.dag_id for each in found})
    return found


def _mark(targets: list[InstanceRecord], state: str, body: DryRun) -> list[InstanceRecord]:
    changing = [each for each in targets if each.state != state]
    if changing and not body.dry_run:
        mark(store(), changing, TaskState(state), by=actor())
    return changing


def _references(targets: list[InstanceRecord]) -> References:
    dates = {run.id: run.sort_date for run in runs.by_ids(db(), {i.dag_run_id for i in targets})}
    return References(
        [
            Reference(i.dag_id, i.run_id, i.task_id, dates[i.dag_run_id])
            for i in targets
            if i.dag_run_id in dates
        ]
    )
