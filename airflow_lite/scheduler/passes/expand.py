"""Gives a mapped task one instance for each of its inputs."""

from airflow_lite.core.states import TaskState
from airflow_lite.scheduler.board import ActiveRun
from airflow_lite.scheduler.step import Step
from airflow_lite.store import instances


def expand(step: Step, run: ActiveRun, task_id: str, length: int) -> None:
    """With a length of 0, the task has the one instance of an unmapped task, at index -1.

    After a clear the length may differ, so instances are also removed and brought back.
    """
    present, wanted = run.progress.by_task[task_id], set(range(length)) or {-1}
    for index, instance in list(present.items()):
        if index in wanted:
            if instance.state is TaskState.REMOVED:
                step.move(run, instance, None)
        elif index == -1 and instance.state is None and not instance.try_number:
            step.store_moves()
            instances.delete_placeholder(step.db, instance)
            run.progress.drop(instance)
        elif instance.state is not TaskState.REMOVED:
            step.move(run, instance, TaskState.REMOVED)
    if missing := sorted(wanted - present.keys()):
        instances.create(step.db, run.record, run.progress.graph, [(task_id, i) for i in missing])
        for instance in instances.for_scheduling(step.db, run.record.id, task_id):
            if instance.map_index not in present:
                run.progress.put(instance)
    run.expanded.add(task_id)
