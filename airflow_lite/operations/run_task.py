"""Runs one task instance now, overruling some of what it waits for."""

from dataclasses import dataclass
from datetime import datetime

import msgspec

from airflow_lite.core.errors import NotFound, UserError
from airflow_lite.core.records import InstanceRecord, RunOptions, RunRecord
from airflow_lite.core.requests import FindInstances, TriggerRun
from airflow_lite.core.states import RunState, TaskState
from airflow_lite.operations.clear import forget_mark
from airflow_lite.operations.explain import why_not_running
from airflow_lite.operations.trigger import manual_run, require_loadable
from airflow_lite.store import alignment, audit, catalog, changes, instances, interventions, runs
from airflow_lite.store.database import Db, Store
from airflow_lite.store.retry import retried


@dataclass(frozen=True, kw_only=True)
class Ignore:
    all_deps: bool = False
    """Everything below. Pools and concurrency limits hold whatever is ignored."""
    task_state: bool = False
    """Run it even though it has succeeded."""
    task_deps: bool = False
    """Upstream tasks, the previous run and the retry delay."""
    past: bool = False


@retried
def run_for_date(store: Store, dag_id: str, task_id: str, date: datetime) -> RunRecord:
    """Return the run of a date. If there is none, draft one that has only this task."""
    with store.reading() as db:
        if run := runs.existing(db, dag_id, None, date):
            return run
        dag = catalog.get(db, dag_id)
        spec = catalog.spec_of(db, dag_id, dag.dag_hash)
    run = manual_run(store.settings, dag, spec, TriggerRun(dag_id, None, date), store.clock())
    run.options = RunOptions(only_tasks=(task_id,))
    return run


@retried
def run_task(
    store: Store, run: RunRecord, task_id: str, map_index: int, ignore: Ignore, *, by: str
) -> InstanceRecord:
    """Schedule the instance, also in a paused DAG, or say what stands in its way."""
    now = store.clock()
    with store.intervening() as db:
        dag = catalog.get(db, run.dag_id)
        require_loadable(dag)
        graph = catalog.graph_of(db, dag)
        if run.id:
            run = runs.get(db, run.dag_id, run.run_id)
            forget_mark(db, run)
            _include(db, run, task_id)
            alignment.align(db, run, graph, now)
        _require_way_clear(store, db, run, task_id, map_index, ignore)
        run = run if run.id else runs.create(db, run, graph)
        instance = _instance(db, run, task_id, map_index)
        if interventions.is_launched(db, instance.id):
            raise UserError(f"The task {task_id!r} is under way already. Clear it to restart it.")
        if instance.state is TaskState.SUCCESS and not (ignore.task_state or ignore.all_deps):
            raise UserError(
                f"The task {task_id!r} has succeeded already. To run it again, ignore its state "
                "(--force)."
            )
        interventions.force(db, instance.id, graph.task(task_id).retries, now)
        if run.state is not RunState.RUNNING:
            runs.move(db, run, RunState.RUNNING, now)
        changes.note(db, run.dag_id, run.id)
        audit.record(db, "run", by, now, dag_id=run.dag_id, run_id=run.run_id, task_id=task_id)
    return instance


def _include(db: Db, run: RunRecord, task_id: str) -> None:
    if (only := run.options.only_tasks) is not None and task_id not in only:
        runs.set_options(db, run, msgspec.structs.replace(run.options, only_tasks=(*only, task_id)))


def _require_way_clear(
    store: Store, db: Db, run: RunRecord, task_id: str, map_index: int, ignore: Ignore
) -> None:
    binding = set() if ignore.all_deps or ignore.task_deps else {"upstream", "delay", "past"}
    binding -= {"past"} if ignore.past else set()
    # A run that holds only some tasks must not hide that the others have not run.
    whole_run = msgspec.structs.replace(run, options=RunOptions())
    reasons = why_not_running(store, db, whole_run, task_id, map_index)
    if texts := [reason.text for reason in reasons if reason.kind in binding]:
        raise UserError(
            f"The task {task_id!r} cannot run yet. {' '.join(texts)} To run it anyway, ignore "
            "its dependencies (--ignore-dependencies)."
        )


def _instance(db: Db, run: RunRecord, task_id: str, map_index: int) -> InstanceRecord:
    found = instances.find(db, FindInstances(run.dag_id, [run.run_id], task_ids=[task_id]))
    for instance in found:
        if instance.map_index == map_index:
            return instance
    if not found:
        why = "Its date is outside the task's start_date and end_date."
    elif found[-1].map_index < 0:
        why = "The task is not mapped, or its inputs do not exist yet."
    else:
        why = f"The task needs a map index from 0 to {found[-1].map_index}."
    raise NotFound(f"The run {run.run_id} has no such instance of {task_id!r}. {why}")
