"""Task instances that wait for a trigger. Its arguments may hold secrets, so they are encrypted."""

from typing import NamedTuple

import msgspec
from sqlalchemy import select, update

from airflow_lite.core.codec import to_json
from airflow_lite.core.launch import Deferral
from airflow_lite.core.states import TaskState
from airflow_lite.store import changes
from airflow_lite.store.cipher import Cipher
from airflow_lite.store.database import Db
from airflow_lite.store.instances import ti
from airflow_lite.store.tables import task_instance

_IS_DEFERRED = ti.state == TaskState.DEFERRED


class Wait(NamedTuple):
    """Names one deferral among all that an instance ever has."""

    id: int
    try_number: int
    resumptions: int


def seal(deferral: Deferral, cipher: Cipher) -> str:
    return cipher.seal(to_json(deferral).decode())


def unseal(sealed: str, cipher: Cipher) -> Deferral:
    return msgspec.json.decode(cipher.open(sealed, "A deferred task's trigger"), type=Deferral)


def waits(db: Db) -> set[Wait]:
    query = select(ti.id, ti.try_number, ti.resumptions).where(_IS_DEFERRED)
    return {Wait(*row) for row in db.execute(query)}


def resume(db: Db, wait: Wait, fired: Deferral, cipher: Cipher) -> None:
    """Schedule the instance with its trigger's event or error, unless it waits no longer."""
    is_it = (
        (ti.id == wait.id)
        & (ti.try_number == wait.try_number)
        & (ti.resumptions == wait.resumptions)
    )
    values = {"state": TaskState.SCHEDULED, "resume_at": None, "deferral": seal(fired, cipher)}
    if db.execute(update(task_instance).where(is_it, _IS_DEFERRED).values(values)).rowcount:
        changes.note_all(db, db.execute(select(ti.dag_id, ti.dag_run_id, ti.id).where(is_it)))
