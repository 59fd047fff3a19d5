"""Task instances that wait for a trigger. Its arguments may hold secrets, so they are encrypted."""

from collections.abc import Collection
from typing import NamedTuple

import msgspec
from sqlalchemy import select, update

from airflow_lite.core.codec import to_json
from airflow_lite.core.launch import Deferral
from airflow_lite.core.records import InstanceRecord
from airflow_lite.core.states import TaskState
from airflow_lite.store import changes, instances
from airflow_lite.store.cipher import Cipher
from airflow_lite.store.columns import in_batches
from airflow_lite.store.database import Db
from airflow_lite.store.instances import ti
from airflow_lite.store.prepared import Prepared
from airflow_lite.store.tables import task_instance

_IS_DEFERRED = ti.state == TaskState.DEFERRED
_ANY = Prepared(select(ti.id).where(_IS_DEFERRED).limit(1))


class Wait(NamedTuple):
    """Names one deferral among all that an instance ever has."""

    id: int
    try_number: int
    resumptions: int


class Waiting(NamedTuple):
    wait: Wait
    instance: InstanceRecord
    sealed: str
    log_path: str | None


def seal(deferral: Deferral, cipher: Cipher) -> str:
    return cipher.seal(to_json(deferral).decode())


def unseal(sealed: str, cipher: Cipher) -> Deferral:
    return msgspec.json.decode(cipher.open(sealed, "A deferred task's trigger"), type=Deferral)


def waits(db: Db) -> set[Wait]:
    query = select(ti.id, ti.try_number, ti.resumptions).where(_IS_DEFERRED)
    return {Wait(*row) for row in db.execute(query)}


def any_waiting(db: Db) -> bool:
    return bool(_ANY.rows(db))


def details(db: Db, wanted: Collection[Wait]) -> list[Waiting]:
    query = select(*instances.COLUMNS, ti.resumptions, ti.deferral, ti.log_path).where(_IS_DEFERRED)
    found = []
    for ids in in_batches(wait.id for wait in wanted):
        for *values, resumptions, sealed, log_path in db.execute(query.where(ti.id.in_(ids))):
            instance = InstanceRecord(
                **dict(zip(InstanceRecord.__struct_fields__, values, strict=False))
            )
            wait = Wait(instance.id, instance.try_number, resumptions)
            found.append(Waiting(wait, instance, sealed or "", log_path))
    return found


def overruled(db: Db, ended: Collection[Wait]) -> set[Wait]:
    """Return those whose try is over, as after a clear or a mark, and was not just resumed."""
    query = select(ti.id, ti.try_number).where(ti.resumptions > 0)
    batches = in_batches(wait.id for wait in ended)
    going_on = {tuple(row) for ids in batches for row in db.execute(query.where(ti.id.in_(ids)))}
    return {wait for wait in ended if (wait.id, wait.try_number) not in going_on}


def resume(db: Db, wait: Wait, fired: Deferral, cipher: Cipher) -> bool:
    """Schedule the instance with its trigger's event or error, unless it waits no longer."""
    is_it = (
        (ti.id == wait.id)
        & (ti.try_number == wait.try_number)
        & (ti.resumptions == wait.resumptions)
    )
    values = {"state": TaskState.SCHEDULED, "resume_at": None, "deferral": seal(fired, cipher)}
    if not db.execute(update(task_instance).where(is_it, _IS_DEFERRED).values(values)).rowcount:
        return False
    changes.note_all(db, db.execute(select(ti.dag_id, ti.dag_run_id, ti.id).where(is_it)))
    return True
