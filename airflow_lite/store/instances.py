"""Task instances: finding them, making them, and the scheduler's transitions."""

from collections.abc import Collection, Iterable, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import bindparam, func, insert, or_, select, update

from airflow_lite.core.graph import Graph
from airflow_lite.core.progress import Instance
from airflow_lite.core.records import InstanceRecord, RunRecord
from airflow_lite.core.requests import FindInstances
from airflow_lite.core.states import TaskState
from airflow_lite.store.columns import columns_of, in_batches
from airflow_lite.store.database import Db
from airflow_lite.store.prepared import Prepared
from airflow_lite.store.tables import dag_run, task_instance, task_try

ti = task_instance.c
COLUMNS = columns_of(task_instance, InstanceRecord)
_INSERT = Prepared(insert(task_instance).inline())
_OF_RUN = (
    select(*columns_of(task_instance, Instance))
    .where(ti.dag_run_id == bindparam("run"))
    .order_by(ti.id)
)
_ALL_OF_RUN = Prepared(_OF_RUN)
_TASK_OF_RUN = Prepared(_OF_RUN.where(ti.task_id == bindparam("task")))
_MOVE = Prepared(
    update(task_instance).where(
        ti.id == bindparam("row"),
        func.coalesce(ti.state, "") == bindparam("expected"),
        ti.token.is_(None),
    )
)
_KEEP_TRY = Prepared(insert(task_try).inline())


class Move(NamedTuple):
    """A transition that the scheduler has made in memory."""

    instance: Instance
    stored_state: TaskState | None
    values: dict[str, Any]


class TryRecord(NamedTuple):
    try_number: int
    state: TaskState
    queued_dttm: datetime | None
    start_date: datetime | None
    end_date: datetime | None
    hostname: str | None
    log_path: str | None
    """Relative to `[logging] base_log_folder`."""
    error: str | None


def find(db: Db, wanted: FindInstances) -> list[InstanceRecord]:
    run = dag_run.c
    query = select(*COLUMNS).join_from(dag_run, task_instance).where(run.dag_id == wanted.dag_id)
    for column, values in (
        (run.run_id, wanted.run_ids),
        (run.execution_date, wanted.dates),
        (ti.task_id, wanted.task_ids),
    ):
        if values is not None:
            query = query.where(column.in_(values))
    if wanted.states is not None:
        query = query.where(_is_in(wanted.states))
    if wanted.before:
        query = query.where(run.sort_date < wanted.before)
    query = query.order_by(run.sort_date.desc(), ti.task_id, ti.map_index).limit(wanted.limit)
    return [InstanceRecord(**row._asdict()) for row in db.execute(query)]


def in_runs(db: Db, dag_run_ids: Iterable[int]) -> list[InstanceRecord]:
    return _where_in(db, ti.dag_run_id, dag_run_ids)


def by_ids(db: Db, row_ids: Iterable[int]) -> list[InstanceRecord]:
    return _where_in(db, ti.id, row_ids)


def count_states(db: Db, dag_run_ids: Iterable[int]) -> dict[TaskState | None, int]:
    counts: dict[TaskState | None, int] = {}
    for ids in in_batches(dag_run_ids):
        query = select(ti.state, func.count()).where(ti.dag_run_id.in_(ids)).group_by(ti.state)
        for state, count in db.execute(query):
            counts[state] = counts.get(state, 0) + count
    return counts


def for_scheduling(db: Db, dag_run_id: int, task_id: str | None = None) -> list[Instance]:
    if task_id is None:
        return [Instance(*row) for row in _ALL_OF_RUN.rows(db, run=dag_run_id)]
    return [Instance(*row) for row in _TASK_OF_RUN.rows(db, run=dag_run_id, task=task_id)]


def tries(db: Db, row_id: int) -> list[TryRecord]:
    """Return every try of an instance in order, the one under way included."""
    ended = select(*columns_of(task_try, TryRecord)).where(task_try.c.task_instance_id == row_id)
    found = [TryRecord(*row) for row in db.execute(ended.order_by(task_try.c.id))]
    latest = select(*columns_of(task_instance, TryRecord)).where(ti.id == row_id)
    is_newer = ti.try_number > (found[-1].try_number if found else 0)
    return found + [TryRecord(*row) for row in db.execute(latest.where(is_newer))]


def keep_tries(db: Db, ended: Iterable[tuple[int, TryRecord]]) -> None:
    """Record tries that have ended, each with its instance's row id. They never change again."""
    _KEEP_TRY.write(db, [{"task_instance_id": row_id, **each._asdict()} for row_id, each in ended])


def placement(run: RunRecord, graph: Graph, task_id: str, tries_made: int = 0) -> dict[str, Any]:
    """Return the columns that follow the task's current definition."""
    task = graph.tasks[task_id]
    return {
        "operator": task.operator,
        "pool": run.options.pool or task.pool,
        "pool_slots": task.pool_slots,
        "queue": task.queue,
        "priority_weight": graph.priority(task_id, tries_made),
    }


def create(db: Db, run: RunRecord, graph: Graph, keys: Iterable[tuple[str, int]]) -> None:
    in_run = {"dag_run_id": run.id, "dag_id": run.dag_id, "run_id": run.run_id}
    rows = [
        {
            **in_run,
            **placement(run, graph, task_id),
            "task_id": task_id,
            "map_index": map_index,
            "max_tries": graph.tasks[task_id].retries,
        }
        for task_id, map_index in keys
    ]
    _INSERT.write(db, rows)


def apply(db: Db, moves: Sequence[Move]) -> bool:
    """Store transitions, and return whether every row was in the state expected of it."""
    alike: dict[tuple[str, ...], list[dict[str, Any]]] = {}
    for instance, stored_state, values in moves:
        row = {"row": instance.id, "expected": stored_state or "", **values}
        alike.setdefault(tuple(values), []).append(row)
    return sum(_MOVE.write(db, rows) for rows in alike.values()) == len(moves)


def set_note(db: Db, row_id: int, note: str | None) -> None:
    db.execute(update(task_instance).where(ti.id == row_id).values(note=note))


def _is_in(states: Collection[TaskState | None]) -> Any:
    named = ti.state.in_([state for state in states if state])
    return or_(named, ti.state.is_(None)) if None in states else named


def _where_in(db: Db, column: Any, values: Iterable[int]) -> list[InstanceRecord]:
    return [
        InstanceRecord(**row._asdict())
        for batch in in_batches(values)
        for row in db.execute(select(*COLUMNS).where(column.in_(batch)).order_by(ti.id))
    ]
