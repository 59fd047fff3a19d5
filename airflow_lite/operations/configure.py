"""Changes Variables, Connections and pools. Each call is all or nothing, and is audited."""

from collections.abc import Callable, Collection, Sequence
from typing import Literal

from airflow_lite.core.errors import Conflict, NotFound, suggestion
from airflow_lite.core.records import ConnectionRecord
from airflow_lite.store import audit, connections, pools, variables
from airflow_lite.store.database import Store
from airflow_lite.store.pools import PoolRecord
from airflow_lite.store.retry import retried
from airflow_lite.store.variables import VariableRecord

IfExists = Literal["overwrite", "skip", "fail"]
_MOST_NAMED = 10


@retried
def put_variables(
    store: Store, records: Sequence[VariableRecord], if_exists: IfExists, *, by: str
) -> list[str]:
    """Return the keys that were skipped."""
    with store.planning() as db:
        names = [record.key for record in records]
        skipped = _skipped("Variable", names, lambda: variables.keys(db), if_exists)
        for record in records:
            if record.key not in skipped:
                variables.put(db, record, store.cipher)
                audit.record(db, "variable.set", by, store.clock(), name=record.key)
    return sorted(skipped)


@retried
def delete_variable(store: Store, key: str, *, by: str) -> None:
    with store.writing() as db:
        if not variables.remove(db, key):
            raise missing("Variable", key, variables.keys(db))
        audit.record(db, "variable.delete", by, store.clock(), name=key)


@retried
def put_connections(
    store: Store, records: Sequence[ConnectionRecord], if_exists: IfExists, *, by: str
) -> list[str]:
    """Return the ids that were skipped."""
    with store.planning() as db:
        names = [record.conn_id for record in records]
        skipped = _skipped("Connection", names, lambda: connections.ids(db), if_exists)
        for record in records:
            if record.conn_id not in skipped:
                connections.put(db, record, store.cipher)
                audit.record(db, "connection.set", by, store.clock(), name=record.conn_id)
    return sorted(skipped)


@retried
def delete_connection(store: Store, conn_id: str, *, by: str) -> None:
    with store.writing() as db:
        if not connections.remove(db, conn_id):
            raise missing("Connection", conn_id, connections.ids(db))
        audit.record(db, "connection.delete", by, store.clock(), name=conn_id)


@retried
def put_pools(store: Store, records: Sequence[PoolRecord], *, by: str) -> None:
    with store.intervening() as db:
        for record in records:
            pools.put(db, record)
            audit.record(db, "pool.set", by, store.clock(), name=record.pool, slots=record.slots)


@retried
def delete_pool(store: Store, name: str, *, by: str) -> None:
    with store.intervening() as db:
        pools.remove(db, name)
        audit.record(db, "pool.delete", by, store.clock(), name=name)


def missing(kind: str, name: str, known: Collection[str]) -> NotFound:
    return NotFound(f"There is no {kind} {name!r}.{suggestion(name, known)}")


def _skipped(
    kind: str, names: Collection[str], stored: Callable[[], list[str]], if_exists: IfExists
) -> set[str]:
    taken = set() if if_exists == "overwrite" else set(names).intersection(stored())
    if taken and if_exists == "fail":
        named = ", ".join(map(repr, sorted(taken)[:_MOST_NAMED]))
        raise Conflict(f"There is already a {kind} {named}, so nothing was stored.")
    return taken
