"""Reads DAGs and runs onto the board."""

from itertools import islice

from airflow_lite.core.progress import Progress
from airflow_lite.core.records import RunOptions, RunRecord
from airflow_lite.core.states import FINISHED, RunState
from airflow_lite.scheduler.board import ActiveRun, KnownDag
from airflow_lite.scheduler.quarantine import working_on
from airflow_lite.scheduler.step import Step
from airflow_lite.store import alignment, catalog, runs

MOST_PER_STEP = 100
"""More is left for the next step, so that tasks which end meanwhile are not kept waiting."""


def load_dags(step: Step) -> None:
    for dag_id in list(islice(step.board.stale_dags, MOST_PER_STEP)):
        known_dag(step, dag_id)


def load_runs(step: Step) -> None:
    board = step.board
    while board.stale_runs:  # All of them, since nothing may be decided on an old reading.
        row_id = next(iter(board.stale_runs))
        del board.stale_runs[row_id]
        board.remove_run(row_id)
        record = runs.owned(step.db, row_id, board.owner)
        if record and (dag := known_dag(step, record.dag_id)):
            board.dags_to_plan[record.dag_id] = None
            if record.state is RunState.RUNNING:
                with working_on(record.dag_id):
                    activate(step, dag, record)


def known_dag(step: Step, dag_id: str) -> KnownDag | None:
    if dag_id not in step.board.dags or dag_id in step.board.stale_dags:
        with working_on(dag_id):
            _load_dag(step, dag_id)
    return step.board.dags.get(dag_id)


def activate(step: Step, dag: KnownDag, record: RunRecord) -> None:
    """Put a running run on the board. It follows the DAG as it is now, as its tasks' code does."""
    board = step.board
    runs.set_version(step.db, record, dag.record.dag_hash)
    found = alignment.align(step.db, record, dag.graph, step.now)
    progress = Progress(dag.graph, record.options, found)
    is_held = board.only_forced or dag.record.holds(record.options) is not None
    run = board.runs[record.id] = dag.runs[record.id] = ActiveRun(dag, record, progress, is_held)
    run.unsettled = {(task_id, None): None for task_id in dag.graph.tasks}
    run.resumable = [i for i in progress.by_id.values() if i.state and i.state not in FINISHED]
    board.runs_to_advance[record.id] = None


def _load_dag(step: Step, dag_id: str) -> None:
    board = step.board
    board.stale_dags.pop(dag_id, None)
    record, dag = catalog.find(step.db, dag_id), board.dags.get(dag_id)
    if record is None or step.now < board.set_aside.get(dag_id, step.now):
        for row_id in list(dag.runs) if dag else ():
            board.remove_run(row_id)
        board.dags.pop(dag_id, None)
        return
    if dag is None:
        board.dags[dag_id] = KnownDag(record, catalog.graph_of(step.db, record))
    else:
        before, dag.record = dag.record, record
        is_edited = (before.dag_hash, before.spec_digest) != (record.dag_hash, record.spec_digest)
        if is_edited:
            dag.graph = catalog.graph_of(step.db, record)
        if is_edited or before.holds(RunOptions()) != record.holds(RunOptions()):
            board.stale_runs.update(dict.fromkeys(dag.runs))
    board.dags_to_plan[dag_id] = None
