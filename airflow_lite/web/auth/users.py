"""Makes and changes users and roles, for the pages and the command line alike."""

import secrets
from collections.abc import Collection, Iterable

from werkzeug.security import generate_password_hash

from airflow_lite.core.errors import Conflict, NotFound, UserError, suggestion
from airflow_lite.core.limits import LONGEST_NAME
from airflow_lite.store import accounts, audit
from airflow_lite.store.accounts import Account, Permission
from airflow_lite.store.database import Db, Store
from airflow_lite.store.names import check_name
from airflow_lite.web.auth.permissions import (
    ACTIONS,
    ADMIN,
    BUILT_IN_ROLES,
    ONE_DAG,
    RESOURCES,
    all_roles,
)

FIRST_ADMIN = "admin"
_PLAIN_CHARACTERS = "abcdefghjkmnpqrstuvwxyzABCDEFGHJKLMNPQRSTUVWXYZ23456789"


def random_password() -> str:
    return "".join(secrets.choice(_PLAIN_CHARACTERS) for _ in range(16))


def create(store: Store, new: Account, password: str, *, by: str) -> None:
    check_name(new.username, "user")
    password_hash = _hash(password)
    with store.planning() as db:
        _check(db, new)
        if accounts.find(db, new.username):
            raise Conflict(f"There is already a user {new.username!r}.")
        accounts.add(db, new, password_hash)
        audit.record(db, "user.create", by, store.clock(), name=new.username, roles=new.roles)


def create_first_admin(store: Store) -> str | None:
    """If there is no user at all, make an admin and return its password."""
    with store.planning() as db:
        if accounts.all_accounts(db):
            return None
        password = random_password()
        accounts.add(db, Account(FIRST_ADMIN, roles=(ADMIN,)), _hash(password))
        audit.record(db, "user.create", "webserver", store.clock(), name=FIRST_ADMIN)
    return password


def change(store: Store, changed: Account, *, by: str) -> None:
    with store.planning() as db:
        _check(db, changed)
        accounts.change(db, changed)
        audit.record(db, "user.edit", by, store.clock(), name=changed.username, roles=changed.roles)


def put_all(store: Store, listed: Iterable[Account], *, by: str) -> list[str]:
    """Make or update them all, or none. Return the new ones, whose password no one knows."""
    made, unknown_password = [], _hash(random_password())
    with store.planning() as db:
        for user in listed:
            check_name(user.username, "user")
            _check(db, user)
            if known := accounts.find(db, user.username):
                accounts.change(db, user._replace(id=known.id, is_active=known.is_active))
            else:
                accounts.add(db, user, unknown_password)
                made.append(user.username)
            audit.record(db, "user.import", by, store.clock(), name=user.username, roles=user.roles)
    return made


def set_password(store: Store, username: str, password: str, *, by: str) -> None:
    password_hash = _hash(password)
    with store.writing() as db:
        accounts.set_password(db, accounts.get(db, username), password_hash)
        audit.record(db, "user.password", by, store.clock(), name=username)


def delete(store: Store, username: str, *, by: str) -> None:
    with store.writing() as db:
        accounts.remove(db, accounts.get(db, username))
        audit.record(db, "user.delete", by, store.clock(), name=username)


def create_role(store: Store, name: str, *, by: str) -> bool:
    """Return False if it existed already."""
    check_name(name, "role")
    with store.planning() as db:
        if name in all_roles(db):
            return False
        accounts.put_role(db, name, ())
        audit.record(db, "role.create", by, store.clock(), name=name)
    return True


def change_role(
    store: Store,
    name: str,
    *,
    grant: Collection[Permission] = (),
    revoke: Collection[Permission] = (),
    by: str,
) -> None:
    for action, resource in (*grant, *revoke):
        _require_among(action, ACTIONS, "action")
        if not resource.startswith(ONE_DAG):
            _require_among(resource, (*RESOURCES, f"{ONE_DAG}<dag_id>"), "resource")
    with store.planning() as db:
        granted = _custom_role(db, name).union(grant).difference(revoke)
        accounts.put_role(db, name, granted)
        audit.record(db, "role.edit", by, store.clock(), name=name, permissions=sorted(granted))


def delete_role(store: Store, name: str, *, by: str) -> None:
    with store.planning() as db:
        _custom_role(db, name)
        accounts.remove_role(db, name)
        for user in accounts.all_accounts(db):
            if name in user.roles:
                accounts.change(db, user._replace(roles=tuple(r for r in user.roles if r != name)))
        audit.record(db, "role.delete", by, store.clock(), name=name)


def _custom_role(db: Db, name: str) -> frozenset[Permission]:
    if name in BUILT_IN_ROLES:
        raise UserError(f"The role {name} is built in. Make your own with `roles create`.")
    roles = all_roles(db)
    _require_among(name, roles, "role")
    return roles[name]


def _check(db: Db, user: Account) -> None:
    for role in user.roles:
        _require_among(role, all_roles(db), "role")
    for text in (user.first_name, user.last_name, user.email):
        if len(text) > LONGEST_NAME or not text.isprintable():
            raise UserError(
                f"A name or an email address may have {LONGEST_NAME} printable characters."
            )


def _require_among(name: str, known: Iterable[str], kind: str) -> None:
    if name not in known:
        raise NotFound(
            f"There is no {kind} {name!r}.{suggestion(name, known)} Choose from {', '.join(known)}."
        )


def _hash(password: str) -> str:
    if not password:
        raise UserError("A password cannot be empty.")
    return generate_password_hash(password)
