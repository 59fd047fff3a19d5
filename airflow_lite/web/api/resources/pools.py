"""Pools."""

from collections.abc import Sequence

from msgspec import UNSET, Struct, UnsetType

from airflow_lite.core.admission import UNLIMITED
from airflow_lite.core.errors import Conflict
from airflow_lite.core.states import TaskState
from airflow_lite.operations import configure
from airflow_lite.store import pools
from airflow_lite.store.pools import PoolRecord
from airflow_lite.web.api.endpoints import endpoint
from airflow_lite.web.api.shapes import Index, Masked, Name, Ordering, Sent, Text, changes, slice_of
from airflow_lite.web.auth.guard import actor, requires
from airflow_lite.web.auth.permissions import CREATE, DELETE, EDIT, POOLS, READ
from airflow_lite.web.context import db, store

_ONE = "/pools/{pool_name*}"
_STATES = (TaskState.RUNNING, TaskState.QUEUED, TaskState.SCHEDULED, TaskState.DEFERRED)


class Pool(Struct):
    name: str
    slots: int
    description: str | None
    include_deferred: bool
    running_slots: int
    queued_slots: int
    scheduled_slots: int
    deferred_slots: int
    occupied_slots: int
    open_slots: int


class PoolList(Struct):
    pools: list[Pool]
    total_entries: int


class NewPool(Sent):
    name: Name
    slots: Index
    description: Text | None = None
    include_deferred: bool = False


class PoolChange(Sent):
    name: str | UnsetType = UNSET
    slots: Index | UnsetType = UNSET
    description: Text | UnsetType | None = UNSET
    include_deferred: bool | UnsetType = UNSET


@endpoint("GET /pools", requires(READ, POOLS))
def get_pools(query: Ordering) -> PoolList:
    """List pools. One without a limit has -1 slots."""
    names = {"name": "pool", "id": "pool", "slots": "slots"}
    records, total = slice_of(query).cut(pools.all_pools(db()), names)
    return PoolList(_with_use(records), total)


@endpoint("POST /pools", requires(CREATE, POOLS))
def post_pool(body: NewPool) -> Pool:
    """Make a pool."""
    if any(each.pool == body.name for each in pools.all_pools(db())):
        raise Conflict(f"There is already a pool {body.name!r}.")
    return _store(PoolRecord(body.name, body.slots, body.description, body.include_deferred))


@endpoint(f"GET {_ONE}", requires(READ, POOLS))
def get_pool(pool_name: str) -> Pool:
    """Get a pool."""
    return _with_use([pools.get(db(), pool_name)])[0]


@endpoint(f"PATCH {_ONE}", requires(EDIT, POOLS))
def patch_pool(pool_name: str, query: Masked, body: PoolChange) -> Pool:
    """Change a pool, but not its name."""
    stored = pools.get(db(), pool_name)
    return _store(stored._replace(**changes(body, query.update_mask, identity=("name", pool_name))))


@endpoint(f"DELETE {_ONE}", requires(DELETE, POOLS))
def delete_pool(pool_name: str) -> None:
    """Delete a pool."""
    configure.delete_pool(store(), pool_name, by=actor())


def _store(record: PoolRecord) -> Pool:
    configure.put_pools(store(), [record], by=actor())
    return _with_use([record])[0]


def _with_use(records: Sequence[PoolRecord]) -> list[Pool]:
    by_state, found = [pools.slots_in_state(db(), state) for state in _STATES], []
    for record in records:
        running, queued, scheduled, deferred = (slots.get(record.pool, 0) for slots in by_state)
        occupied = running + queued + (deferred if record.include_deferred else 0)
        free = UNLIMITED if record.slots == UNLIMITED else record.slots - occupied
        found.append(Pool(*record, running, queued, scheduled, deferred, occupied, free))
    return found
