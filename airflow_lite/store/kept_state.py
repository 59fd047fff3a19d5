"""The state that tasks keep for themselves and for assets."""

import hashlib
from collections.abc import Iterable
from datetime import datetime, timedelta

from sqlalchemy import delete, insert, or_, select

from airflow_lite.core.codec import to_json
from airflow_lite.core.errors import UserError
from airflow_lite.core.limits import LONGEST_NAME
from airflow_lite.core.records import InstanceKey
from airflow_lite.core.requests import ChangeState, GetState
from airflow_lite.store import runs
from airflow_lite.store.columns import in_batches
from airflow_lite.store.database import Db
from airflow_lite.store.tables import kept_state

state = kept_state.c
_IS_FOR_GOOD = state.expires_at.is_(None)


def find(db: Db, wanted: GetState, now: datetime) -> str | None:
    query = select(state.value).filter_by(owner=_digest(wanted.owner), key=wanted.key)
    value: str | None = db.scalar(query.where(or_(_IS_FOR_GOOD, state.expires_at > now)))
    return value


def change(db: Db, wanted: ChangeState, now: datetime) -> None:
    if wanted.key is not None and not 0 < len(wanted.key) <= LONGEST_NAME:
        raise UserError(f"A state's key has 1 to {LONGEST_NAME} characters: {wanted.key!r}.")
    owner = wanted.owner
    old = delete(kept_state).where(state.owner == _digest(owner))
    if wanted.key is not None:
        old = old.where(or_(state.key == wanted.key, state.expires_at <= now))
    db.execute(old)
    if wanted.value is not None:
        run = (
            None if isinstance(owner, str) else runs.existing(db, owner.dag_id, owner.run_id, None)
        )
        row = {"owner": _digest(owner), "key": wanted.key, "value": wanted.value}
        expiry = None if wanted.seconds is None else now + timedelta(seconds=wanted.seconds)
        db.execute(insert(kept_state), row | {"dag_run_id": run and run.id, "expires_at": expiry})


def forget(db: Db, owners: Iterable[InstanceKey]) -> None:
    for digests in in_batches(map(_digest, owners)):
        db.execute(delete(kept_state).where(state.owner.in_(digests)))


def _digest(owner: InstanceKey | str) -> str:
    """A URI and a key together are longer than MySQL can index."""
    return hashlib.blake2b(to_json(owner), digest_size=16).hexdigest()
