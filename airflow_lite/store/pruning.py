"""Finds and deletes old rows, a batch at a time."""

from collections.abc import Callable, Collection, Iterator, Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Table, Text, and_, cast, delete, func, select, true, tuple_

from airflow_lite.core.states import ACTIVE_RUN, RunState
from airflow_lite.store import tables
from airflow_lite.store.database import Db
from airflow_lite.store.instances import ti
from airflow_lite.store.runs import run

Condition = ColumnElement[bool]
Archive = Callable[[str, Sequence[str], Sequence[Sequence[str | None]]], None]
"""Is given a table's name, its column names, and the rows that are about to go."""

_HAS_ENDED = run.state.not_in(sorted(ACTIVE_RUN))
_LAUNCHED_RUNS = select(ti.dag_run_id).where(ti.token.is_not(None))


def _old_xcoms(before: datetime) -> Condition:
    xcom = tables.xcom.c
    return (xcom.timestamp < before) & xcom.dag_run_id.in_(select(run.id).where(_HAS_ENDED))


def _old_events(before: datetime) -> Condition:
    event, delivery = tables.dataset_event.c, tables.dataset_delivery.c
    is_needed = delivery.dag_run_id.is_(None) | delivery.dag_run_id.in_(
        select(run.id).where(~_HAS_ENDED)
    )
    return (event.timestamp < before) & event.id.not_in(select(delivery.event_id).where(is_needed))


def _old_versions(before: datetime) -> Condition:
    version = tables.dag_version.c
    uses = (
        select(user).where(user.c.dag_id == version.dag_id, user.c.dag_hash == version.dag_hash)
        for user in (tables.dag, tables.dag_run)
    )
    return and_(version.created_at < before, *(~each.exists() for each in uses))


_OLD_ROWS: dict[str, Callable[[datetime], Condition]] = {
    "xcom": _old_xcoms,
    "log": lambda before: tables.log.c.dttm < before,
    "job": lambda before: (
        (tables.job.c.latest_heartbeat < before) & (tables.job.c.state != RunState.RUNNING)
    ),
    "sla_miss": lambda before: tables.sla_miss.c.timestamp < before,
    "dataset_event": _old_events,
    "dag_version": _old_versions,
    "dag_code": lambda _: tables.dag_code.c.source_hash.not_in(
        select(tables.dag_version.c.source_hash)
    ),
}
TABLES = tuple(_OLD_ROWS)
"""Those that are pruned apart from the runs, in the order in which to do it."""


def count_old_rows(db: Db, name: str, before: datetime) -> int:
    table = tables.metadata.tables[name]
    return db.scalar(select(func.count()).select_from(table).where(_OLD_ROWS[name](before))) or 0


def delete_old_rows(db: Db, name: str, before: datetime, most: int, archive: Archive | None) -> int:
    table = tables.metadata.tables[name]
    key = list(table.primary_key)
    batch = db.execute(select(*key).where(_OLD_ROWS[name](before)).limit(most)).all()
    if batch:
        in_batch = tuple_(*key).in_([tuple(row) for row in batch])
        if archive:
            _archive(db, table, in_batch, archive)
        db.execute(delete(table).where(in_batch))
    return len(batch)


def old_runs(
    dag_id: str, before: datetime, up_to: datetime | None, keep: Collection[int]
) -> Condition:
    """Those that ended before a moment, with a date up to `up_to`, and have no process left."""
    is_old = _HAS_ENDED & (run.end_date < before) & run.id.not_in(_LAUNCHED_RUNS)
    is_passed = run.execution_date.is_(None) | (run.execution_date <= up_to) if up_to else true()
    return (run.dag_id == dag_id) & is_old & is_passed & run.id.not_in(keep)


def count_runs(db: Db, which: Condition) -> int:
    return db.scalar(select(func.count()).select_from(tables.dag_run).where(which)) or 0


def delete_runs(
    db: Db, which: Condition, most: int, archive: Archive | None
) -> tuple[int, set[str]]:
    """Delete runs with all that is part of them. Return how many, and their tries' log files."""
    ids = list(db.scalars(select(run.id).where(which).limit(most)))
    parts = dict(_parts_of_runs(ids))
    log_paths = {
        path
        for table in (tables.task_instance, tables.task_try)
        for path in db.scalars(select(table.c.log_path).where(parts[table]))
        if path
    }
    if archive:
        for table, condition in parts.items():
            _archive(db, table, condition, archive)
    db.execute(delete(tables.dag_run).where(run.id.in_(ids)))
    return len(ids), log_paths


def _parts_of_runs(ids: list[int]) -> Iterator[tuple[Table, Condition]]:
    in_runs = ti.dag_run_id.in_(ids)
    yield tables.dag_run, run.id.in_(ids)
    yield tables.task_instance, in_runs
    yield tables.task_try, tables.task_try.c.task_instance_id.in_(select(ti.id).where(in_runs))
    yield tables.xcom, tables.xcom.c.dag_run_id.in_(ids)


def _archive(db: Db, table: Table, which: Condition, archive: Archive) -> None:
    as_text: list[Any] = [cast(column, Text) for column in table.c]
    if rows := db.execute(select(*as_text).where(which)).all():
        archive(table.name, table.c.keys(), rows)
