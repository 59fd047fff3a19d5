"""Finds out what has happened since the last step: changes by others, and moments that came."""

from datetime import timedelta

from airflow_lite.core.states import FINISHED, RunState
from airflow_lite.scheduler.agenda import is_due
from airflow_lite.scheduler.step import Step
from airflow_lite.store import catalog, changes, runs

_SWEEP = timedelta(seconds=30)
_OWN_RUNS_SWEEP = timedelta(seconds=2)
"""A command that drives its own runs is sent no notes about DAGs, so it looks more often."""


def read_changes(step: Step) -> None:
    board = step.board
    for dag_id, dag_run_id, instance in changes.take(step.db, board.owner):
        run = board.runs.get(dag_run_id or 0)
        if dag_run_id is None:
            board.stale_dags[dag_id] = None
        elif instance is None:
            board.stale_runs[dag_run_id] = None
        elif run and instance.task_id in run.progress.graph.tasks:
            run.progress.put(instance)
            run.notice(instance)
            board.runs_to_advance[dag_run_id] = None
        elif run:
            board.stale_runs[dag_run_id] = None
        if dag_id in board.dags and (instance is None or instance.state in FINISHED):
            board.wake_later_runs(board.dags[dag_id], instance.task_id if instance else None)


def read_agendas(step: Step) -> None:
    board = step.board
    for dag_id in board.dag_agenda.take_due(step.now):
        board.dags_to_plan[dag_id] = None
        if dag_id in board.dags:
            board.runs_to_advance.update(dict.fromkeys(board.dags[dag_id].runs))
    for dag_run_id, instance_id in board.instance_agenda.take_due(step.now):
        if (run := board.runs.get(dag_run_id)) and (
            instance := run.progress.by_id.get(instance_id)
        ):
            run.notice(instance)
            board.runs_to_advance[dag_run_id] = None


def sweep(step: Step) -> None:
    """Compare the board with the database. It fills a new board, and finds writes made by SQL."""
    board = step.board
    interval = _SWEEP if board.owner is None else _OWN_RUNS_SWEEP
    if not is_due(board.next_sweep, interval, step.now):
        return
    board.next_sweep = step.now + interval
    stored = {dag.dag_id: dag for dag in catalog.all_dags(step.db, only_active=False)}
    for dag_id in {*board.dags, *(stored if board.owner is None else ())}:
        known, record = board.dags.get(dag_id), stored.get(dag_id)
        if known.record != record if known else record and record.is_active:
            board.stale_dags[dag_id] = None
    running = set()
    for dag_id, dag_run_id, state in runs.active(step.db, board.owner):
        if state is RunState.RUNNING:
            running.add(dag_run_id)
        else:
            board.dags_to_plan[dag_id] = None
    board.stale_runs.update(dict.fromkeys(running ^ board.runs.keys()))
    board.runs_to_recheck = board.runs_to_recheck or list(running & board.runs.keys())
    for dag in board.dags.values():
        board.wake_later_runs(dag)
