"""What each role allows, under Airflow's names. Whatever is not granted is refused."""

from collections.abc import Iterable
from functools import cached_property
from itertools import product

from airflow_lite.core.errors import UserError
from airflow_lite.store import accounts
from airflow_lite.store.accounts import Account, Permission
from airflow_lite.store.database import Db
from airflow_lite.store.reports import dags
from airflow_lite.store.reports.paging import Visible

READ, CREATE, EDIT, DELETE = ACTIONS = ("can_read", "can_create", "can_edit", "can_delete")
DAGS, CONNECTIONS, VARIABLES, POOLS, CONFIGURATION, PLUGINS, AUDIT_LOG, USERS = RESOURCES = (
    "DAGs",
    "Connections",
    "Variables",
    "Pools",
    "Configurations",
    "Plugins",
    "Audit Logs",
    "Users",
)
ONE_DAG = "DAG:"
"""With a DAG's id after it, the resource that is only that DAG."""


def _all_of(*resources: str) -> frozenset[Permission]:
    return frozenset((action, resource) for action in ACTIONS for resource in resources)


ADMIN = "Admin"
_VIEWER = frozenset({(READ, DAGS), (READ, POOLS), (READ, PLUGINS)})
_USER = _VIEWER | _all_of(DAGS) | {(EDIT, PLUGINS)}
BUILT_IN_ROLES: dict[str, frozenset[Permission]] = {
    ADMIN: _all_of(*RESOURCES),
    "Op": _USER | _all_of(CONNECTIONS, VARIABLES, POOLS, PLUGINS) | {(READ, CONFIGURATION)},
    "User": _USER,
    "Viewer": _VIEWER,
    "Public": frozenset(),
}


class Refused(UserError):
    """The user is known, and may not do this."""


def is_permission(pair: Permission) -> bool:
    return pair[0] in ACTIONS and (pair[1] in RESOURCES or pair[1].startswith(ONE_DAG))


def all_roles(db: Db) -> dict[str, frozenset[Permission]]:
    custom = {name: frozenset(granted) for name, granted in accounts.custom_roles(db).items()}
    return BUILT_IN_ROLES | {name: custom[name] for name in custom if name not in BUILT_IN_ROLES}


class Access:
    """One user's rights, for the length of one request."""

    def __init__(self, db: Db, account: Account) -> None:
        self._db, self.account = db, account
        self._dags: dict[str, Visible] = {}

    @cached_property
    def _granted(self) -> set[Permission]:
        roles = all_roles(self._db)
        return {permission for name in self.account.roles for permission in roles.get(name, ())}

    def may(self, action: str, resource: str) -> bool:
        return (action, resource) in self._granted

    def require(self, action: str, resource: str) -> None:
        if not self.may(action, resource):
            raise self._refusal(action, resource)

    def dags(self, action: str = READ) -> Visible:
        """Return the DAGs on which the action is allowed, or None for all of them."""
        if action not in self._dags:
            self._dags[action] = None if self.may(action, DAGS) else self._granted_dags(action)
        return self._dags[action]

    def may_dag(self, action: str, dag_id: str) -> bool:
        allowed = self.dags(action)
        return allowed is None or dag_id in allowed

    def require_dags(self, action: str, dag_ids: Iterable[str]) -> None:
        """Whatever is done to a DAG also shows it, so it must be readable too."""
        for needed, dag_id in product((READ, action), sorted(dag_ids)):
            if not self.may_dag(needed, dag_id):
                raise self._refusal(needed, f"the DAG {dag_id!r}")

    def may_read_file(self, fileloc: str) -> bool:
        """A file's code and errors show all its DAGs, so each of them must be readable."""
        if self.dags() is None:
            return True
        defined = dags.in_file(self._db, fileloc)
        return bool(defined) and all(self.may_dag(READ, dag_id) for dag_id in defined)

    def _granted_dags(self, action: str) -> set[str]:
        rules = dags.access_rules(self._db)
        granted = {
            dag_id
            for dag_id, _, by_role in rules
            if self.may(action, ONE_DAG + dag_id)
            or any(action in (by_role or {}).get(role, ()) for role in self.account.roles)
        }
        return granted | {dag_id for dag_id, parent_id, _ in rules if parent_id in granted}

    def _refusal(self, action: str, what: str) -> Refused:
        roles = ", ".join(self.account.roles) or "none"
        return Refused(f"This needs {action} on {what}, which your roles ({roles}) do not give.")
