"""Tells the scheduler what others changed, in the transaction that changes it.

Notes are deleted once read. Following rising ids would skip those that commit out of order.
"""

from collections.abc import Iterable
from typing import NamedTuple

from sqlalchemy import bindparam, delete, func, insert, select

from airflow_lite.core.progress import Instance
from airflow_lite.store.columns import columns_of
from airflow_lite.store.database import Db
from airflow_lite.store.prepared import Prepared
from airflow_lite.store.tables import dag_run, pending_change, task_instance

_note = pending_change.c
_INSERT = Prepared(insert(pending_change).inline())
_READ = Prepared(
    select(_note.id, _note.dag_id, _note.dag_run_id, *columns_of(task_instance, Instance))
    .outerjoin_from(pending_change, dag_run, dag_run.c.id == _note.dag_run_id)
    .outerjoin(task_instance, task_instance.c.id == _note.task_instance_id)
    .where(func.coalesce(dag_run.c.job_id, 0) == bindparam("owner"))
    .order_by(_note.id)
    .limit(2000)
)
_DELETE = Prepared(delete(pending_change).where(_note.id == bindparam("note")))


class Change(NamedTuple):
    """Of a DAG, of a whole run if that is named, or of one instance, as it is now."""

    dag_id: str
    dag_run_id: int | None
    instance: Instance | None


def note(db: Db, dag_id: str, dag_run_id: int | None = None) -> None:
    note_all(db, [(dag_id, dag_run_id, None)])


def note_all(db: Db, changed: Iterable[tuple[str, int | None, int | None]]) -> None:
    """Note DAG ids, each with the row ids of a run and of an instance, or None."""
    names = ("dag_id", "dag_run_id", "task_instance_id")
    _INSERT.write(db, [dict(zip(names, change, strict=True)) for change in changed])


def take(db: Db, owner: int | None) -> list[Change]:
    """Remove and return the notes for a job's own runs or, with None, all the others."""
    rows = _READ.rows(db, owner=owner or 0)
    _DELETE.write(db, [{"note": row[0]} for row in rows])
    return [Change(row[1], row[2], Instance(*row[3:]) if row[3] else None) for row in rows]
