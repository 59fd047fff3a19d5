"""Transitions that overrule a task instance, whatever it is doing.

An instance with a process keeps its token. Its supervisor sees that it is no longer `running`,
ends the process, and only then gives the token up.
"""

from collections.abc import Callable, Iterable, Mapping
from datetime import datetime
from typing import Any

from sqlalchemy import bindparam, select, update

from airflow_lite.core.states import FINISHED, TaskState
from airflow_lite.store import instances
from airflow_lite.store.columns import columns_of, in_batches
from airflow_lite.store.database import Db, Row
from airflow_lite.store.instances import TryRecord, ti
from airflow_lite.store.tables import task_instance

_ROWS = select(
    *columns_of(task_instance, TryRecord), ti.id, ti.task_id, ti.token, ti.resumptions
).with_for_update()
_SET = update(task_instance).where(ti.id == bindparam("row"))
_NO_TRY_UNDER_WAY = {"resumptions": 0, "resume_at": None, "deferral": None, "is_forced": False}


def clear(db: Db, row_ids: Iterable[int], retries: Mapping[str, int], now: datetime) -> None:
    """Forget the states, and give each task (by id) a fresh allowance of retries."""

    def values(row: Row) -> dict[str, Any]:
        return {
            "state": TaskState.RESTARTING if _has_process(row) else None,
            "max_tries": row.try_number + retries.get(row.task_id, 0),
            "first_start_date": None,
            "output_length": None,
            "skips": None,
        }

    _overrule(db, row_ids, values, TaskState.FAILED, now)


def mark(db: Db, row_ids: Iterable[int], state: TaskState, now: datetime) -> None:
    def values(row: Row) -> dict[str, Any]:
        is_dated = row.start_date and row.state is not None
        start = row.start_date if is_dated else now
        end = row.end_date if is_dated and row.state in FINISHED and row.end_date else now
        duration = (end - start).total_seconds()
        return {"state": state, "start_date": start, "end_date": end, "duration": duration}

    _overrule(db, row_ids, values, state, now)


def force(db: Db, row_id: int, retries: int, now: datetime) -> None:
    """Schedule an instance that has no process, without asking its dependencies."""

    def values(row: Row) -> dict[str, Any]:
        max_tries = row.try_number + retries
        return {"state": TaskState.SCHEDULED, "max_tries": max_tries, "is_forced": True}

    _overrule(db, [row_id], values, TaskState.FAILED, now)


def is_launched(db: Db, row_id: int) -> bool:
    return db.scalar(select(ti.token).where(ti.id == row_id)) is not None


def _has_process(row: Row) -> bool:
    return row.token is not None and row.state is not TaskState.QUEUED


def _overrule(
    db: Db,
    row_ids: Iterable[int],
    values: Callable[[Row], dict[str, Any]],
    suspended_try_ends_as: TaskState,
    now: datetime,
) -> None:
    for batch in in_batches(row_ids):
        rows = db.execute(_ROWS.where(ti.id.in_(batch)).order_by(ti.id)).all()
        ending = {"state": suspended_try_ends_as, "end_date": now}
        instances.keep_tries(
            db,
            [
                (row.id, TryRecord(*row[: len(TryRecord._fields)])._replace(**ending))  # type: ignore[arg-type]
                for row in rows
                if row.resumptions and not _has_process(row)
            ],
        )
        updates = [
            {"row": row.id, "token": row.token if _has_process(row) else None}
            | _NO_TRY_UNDER_WAY
            | values(row)
            for row in rows
        ]
        if updates:
            db.execute(_SET, updates)
