"""Sets the state of task instances or of a run by hand. A task that is running is stopped."""

from datetime import datetime

from msgspec.structs import replace

from airflow_lite.core.errors import UserError
from airflow_lite.core.records import InstanceRecord, RunRecord
from airflow_lite.core.states import FAILED, FINISHED, RunState, TaskState
from airflow_lite.operations.clear import (
    by_dag,
    clear_instances,
    forget_mark,
    record_action,
    reopen_runs,
)
from airflow_lite.operations.selection import Selection, select_instances
from airflow_lite.store import audit, catalog, changes, instances, interventions, runs
from airflow_lite.store.database import Db, Store
from airflow_lite.store.retry import retried

MARKABLE = (TaskState.SUCCESS, TaskState.FAILED, TaskState.SKIPPED)


@retried
def mark(store: Store, targets: list[InstanceRecord], state: TaskState, *, by: str) -> None:
    """Mark what `select_instances` returned. What a failure had blocked gets its turn."""
    if state not in MARKABLE:
        raise UserError(f"A task can be marked {', '.join(MARKABLE)}, but not {state}.")
    now = store.clock()
    with store.intervening() as db:
        interventions.mark(db, [instance.id for instance in targets], state, now)
        if state is not TaskState.FAILED:
            clear_instances(db, blocked_downstream(db, targets), now)
        reopen_runs(db, targets, now)
        record_action(db, f"mark_{state}", targets, by, now)


def blocked_downstream(db: Db, targets: list[InstanceRecord]) -> list[InstanceRecord]:
    """Return the failures below the targets, which marking them successful clears."""
    marked, found = {instance.id for instance in targets}, []
    for dag_id, in_dag in by_dag(targets).items():
        task_ids = {instance.task_id for instance in in_dag}
        run_ids = {instance.run_id for instance in in_dag}
        below = Selection(
            dag_id=dag_id, task_ids=task_ids, run_ids=run_ids, downstream=True, states=FAILED
        )
        found += [
            instance
            for instance in select_instances(db, below)
            if instance.id not in marked and instance.task_id not in task_ids
        ]
    return found


def run_marks(db: Db, run: RunRecord, state: RunState) -> list[tuple[InstanceRecord, TaskState]]:
    """Return the instances that marking a run changes, each with its new state."""
    found = instances.in_runs(db, [run.id])
    return _marks(found, state, spared=_due_teardowns(db, run, found))


@retried
def mark_run(
    store: Store, dag_id: str, run_id: str, state: RunState, *, by: str, at_once: bool = False
) -> None:
    """End a run or, with queued, have the scheduler pick up the tasks that its DAG has gained.

    As in Airflow, what the run has set up is torn down first. A second mark does not wait for that.
    """
    now = store.clock()
    with store.intervening() as db:
        run = runs.get(db, dag_id, run_id)
        if state in (RunState.SUCCESS, RunState.FAILED):
            _end_run(db, run, state, now, at_once=at_once)
        else:
            forget_mark(db, run)
            runs.reopen(db, run, now)
        audit.record(db, f"dagrun_{state}", by, now, dag_id=dag_id, run_id=run_id)


def _end_run(db: Db, run: RunRecord, state: RunState, now: datetime, *, at_once: bool) -> None:
    found = instances.in_runs(db, [run.id])
    spared = set() if at_once else _due_teardowns(db, run, found)
    marks = _marks(found, state, spared=spared)
    for task_state in MARKABLE:
        interventions.mark(db, [i.id for i, to in marks if to is task_state], task_state, now)
    if spared:
        runs.set_options(db, run, replace(run.options, marked=state))
    else:
        runs.move(db, run, state, now)
    changes.note(db, run.dag_id, run.id)


def _due_teardowns(db: Db, run: RunRecord, found: list[InstanceRecord]) -> set[int]:
    """Return the row ids of the unfinished teardowns that have no setup, or one that succeeded."""
    dag = catalog.find(db, run.dag_id)
    if dag is None or run.state is not RunState.RUNNING or run.options.marked:
        return set()
    graph = catalog.graph_of(db, dag)
    succeeded = {instance.task_id for instance in found if instance.state is TaskState.SUCCESS}

    def is_due(task_id: str) -> bool:
        setups = {parent for parent in graph.upstream[task_id] if graph.tasks[parent].is_setup}
        return not setups or bool(setups & succeeded)

    due = {task.task_id for task in graph.spec.tasks if task.is_teardown and is_due(task.task_id)}
    return {each.id for each in found if each.task_id in due and each.state not in FINISHED}


def _marks(
    found: list[InstanceRecord], state: RunState, *, spared: set[int]
) -> list[tuple[InstanceRecord, TaskState]]:
    found = [instance for instance in found if instance.id not in spared]
    if state is RunState.SUCCESS:
        left_alone = (TaskState.SUCCESS, TaskState.REMOVED)
        return [(i, TaskState.SUCCESS) for i in found if i.state not in left_alone]
    if state is RunState.FAILED:
        not_begun = (None, TaskState.SCHEDULED)
        return [
            (i, TaskState.SKIPPED if i.state in not_begun else TaskState.FAILED)
            for i in found
            if i.state not in FINISHED
        ]
    return []
