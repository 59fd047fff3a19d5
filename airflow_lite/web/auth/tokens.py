"""Makes, checks and revokes API tokens. A token has the rights that its user has at the time."""

import hashlib
import secrets
from datetime import timedelta

from airflow_lite.core.errors import Conflict, NotFound, suggestion
from airflow_lite.store import accounts, api_tokens, audit
from airflow_lite.store.accounts import Account
from airflow_lite.store.api_tokens import TokenRecord
from airflow_lite.store.database import Db, Store
from airflow_lite.store.names import check_name

MOST_DAYS = 36_500
_PREFIX = "afl_"  # So that a secret scanner can know one.


def create(
    store: Store, username: str, name: str, days: int | None, *, by: str
) -> tuple[TokenRecord, str]:
    """Return the record and the token itself, which cannot be had again."""
    check_name(name, "token")
    secret, now = _PREFIX + secrets.token_urlsafe(32), store.clock()
    record = TokenRecord(username, name, now, now + timedelta(days=days) if days else None)
    with store.planning() as db:
        if name in _names(db, username):
            raise Conflict(f"The user {username!r} already has a token {name!r}. Revoke it first.")
        api_tokens.add(db, accounts.get(db, username), record, digest(secret))
        audit.record(db, "token.create", by, now, user=username, name=name)
    return record, secret


def revoke(store: Store, username: str, name: str, *, by: str) -> None:
    with store.writing() as db:
        if not api_tokens.remove(db, accounts.get(db, username), name):
            nearest = suggestion(name, _names(db, username))
            raise NotFound(f"The user {username!r} has no token {name!r}.{nearest}")
        audit.record(db, "token.revoke", by, store.clock(), user=username, name=name)


def owner_of(store: Store, db: Db, secret: str) -> Account | None:
    return api_tokens.owner_of(db, digest(secret), store.clock())


def digest(secret: str) -> str:
    """A random secret of this length needs no salt and no slow hash."""
    return hashlib.sha256(secret.encode()).hexdigest()


def _names(db: Db, username: str) -> list[str]:
    return [record.name for record in api_tokens.all_tokens(db, username)]
