"""Keeps the instances of a run in step with the tasks that its DAG has now."""

from collections.abc import Collection
from datetime import datetime

from sqlalchemy import delete

from airflow_lite.core.graph import Graph
from airflow_lite.core.progress import Instance
from airflow_lite.core.records import RunRecord
from airflow_lite.core.states import FINISHED, LAUNCHED, TaskState
from airflow_lite.store import instances, interventions, xcoms
from airflow_lite.store.database import Db
from airflow_lite.store.tables import task_instance


def align(db: Db, run: RunRecord, graph: Graph, now: datetime) -> list[Instance]:
    """Add, remove and bring back tasks, and return the run's instances.

    A task that is under way when its DAG loses it is left to end by itself.
    """
    found = instances.for_scheduling(db, run.id)
    present = {instance.task_id for instance in found}
    tasks = graph.tasks_in_run(run.execution_date, run.options)
    added = [(task.task_id, -1) for task in tasks if task.task_id not in present]
    gone = [i for i in found if i.task_id not in graph.tasks and i.state not in FINISHED | LAUNCHED]
    # A task that is back gets one instance again. If it is mapped, expanding restores the rest.
    kept = {instance.task_id for instance in found if instance.state is not TaskState.REMOVED}
    back = {i.task_id: i for i in found if i.task_id in graph.tasks and i.task_id not in kept}
    if not (added or gone or back):
        return found
    _apply(db, run, graph, added, gone, back.values(), now)
    return instances.for_scheduling(db, run.id)


def resize(
    db: Db, run: RunRecord, graph: Graph, task_id: str, length: int, now: datetime
) -> list[Instance]:
    """Give a task that many mapped instances or, with 0, the one at index -1. Return them all.

    After a clear the length may differ, so instances are also removed and brought back.
    """
    present = {i.map_index: i for i in instances.for_scheduling(db, run.id, task_id)}
    wanted = set(range(length)) or {-1}
    if length and -1 in present and not present[-1].try_number and not present[-1].state:
        db.execute(delete(task_instance).where(task_instance.c.id == present.pop(-1).id))
    removed = {index for index, i in present.items() if i.state is TaskState.REMOVED}
    added = [(task_id, index) for index in sorted(wanted - present.keys())]
    gone = [present[index] for index in present.keys() - wanted - removed]
    for instance in gone:  # Or what it returned before the clear would still be gathered.
        xcoms.delete_all(db, run.id, task_id, instance.map_index)
    _apply(db, run, graph, added, gone, [present[index] for index in wanted & removed], now)
    return instances.for_scheduling(db, run.id, task_id)


def _apply(
    db: Db,
    run: RunRecord,
    graph: Graph,
    added: list[tuple[str, int]],
    gone: Collection[Instance],
    back: Collection[Instance],
    now: datetime,
) -> None:
    instances.create(db, run, graph, added)
    interventions.mark(db, [instance.id for instance in gone], TaskState.REMOVED, now)
    retries = {instance.task_id: graph.tasks[instance.task_id].retries for instance in back}
    interventions.clear(db, [instance.id for instance in back], retries, now)
