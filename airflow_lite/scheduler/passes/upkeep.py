"""What is looked after once a second: lost launches, SLAs, deadlines, and writes made by SQL."""

from datetime import timedelta

from airflow_lite.core.launch import Callback
from airflow_lite.core.records import RunRecord
from airflow_lite.core.states import SUCCEEDED, TaskState
from airflow_lite.scheduler.agenda import is_due
from airflow_lite.scheduler.passes.load import known_dag
from airflow_lite.scheduler.step import Step
from airflow_lite.store import instances, launches, runs, slas
from airflow_lite.store.deadlines import Miss, take_misses

_INTERVAL = timedelta(seconds=1)
_INSTANCES_RECHECKED = 1000


def keep_up(step: Step) -> None:
    board = step.board
    if not is_due(board.next_upkeep, _INTERVAL, step.now):
        return
    board.next_upkeep = step.now + _INTERVAL
    launches.requeue_lost(step.db, step.now - timedelta(seconds=step.settings.task_queued_timeout))
    for run in slas.due_runs(step.db, step.now) if board.owner is None else ():
        _check_slas(step, run)
    for miss in take_misses(step.db, step.now) if board.owner is None else ():
        _report_deadline(step, miss)
    allowance = _INSTANCES_RECHECKED
    while board.runs_to_recheck and allowance > 0:
        if active := board.runs.get(board.runs_to_recheck.pop()):
            board.stale_runs[active.record.id] = None
            allowance -= len(active.progress.by_id) + 50


def _report_deadline(step: Step, miss: Miss) -> None:
    (run,) = runs.by_ids(step.db, [miss.dag_run_id])
    if dag := known_dag(step, run.dag_id):
        fileloc, missed = dag.record.fileloc, (miss.number, miss.due_at)
        step.callbacks.append(Callback(kind="deadline", fileloc=fileloc, run=run, deadline=missed))


def _check_slas(step: Step, run: RunRecord) -> None:
    dag = known_dag(step, run.dag_id)
    start = run.data_interval_end or run.run_after
    tasks = dag.graph.spec.tasks if dag else ()
    deadlines = {task.task_id: start + task.sla for task in tasks if task.sla is not None}
    late = {
        instance.task_id
        for instance in instances.in_runs(step.db, [run.id])
        if (deadline := deadlines.get(instance.task_id))
        and deadline <= step.now
        and instance.state is not TaskState.REMOVED
        and (instance.state not in SUCCEEDED or (instance.end_date or deadline) > deadline)
    }
    upcoming = [deadline for deadline in deadlines.values() if deadline > step.now]
    slas.set_next_deadline(step.db, run, min(upcoming, default=None))
    if dag and (missed := tuple(slas.record_misses(step.db, run, late, step.now))):
        fileloc = dag.record.fileloc
        step.callbacks.append(Callback(kind="sla", fileloc=fileloc, run=run, late_task_ids=missed))
