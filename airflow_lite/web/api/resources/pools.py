"""Pools."""

from collections.abc import Sequence

from msgspec import UNSET, Struct, UnsetType

from airflow_lite.core.admission import UNLIMITED
from airflow_lite.operations import configure
from airflow_lite.store import pools
from airflow_lite.store.pools import PoolRecord
from airflow_lite.store.reports import figures
from airflow_lite.web.api.endpoints import endpoint
from airflow_lite.web.api.shapes import Index, Masked, Name, Ordering, Sent, Text, changes, slice_of
from airflow_lite.web.auth.guard import actor, requires
from airflow_lite.web.auth.permissions import CREATE, DELETE, EDIT, POOLS, READ
from airflow_lite.web.context import db, store

_ONE = "/pools/{pool_name*}"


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
    record = PoolRecord(body.name, body.slots, body.description, body.include_deferred)
    return _store(record, only_new=True)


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


def _store(record: PoolRecord, *, only_new: bool = False) -> Pool:
    configure.put_pools(store(), [record], by=actor(), only_new=only_new)
    return _with_use([record])[0]


def _with_use(records: Sequence[PoolRecord]) -> list[Pool]:
    found = []
    for use in figures.pool_use(db(), records):
        free = UNLIMITED if use.pool.slots == UNLIMITED else use.pool.slots - use.occupied
        running, queued, scheduled, deferred = (use.slots[state] for state in figures.IN_POOLS)
        found.append(Pool(*use.pool, running, queued, scheduled, deferred, use.occupied, free))
    return found
