"""Ends runs: when their tasks have ended, at their timeout, or at a first failure."""

import logging

from airflow_lite.core.launch import Callback
from airflow_lite.core.progress import Instance
from airflow_lite.core.states import FINISHED, RunState, TaskState
from airflow_lite.scheduler.board import ActiveRun
from airflow_lite.scheduler.step import Step
from airflow_lite.store import audit, catalog, instances, interventions, runs

log = logging.getLogger(__name__)

_BEGUN = (TaskState.RUNNING, TaskState.QUEUED, TaskState.DEFERRED, TaskState.UP_FOR_RESCHEDULE)


def cut_short(step: Step, run: ActiveRun) -> bool:
    """Apply `dagrun_timeout` and `fail_fast`, and return whether either struck."""
    spec, progress = run.progress.graph.spec, run.progress
    if run.is_held or not progress.unfinished:
        return False
    if spec.dagrun_timeout and run.record.start_date:
        deadline = run.record.start_date + spec.dagrun_timeout
        if deadline <= step.now:
            unfinished = _unfinished(run)
            _overrule(step, unfinished, TaskState.SKIPPED)
            _end(step, run, RunState.FAILED, "timed_out", next(iter(unfinished), None))
            return True
        step.board.dag_agenda.add(spec.dag_id, deadline)
    if spec.fail_fast and progress.states[TaskState.FAILED]:
        rest = [i for i in _unfinished(run) if not progress.graph.tasks[i.task_id].is_teardown]
        _overrule(step, [i for i in rest if i.state in _BEGUN], TaskState.FAILED)
        _overrule(step, [i for i in rest if i.state not in _BEGUN], TaskState.SKIPPED)
        if rest:
            step.board.stale_runs[run.record.id] = None
        return bool(rest)
    return False


def finish_if_done(step: Step, run: ActiveRun) -> None:
    if not run.progress.unfinished:
        state, decisive = run.progress.result()
        _end(step, run, state, "success" if state is RunState.SUCCESS else "task_failure", decisive)
    elif run.has_nothing_under_way and not run.is_held:
        if not run.waiting_for_past:
            _end(step, run, RunState.FAILED, "all_tasks_deadlocked", _unfinished(run)[0])
        elif run.dag.graph.spec.max_active_runs <= len(run.dag.runs):
            step.board.dags_to_plan[run.record.dag_id] = None  # It may have to give way.


def _unfinished(run: ActiveRun) -> list[Instance]:
    return [instance for instance in run.progress.by_id.values() if instance.state not in FINISHED]


def _overrule(step: Step, targets: list[Instance], state: TaskState) -> None:
    if targets:
        interventions.mark(step.db, [instance.id for instance in targets], state, step.now)
        step.has_news_for_supervisors = True


def _end(step: Step, run: ActiveRun, state: RunState, reason: str, cause: Instance | None) -> None:
    record, spec = run.record, run.progress.graph.spec
    step.board.remove_run(record.id)
    step.board.wake_later_runs(run.dag)
    if not runs.move(step.db, record, state, step.now):
        return
    log.info("Run %s of %s ended: %s", record.run_id, record.dag_id, reason)
    if spec.has_success_callback if state is RunState.SUCCESS else spec.has_failure_callback:
        step.store_moves()
        instance = instances.by_ids(step.db, [cause.id])[0] if cause else None
        fileloc = run.dag.record.fileloc
        step.callbacks.append(
            Callback(kind="run", fileloc=fileloc, run=record, instance=instance, reason=reason)
        )
    limit = spec.max_consecutive_failed_runs
    if limit and state is RunState.FAILED and runs.latest_all_failed(step.db, spec.dag_id, limit):
        catalog.set_paused(step.db, [spec.dag_id], True)
        audit.record(step.db, "pause", "scheduler", step.now, dag_id=spec.dag_id, failed_runs=limit)
        step.board.stale_dags[spec.dag_id] = None
