"""Users, with their password hashes, and custom roles."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from functools import partial

from airflow_lite.core.limits import LONGEST_NAME
from airflow_lite.store import accounts
from airflow_lite.store.accounts import Account, Permission
from airflow_lite.store.database import Db, Store
from airflow_lite.store.importing.configured import Copier
from airflow_lite.store.importing.report import Report
from airflow_lite.store.importing.source import Old, Source
from airflow_lite.store.names import check_name

_NO_PASSWORD = "!"
_CHECKABLE = re.compile(r"(pbkdf2:\w+:\d+|scrypt:\d+:\d+:\d+)\$.+\$.+|\$2[aby]\$\d\d\$.{53}")
_ACTIONS_OF_1_10 = {"can_dag_read": "can_read", "can_dag_edit": "can_edit"}

Login = tuple[Account, str]
"""With its password hash."""


def copy_users(source: Source, store: Store, copier: Copier, report: Report) -> None:
    with store.planning() as db:
        for account, old_hash in _logins(source):
            is_checkable = _CHECKABLE.fullmatch(old_hash)
            if not is_checkable:
                what = "users without a usable password (set one with `users reset-password`)"
                report.remark(what, account.username)
            elif old_hash.startswith(accounts.BCRYPT_PREFIX):
                what = f"users of 1.10's password_auth ({accounts.BCRYPT_ADVICE})"
                report.remark(what, account.username)
            login = (account, old_hash if is_checkable else _NO_PASSWORD)
            here = _stored(db, account.username)
            copier.copy("users", account.username, partial(tuple, login), here, partial(_put, db))


def copy_roles(
    source: Source,
    store: Store,
    copier: Copier,
    built_in: Collection[str],
    is_known: Callable[[Permission], bool],
) -> None:
    """A role keeps those of its permissions that mean something here."""
    granted = _permissions(source)
    with store.planning() as db:
        here = accounts.custom_roles(db)
        for row in source.all_rows("ab_role"):
            if (name := row["name"]) not in built_in:
                read = partial(sorted, set(filter(is_known, granted[row["id"]])))
                copier.copy(
                    "roles", name, read, here.get(name), partial(accounts.put_role, db, name)
                )


def _logins(source: Source) -> Iterator[Login]:
    names, roles = _names(source, "ab_role"), defaultdict(set)
    for row in source.all_rows("ab_user_role"):
        if row["role_id"] in names:
            roles[row["user_id"]].add(names[row["role_id"]])
    for row in source.all_rows("ab_user"):
        yield _login(row, roles[row["id"]], is_active=bool(row["active"]))
    # Those of 1.10's pages without roles. In a later database, a DAG has made that table.
    for row in source.all_rows("users") if source.major == 1 else ():
        yield _login(row, ["Admin" if row.get("superuser") else "User"], is_active=True)


def _login(row: Old, roles: Collection[str], *, is_active: bool) -> Login:
    texts = {
        name: (row.get(name) or "")[:LONGEST_NAME] for name in ("first_name", "last_name", "email")
    }
    account = Account(row["username"] or "", roles=tuple(sorted(roles)), is_active=is_active)
    return account._replace(**texts), row.get("password") or ""  # type: ignore[arg-type]


def _stored(db: Db, username: str) -> Login | None:
    found = accounts.find(db, username)
    stored_hash = accounts.password_hash(db, username) or ""
    return (found._replace(id=0, last_login=None), stored_hash) if found else None


def _put(db: Db, login: Login) -> None:
    check_name(login[0].username, "user")
    if present := accounts.find(db, login[0].username):
        accounts.remove(db, present)
    accounts.add(db, *login)


def _permissions(source: Source) -> dict[int, list[Permission]]:
    actions, resources = _names(source, "ab_permission"), _names(source, "ab_view_menu")
    pairs = {
        row["id"]: _modern(actions.get(row["permission_id"]), resources.get(row["view_menu_id"]))
        for row in source.all_rows("ab_permission_view")
    }
    granted = defaultdict(list)
    for row in source.all_rows("ab_permission_view_role"):
        if row["permission_view_id"] in pairs:
            granted[row["role_id"]].append(pairs[row["permission_view_id"]])
    return granted


def _modern(action: str | None, resource: str | None) -> Permission:
    if action in _ACTIONS_OF_1_10:
        return _ACTIONS_OF_1_10[action], "DAGs" if resource == "all_dags" else f"DAG:{resource}"
    return action or "", resource or ""


def _names(source: Source, table: str) -> dict[int, str]:
    return {row["id"]: row["name"] for row in source.all_rows(table)}
