"""Users, custom roles, sessions and failed sign-ins."""

from collections import Counter
from collections.abc import Iterable
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import bindparam, delete, insert, select, update

from airflow_lite.core.errors import NotFound, suggestion
from airflow_lite.store.columns import columns_of
from airflow_lite.store.database import Db
from airflow_lite.store.tables import account, custom_role, login_failure, login_session

Permission = tuple[str, str]
"""An action and a resource."""
BCRYPT_PREFIX = "$2"
BCRYPT_ADVICE = "It needs `pip install 'airflow-lite[bcrypt]'`, or `users reset-password`."


class Account(NamedTuple):
    username: str
    first_name: str = ""
    last_name: str = ""
    email: str = ""
    roles: tuple[str, ...] = ()
    is_active: bool = True
    last_login: datetime | None = None
    id: int = 0


_EDITABLE = ("first_name", "last_name", "email", "roles", "is_active")
_ACCOUNTS = select(*columns_of(account, Account)).order_by(account.c.username)
_OF_SESSION = _ACCOUNTS.join_from(account, login_session).where(
    login_session.c.token_hash == bindparam("token"),
    login_session.c.expires_at > bindparam("now"),
    account.c.is_active,
)


def all_accounts(db: Db) -> list[Account]:
    return [Account(*row) for row in db.execute(_ACCOUNTS)]


def find(db: Db, username: str) -> Account | None:
    row = db.execute(_ACCOUNTS.where(account.c.username == username)).first()
    return Account(*row) if row else None


def get(db: Db, username: str) -> Account:
    if found := find(db, username):
        return found
    nearest = suggestion(username, db.scalars(select(account.c.username)))
    raise NotFound(f"There is no user {username!r}.{nearest}")


def add(db: Db, new: Account, password_hash: str) -> None:
    row = {"username": new.username, "password_hash": password_hash, **_editable(new)}
    db.execute(insert(account), row)


def change(db: Db, changed: Account) -> None:
    db.execute(update(account).where(account.c.id == changed.id).values(_editable(changed)))
    if not changed.is_active:
        _end_sessions(db, changed)


def remove(db: Db, user: Account) -> None:
    db.execute(delete(account).where(account.c.id == user.id))


def password_hash(db: Db, username: str) -> str | None:
    query = select(account.c.password_hash).where(account.c.username == username)
    return db.execute(query).scalar()


def set_password(db: Db, user: Account, new_hash: str) -> None:
    """Change a password, which ends every session of its user."""
    db.execute(update(account).where(account.c.id == user.id).values(password_hash=new_hash))
    _end_sessions(db, user)


def custom_roles(db: Db) -> dict[str, list[Permission]]:
    query = select(custom_role).order_by(custom_role.c.name)
    return {row.name: row.permissions for row in db.execute(query)}


def put_role(db: Db, name: str, permissions: Iterable[Permission]) -> None:
    remove_role(db, name)
    db.execute(insert(custom_role), {"name": name, "permissions": sorted(permissions)})


def remove_role(db: Db, name: str) -> None:
    db.execute(delete(custom_role).where(custom_role.c.name == name))


def begin_session(db: Db, user: Account, token_hash: str, now: datetime, until: datetime) -> None:
    db.execute(delete(login_session).where(login_session.c.expires_at <= now))
    row = {"token_hash": token_hash, "account_id": user.id, "expires_at": until}
    db.execute(insert(login_session), row)
    db.execute(update(account).where(account.c.id == user.id).values(last_login=now))


def of_session(db: Db, token_hash: str, now: datetime) -> Account | None:
    row = db.execute(_OF_SESSION, {"token": token_hash, "now": now}).first()
    return Account(*row) if row else None


def end_session(db: Db, token_hash: str) -> None:
    db.execute(delete(login_session).where(login_session.c.token_hash == token_hash))


def failures_from(db: Db, address: str, since: datetime) -> Counter[str]:
    """Count the failed sign-ins from an address, by the name that was tried."""
    failure = login_failure.c
    query = select(failure.username).where(failure.address == address, failure.failed_at > since)
    return Counter(db.scalars(query))


def record_failure(
    db: Db, address: str, username: str, now: datetime, *, forget_before: datetime
) -> None:
    db.execute(delete(login_failure).where(login_failure.c.failed_at < forget_before))
    db.execute(insert(login_failure), {"address": address, "username": username, "failed_at": now})


def _editable(user: Account) -> dict[str, Any]:
    return {name: getattr(user, name) for name in _EDITABLE} | {"roles": sorted(set(user.roles))}


def _end_sessions(db: Db, user: Account) -> None:
    db.execute(delete(login_session).where(login_session.c.account_id == user.id))
