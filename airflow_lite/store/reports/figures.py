"""The present state of a deployment in numbers. None of these queries reads the history."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sqlalchemy import func, select

from airflow_lite.core.states import ACTIVE_RUN, FINISHED, RunState, TaskState
from airflow_lite.store.database import Db, Row
from airflow_lite.store.instances import ti
from airflow_lite.store.pools import PoolRecord, slots_in_state
from airflow_lite.store.runs import run
from airflow_lite.store.tables import dag, dag_run

UNDER_WAY = [state for state in TaskState if state not in FINISHED]
IN_POOLS = (TaskState.RUNNING, TaskState.QUEUED, TaskState.SCHEDULED, TaskState.DEFERRED)


class PoolUse(NamedTuple):
    pool: PoolRecord
    slots: dict[TaskState, int]
    """Those that tasks hold or wait for, in each of the states IN_POOLS."""

    @property
    def occupied(self) -> int:
        deferred = self.slots[TaskState.DEFERRED] if self.pool.include_deferred else 0
        return self.slots[TaskState.RUNNING] + self.slots[TaskState.QUEUED] + deferred


def pool_use(db: Db, records: Iterable[PoolRecord]) -> list[PoolUse]:
    taken = {state: slots_in_state(db, state) for state in IN_POOLS}
    return [PoolUse(r, {state: taken[state].get(r.pool, 0) for state in IN_POOLS}) for r in records]


def active_runs(db: Db) -> Sequence[Row]:
    """Return (DAG, state, count)."""
    query = select(run.dag_id, run.state, func.count()).where(run.state.in_(sorted(ACTIVE_RUN)))
    return db.execute(query.group_by(run.state, run.dag_id)).all()


def instances_under_way(db: Db) -> dict[TaskState, int]:
    query = select(ti.state, func.count()).where(ti.state.in_(UNDER_WAY)).group_by(ti.state)
    return dict.fromkeys(UNDER_WAY, 0) | {row[0]: row[1] for row in db.execute(query)}


def latest_runs(db: Db, state: RunState) -> Sequence[Row]:
    """Return (DAG, start, end) of each DAG's latest run in that state."""
    other = dag_run.alias().c
    in_state = select(other.id).where(other.state == state, other.dag_id == dag.c.dag_id)
    latest = in_state.order_by(other.sort_date.desc()).limit(1).scalar_subquery()
    query = select(dag.c.dag_id, run.start_date, run.end_date).where(dag.c.is_active)
    return db.execute(query.join_from(dag, dag_run, run.id == latest.correlate(dag))).all()
