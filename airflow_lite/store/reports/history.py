"""What the runs of one DAG did."""

from collections.abc import Collection, Iterator, Sequence
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import BigInteger, cast, extract, func, literal_column, select

from airflow_lite.core.states import RunState, TaskState
from airflow_lite.store.database import Db, Row
from airflow_lite.store.instances import ti
from airflow_lite.store.reports.paging import Listing, Page
from airflow_lite.store.reports.planning import Condition, unindexed
from airflow_lite.store.runs import run
from airflow_lite.store.tables import task_instance, task_try, xcom

_MOST_NAMED_TASKS = 500
_QUARTER_HOUR = 900  # Every time zone's days begin on one.
_SUMMARY = (
    ti.id,
    ti.task_id,
    ti.map_index,
    ti.rendered_map_index,
    ti.state,
    ti.try_number,
    ti.queued_dttm,
    ti.start_date,
    ti.end_date,
    ti.duration,
)


def of_tasks(task_ids: Collection[str] | None) -> list[Condition]:
    """With very many tasks, reading whole runs is quicker than looking each one up."""
    if task_ids is None or len(task_ids) > _MOST_NAMED_TASKS:
        return []
    return [ti.task_id.in_(task_ids)]


def _in(run_ids: Collection[int], task_ids: Collection[str] | None) -> list[Condition]:
    return [ti.dag_run_id.in_(run_ids), *of_tasks(task_ids)]


def states(db: Db, run_ids: Collection[int], task_ids: Collection[str] | None) -> Sequence[Row]:
    """Return (run, task, state, count), for at least the tasks that are named."""
    keys = (ti.dag_run_id, ti.task_id, ti.state)
    query = select(*keys, func.count()).where(*_in(run_ids, task_ids)).group_by(*keys)
    return db.execute(query).all()


def measures(db: Db, run_ids: Collection[int], task_ids: Collection[str] | None) -> Sequence[Row]:
    """Sum up each task in each run. A mapped task has a row for each state of its instances."""
    keys = (ti.dag_run_id, ti.task_id, ti.state)
    query = select(
        *keys,
        func.count().label("instances"),
        func.max(ti.try_number).label("tries"),
        func.min(ti.start_date).label("start_date"),
        func.max(ti.end_date).label("end_date"),
    )
    return db.execute(query.where(*_in(run_ids, task_ids)).group_by(*keys)).all()


def task_ids_in(db: Db, run_ids: Collection[int]) -> list[str]:
    query = select(ti.task_id).where(ti.dag_run_id.in_(run_ids)).distinct()
    return sorted(db.scalars(query))


def instances_of(db: Db, dag_run_id: int, task_ids: Collection[str], page: Page) -> Listing:
    query = select(*_SUMMARY).where(ti.dag_run_id == dag_run_id, ti.task_id.in_(task_ids))
    return page.read(db, query.order_by(ti.task_id, ti.map_index))


def timeline(db: Db, dag_run_id: int) -> Sequence[Row]:
    return db.execute(select(*_SUMMARY).where(ti.dag_run_id == dag_run_id)).all()


def ended_tries(db: Db, dag_run_id: int) -> Sequence[Row]:
    query = select(task_try).join(task_instance).where(ti.dag_run_id == dag_run_id)
    return db.execute(query.order_by(task_try.c.id)).all()


def failures(db: Db, dag_run_id: int, most: int) -> Sequence[Row]:
    query = select(ti.task_id, ti.map_index, ti.error).where(
        ti.dag_run_id == dag_run_id, unindexed(ti.state) == TaskState.FAILED
    )
    return db.execute(query.order_by(ti.end_date).limit(most)).all()


def instance(db: Db, dag_run_id: int, task_id: str, map_index: int) -> Row | None:
    query = select(task_instance).filter_by(
        dag_run_id=dag_run_id, task_id=task_id, map_index=map_index
    )
    return db.execute(query).first()


def xcoms_of(db: Db, owner: Row, longest: int, page: Page) -> Listing:
    """Return an instance's XComs, each as the start of its JSON text."""
    query = select(
        xcom.c.key,
        xcom.c.timestamp,
        func.substr(xcom.c.value, 1, longest).label("text"),
        func.length(xcom.c.value).label("length"),
    ).filter_by(dag_run_id=owner.dag_run_id, task_id=owner.task_id, map_index=owner.map_index)
    return page.read(db, query.order_by(xcom.c.key))


def run_note(db: Db, dag_run_id: int) -> str | None:
    return db.execute(select(run.note).where(run.id == dag_run_id)).scalar()


def runs_over_time(
    db: Db, dag_id: str, start: datetime, end: datetime
) -> Iterator[tuple[datetime, RunState, int]]:
    """Count runs by state and quarter of an hour."""
    quarter = (_seconds_since_1970(db) // _QUARTER_HOUR).label("quarter")
    query = select(quarter, run.state, func.count()).group_by("quarter", run.state)
    in_range = (run.dag_id == dag_id, run.sort_date >= start, run.sort_date < end)
    for number, state, count in db.execute(query.where(*in_range)):
        yield datetime.fromtimestamp(int(number) * _QUARTER_HOUR, UTC), state, count


def _seconds_since_1970(db: Db) -> Any:
    if db.dialect.name in ("mysql", "mariadb"):
        start = literal_column("SECOND, '1970-01-01'", BigInteger)
        return func.timestampdiff(start, run.sort_date, type_=BigInteger)
    return cast(extract("epoch", run.sort_date), BigInteger)


def count_dated(db: Db, dag_id: str, dates: Sequence[datetime]) -> int:
    """Count the runs that have one of these logical dates, which are in order."""
    if not dates:
        return 0
    in_range = run.execution_date.between(dates[0], dates[-1])
    found = db.scalars(select(run.execution_date).where(run.dag_id == dag_id, in_range))
    return len(set(dates).intersection(found))
