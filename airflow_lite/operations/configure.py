"""Variables, Connections and pools. Each change is all or nothing, and is audited."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Generic, Literal, TypeVar

from airflow_lite.core.errors import Conflict, NotFound, suggestion
from airflow_lite.store import audit, connections, pools, variables
from airflow_lite.store.cipher import Cipher
from airflow_lite.store.database import Db, Store
from airflow_lite.store.pools import PoolRecord
from airflow_lite.store.retry import retried

IfExists = Literal["overwrite", "skip", "fail"]
Record = TypeVar("Record")
_MOST_NAMED = 10


@dataclass(frozen=True)
class Secrets(Generic[Record]):
    """The Variables or the Connections."""

    kind: str
    _name_of: Callable[[Record], str]
    _names: Callable[[Db], list[str]]
    _find: Callable[[Db, str, Cipher], Record | None]
    _put: Callable[[Db, Record, Cipher], None]
    _remove: Callable[[Db, str], bool]

    def get(self, store: Store, db: Db, name: str) -> Record:
        if (record := self._find(db, name, store.cipher)) is None:
            raise self.missing(db, name)
        return record

    def missing(self, db: Db, name: str) -> NotFound:
        return NotFound(f"There is no {self.kind} {name!r}.{suggestion(name, self._names(db))}")

    @retried
    def put(
        self, store: Store, records: Sequence[Record], if_exists: IfExists, *, by: str
    ) -> list[str]:
        """Return the names that were skipped."""
        with store.planning() as db:
            stored = () if if_exists == "overwrite" else self._names(db)
            taken = set(map(self._name_of, records)).intersection(stored)
            if if_exists == "fail":
                _refuse_taken(self.kind, taken)
            for record in records:
                if (name := self._name_of(record)) not in taken:
                    self._put(db, record, store.cipher)
                    audit.record(db, f"{self.kind.lower()}.set", by, store.clock(), name=name)
        return sorted(taken)

    @retried
    def delete(self, store: Store, name: str, *, by: str) -> None:
        with store.writing() as db:
            if not self._remove(db, name):
                raise self.missing(db, name)
            audit.record(db, f"{self.kind.lower()}.delete", by, store.clock(), name=name)


VARIABLES = Secrets(
    "Variable", lambda r: r.key, variables.keys, variables.find, variables.put, variables.remove
)
CONNECTIONS = Secrets(
    "Connection",
    lambda record: record.conn_id,
    connections.ids,
    connections.find,
    connections.put,
    connections.remove,
)


@retried
def put_pools(
    store: Store, records: Sequence[PoolRecord], *, by: str, only_new: bool = False
) -> None:
    with store.intervening() as db:
        if only_new:
            _refuse_taken("pool", {r.pool for r in records} & {p.pool for p in pools.all_pools(db)})
        for record in records:
            pools.put(db, record)
            audit.record(db, "pool.set", by, store.clock(), name=record.pool, slots=record.slots)


@retried
def delete_pool(store: Store, name: str, *, by: str) -> None:
    with store.intervening() as db:
        pools.remove(db, name)
        audit.record(db, "pool.delete", by, store.clock(), name=name)


def _refuse_taken(kind: str, taken: Collection[str]) -> None:
    if taken:
        named = ", ".join(map(repr, sorted(taken)[:_MOST_NAMED]))
        raise Conflict(f"There is already a {kind} {named}, so nothing was stored.")
