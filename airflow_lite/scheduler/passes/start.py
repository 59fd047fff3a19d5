"""Makes runs, and starts queued ones as `max_active_runs` allows."""

from itertools import islice

from airflow_lite.core.records import RunRecord
from airflow_lite.core.states import RunState
from airflow_lite.scheduler.board import ActiveRun, KnownDag
from airflow_lite.scheduler.passes.create import create_runs
from airflow_lite.scheduler.passes.load import activate, known_dag
from airflow_lite.scheduler.quarantine import working_on
from airflow_lite.scheduler.step import Step
from airflow_lite.store import runs

_MOST_DAGS_PER_STEP = 16
"""When a thousand DAGs are due at midnight, the first ones run while the rest are made."""


def plan_runs(step: Step) -> None:
    board = step.board
    for dag_id in list(islice(board.dags_to_plan, _MOST_DAGS_PER_STEP)):
        if dag := known_dag(step, dag_id):
            with working_on(dag_id):
                if board.owner is None:
                    create_runs(step, dag)
                _start_queued(step, dag)
        del board.dags_to_plan[dag_id]


def _start_queued(step: Step, dag: KnownDag) -> None:
    for record in runs.queued(step.db, dag.record.dag_id, step.board.owner):
        if record.run_after > step.now:
            step.board.dag_agenda.add(record.dag_id, record.run_after)
        elif dag.record.holds(record.options) is None:
            if not _make_room(step, dag, record):
                return
            if runs.move(step.db, record, RunState.RUNNING, step.now):
                activate(step, dag, record)


def _make_room(step: Step, dag: KnownDag, record: RunRecord) -> bool:
    moving = [run for run in dag.runs.values() if not run.is_held]
    if len(moving) < dag.graph.spec.max_active_runs:
        return True
    # A later run that waits for the past, such as a run that was cleared, has to give way to it.
    for run in moving:
        if _waits_for(run, record) and runs.move(step.db, run.record, RunState.QUEUED, step.now):
            step.board.remove_run(run.record.id)
            return True
    return False


def _waits_for(run: ActiveRun, earlier: RunRecord) -> bool:
    is_stalled = run.waiting_for_past and run.has_nothing_under_way and not run.unsettled
    return bool(is_stalled) and earlier.sort_date < run.record.sort_date
