"""Pools, and the room that is left in them."""

from typing import NamedTuple

from sqlalchemy import delete, func, insert, select, update

from airflow_lite.core.admission import UNLIMITED, Capacity
from airflow_lite.core.errors import NotFound, UserError, suggestion
from airflow_lite.core.spec import DEFAULT_POOL
from airflow_lite.core.states import TaskState
from airflow_lite.store import launches
from airflow_lite.store.columns import columns_of
from airflow_lite.store.database import Db
from airflow_lite.store.instances import ti
from airflow_lite.store.names import check_name
from airflow_lite.store.prepared import Prepared
from airflow_lite.store.tables import slot_pool


class PoolRecord(NamedTuple):
    pool: str
    slots: int
    description: str | None = None
    include_deferred: bool = False


_POOLS = Prepared(select(*columns_of(slot_pool, PoolRecord)).order_by(slot_pool.c.pool))
_MOST_SLOTS = 2**31 - 1


def all_pools(db: Db) -> list[PoolRecord]:
    return [PoolRecord(*row) for row in _POOLS.rows(db)]


def get(db: Db, name: str) -> PoolRecord:
    pools = {record.pool: record for record in all_pools(db)}
    if name not in pools:
        raise NotFound(f"There is no pool {name!r}.{suggestion(name, pools)}")
    return pools[name]


def put(db: Db, record: PoolRecord) -> None:
    """Make or replace a pool."""
    check_name(record.pool, "pool")
    if not UNLIMITED <= record.slots <= _MOST_SLOTS:
        raise UserError(f"A pool cannot have {record.slots} slots. Use -1 for no limit.")
    is_it = slot_pool.c.pool == record.pool
    if not db.execute(update(slot_pool).where(is_it).values(record._asdict())).rowcount:
        db.execute(insert(slot_pool).values(record._asdict()))


def remove(db: Db, name: str) -> None:
    if name == DEFAULT_POOL:
        raise UserError(f"{DEFAULT_POOL} cannot be deleted.")
    db.execute(delete(slot_pool).where(slot_pool.c.pool == get(db, name).pool))


def slots_in_state(db: Db, state: TaskState) -> dict[str, int]:
    query = select(ti.pool, func.sum(ti.pool_slots)).where(ti.state == state).group_by(ti.pool)
    return {pool: int(slots) for pool, slots in db.execute(query)}


def capacity(db: Db, parallelism: int) -> Capacity:
    pools = all_pools(db)
    room = Capacity(parallelism, {each.pool: each.slots for each in pools}, launches.demands(db))
    if counting_deferred := [each.pool for each in pools if each.include_deferred]:
        deferred = slots_in_state(db, TaskState.DEFERRED)
        for pool in counting_deferred:
            room.hold(pool, deferred.get(pool, 0))
    return room
