"""depends_on_past and wait_for_downstream."""

from airflow_lite.core.graph import Graph
from airflow_lite.core.records import RunRecord
from airflow_lite.core.requests import FindInstances
from airflow_lite.core.spec import TaskSpec
from airflow_lite.core.states import SUCCEEDED, TaskState
from airflow_lite.store import instances, runs
from airflow_lite.store.database import Db

_NO_OBSTACLE = SUCCEEDED | {TaskState.REMOVED}


def past_obstacle(db: Db, graph: Graph, run: RunRecord, task: TaskSpec) -> str | None:
    """Return what the task waits for in the previous run, or None if it need not."""
    if not (task.depends_on_past or task.wait_for_downstream) or run.options.ignore_past:
        return None
    previous = runs.previous(db, run, skip_manual=graph.spec.window.catchup)
    if previous is None:
        return None
    date = previous.sort_date
    if date < (task.start_date or graph.spec.window.earliest or date):
        return None
    task_ids = [task.task_id, *(task.downstream if task.wait_for_downstream else ())]
    found = instances.find(db, FindInstances(run.dag_id, [previous.run_id], task_ids=task_ids))
    if not any(instance.task_id == task.task_id for instance in found):
        earlier = FindInstances(run.dag_id, task_ids=[task.task_id], before=date, limit=1)
        if task.ignore_first_depends_on_past and not instances.find(db, earlier):
            return None
        return f"It has depends_on_past, and has no instance in the run {previous.run_id}."
    for instance in found:
        if instance.state not in _NO_OBSTACLE:
            rule = "depends_on_past" if instance.task_id == task.task_id else "wait_for_downstream"
            return (
                f"It has {rule}, and {instance.task_id!r} has the state {instance.state or 'none'} "
                f"in the previous run, {previous.run_id}."
            )
    return None
