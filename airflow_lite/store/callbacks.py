"""Callbacks that are due. Each is stored with its cause and deleted when it has run."""

from collections.abc import Collection

from sqlalchemy import delete, insert, or_, select, update

from airflow_lite.core.launch import Callback
from airflow_lite.core.states import RunState
from airflow_lite.store.database import Db
from airflow_lite.store.prepared import Prepared
from airflow_lite.store.tables import job, pending_callback

due = pending_callback.c
_LIVE_JOBS = select(job.c.id).where(job.c.state == RunState.RUNNING)
_IS_UNATTENDED = or_(due.job_id.is_(None), due.job_id.not_in(_LIVE_JOBS))
_UNATTENDED = Prepared(select(due.token, due.callback).where(_IS_UNATTENDED).limit(100))


def add(db: Db, token: str, callback: Callback, owner: int | None = None) -> None:
    db.execute(insert(pending_callback), {"token": token, "job_id": owner, "callback": callback})


def any_unattended(db: Db) -> bool:
    return bool(_UNATTENDED.rows(db))


def take(db: Db, owner: int) -> dict[str, Callback]:
    """Take those that have no live supervisor. Call it while planning, so that only one does."""
    taken = {row.token: row.callback for row in _UNATTENDED.rows(db)}
    db.execute(update(pending_callback).where(due.token.in_(taken)).values(job_id=owner))
    return taken


def remove(db: Db, tokens: Collection[str]) -> None:
    if tokens:
        db.execute(delete(pending_callback).where(due.token.in_(tokens)))
