"""Moves the task instances of runs on, as far as their dependencies allow."""

from datetime import timedelta

from airflow_lite.core.delays import next_launch
from airflow_lite.core.progress import Instance, Verdict
from airflow_lite.core.spec import TaskSpec
from airflow_lite.core.states import TaskState
from airflow_lite.core.trigger_rules import RUN, SKIP
from airflow_lite.operations.past import past_obstacle
from airflow_lite.scheduler.board import ActiveRun
from airflow_lite.scheduler.passes.finish import cut_short, finish_if_done
from airflow_lite.scheduler.quarantine import working_on
from airflow_lite.scheduler.step import Step
from airflow_lite.store import alignment


def advance_runs(step: Step) -> None:
    board = step.board
    row_ids, board.runs_to_advance = board.runs_to_advance, {}
    for row_id in row_ids:
        run = board.runs.get(row_id)
        if run and row_id not in board.stale_runs:
            with working_on(run.record.dag_id):
                _advance(step, run)


def _advance(step: Step, run: ActiveRun) -> None:
    if cut_short(step, run):
        return
    while run.resumable or run.unsettled:
        resumable, run.resumable = run.resumable, []
        for instance in resumable:
            _resume(step, run, instance)
        unsettled, run.unsettled = run.unsettled, {}
        for task_id, index in () if run.is_held else unsettled:
            _settle(step, run, run.progress.graph.tasks[task_id], index)
    finish_if_done(step, run)


def _resume(step: Step, run: ActiveRun, instance: Instance) -> None:
    if run.progress.by_id.get(instance.id) is not instance or (
        run.is_held and not instance.is_forced
    ):
        return
    task = run.progress.graph.tasks[instance.task_id]
    due = next_launch(task, instance, timedelta(seconds=step.settings.max_task_retry_delay))
    if due and due > step.now:
        step.board.instance_agenda.add((run.record.id, instance.id), due)
    elif due or instance.state in (TaskState.UP_FOR_RETRY, TaskState.UP_FOR_RESCHEDULE):
        _schedule(step, run, task, instance)
    elif instance.state is TaskState.SCHEDULED:
        step.board.ready.add(run, instance)


def _settle(step: Step, run: ActiveRun, task: TaskSpec, index: int | None) -> None:
    """Apply the verdict of a task to those of its instances that have no state."""
    progress = run.progress
    shared = None if task.mapped_group else progress.verdict(task, -1)
    if task.task_id not in run.expanded:
        shared = _expand_if_possible(step, run, task, shared)
        index = None if task.task_id in run.expanded else index
    if shared and shared.state is None:
        return
    by_index = progress.by_task[task.task_id]
    chosen = [by_index[index]] if index is not None and index in by_index else by_index.values()
    is_past_done = None
    for instance in [instance for instance in chosen if instance.state is None]:
        verdict = shared or _verdict_in_group(run, task, instance)
        state = verdict.state
        if state is RUN or (state is SKIP and task.wait_for_past_depends_before_skipping):
            is_past_done = _check_past(step, run, task) if is_past_done is None else is_past_done
            if not is_past_done:
                continue
        if state is RUN and task.expansion and instance.map_index < 0:
            state = SKIP  # It is mapped over nothing.
        if state is RUN:
            _schedule(step, run, task, instance)
        elif state:
            # A task that fails without running has no log to say why.
            why = {"error": verdict.reason} if state is TaskState.FAILED else {}
            step.end_unrun(run, instance, state, **why)


def _expand_if_possible(
    step: Step, run: ActiveRun, task: TaskSpec, verdict: Verdict | None
) -> Verdict | None:
    """Return the verdict for all the task's instances, or None if each has its own."""
    by_index, formula = run.progress.by_task[task.task_id], task.expansion
    if not any(instance.state is None for instance in by_index.values()):
        return verdict
    if formula is None:
        if by_index.keys() != {-1}:  # It was mapped when the run began.
            _resize(step, run, task.task_id, 0)
        return verdict
    if verdict and verdict.state is not RUN and any(formula.sources()):
        return verdict
    if (of_input := run.progress.input_verdict(formula)).state is not RUN:
        return verdict and of_input
    _resize(step, run, task.task_id, run.progress.length(formula) or 0)
    return verdict


def _resize(step: Step, run: ActiveRun, task_id: str, length: int) -> None:
    progress = run.progress
    run.expanded.add(task_id)
    step.store_moves()
    for instance in list(progress.by_task[task_id].values()):
        progress.drop(instance)
    for instance in alignment.resize(
        step.db, run.record, progress.graph, task_id, length, step.now
    ):
        progress.put(instance)
        if instance.state:
            run.notice(instance)


def _verdict_in_group(run: ActiveRun, task: TaskSpec, instance: Instance) -> Verdict:
    verdict = run.progress.verdict(task, instance.map_index)
    if verdict.state is RUN and task.expansion and task.task_id not in run.expanded:
        return run.progress.input_verdict(task.expansion)
    return verdict


def _check_past(step: Step, run: ActiveRun, task: TaskSpec) -> bool:
    if not (task.depends_on_past or task.wait_for_downstream):
        return True
    step.store_moves()  # The previous run may have moved on in this very step.
    if past_obstacle(step.db, run.progress.graph, run.record, task):
        run.waiting_for_past.add(task.task_id)
        return False
    run.waiting_for_past.discard(task.task_id)
    return True


def _schedule(step: Step, run: ActiveRun, task: TaskSpec, instance: Instance) -> None:
    if task.is_noop or run.record.options.mark_success:
        step.succeed_without_process(run, instance)
    else:
        step.move(run, instance, TaskState.SCHEDULED)
        step.board.ready.add(run, instance)
