"""Pauses, unpauses and deletes DAGs."""

from collections.abc import Sequence
from itertools import islice, takewhile

from airflow_lite.core.errors import UserError
from airflow_lite.store import audit, catalog, launches
from airflow_lite.store.database import Db, Store
from airflow_lite.store.retry import retried


@retried
def set_paused(store: Store, dag_ids: Sequence[str], is_paused: bool, *, by: str) -> None:
    with store.intervening() as db:
        for dag_id in dag_ids:
            catalog.get(db, dag_id)
            audit.record(db, "pause" if is_paused else "unpause", by, store.clock(), dag_id=dag_id)
        catalog.set_paused(db, dag_ids, is_paused)


def count_due_runs(store: Store, db: Db, dag_id: str, *, most: int) -> int:
    """Return how many runs the schedule would make at once if the DAG were not paused."""
    dag, now = catalog.get(db, dag_id), store.clock()
    spec = catalog.spec_of(db, dag_id, dag.dag_hash)
    slots = islice(spec.schedule.slots(dag.last_interval, spec.window, now), most)
    return sum(1 for _ in takewhile(lambda slot: slot.run_after <= now, slots))


@retried
def delete(store: Store, dag_id: str, *, by: str) -> None:
    """Delete a DAG's history. The audit log and the log files stay."""
    with store.intervening() as db:
        dag = catalog.get(db, dag_id)
        if launches.any_in_dag(db, dag_id):
            raise UserError(f"The DAG {dag_id!r} has running tasks. Stop them or wait for them.")
        catalog.delete_dag(db, dag)
        audit.record(db, "delete", by, store.clock(), dag_id=dag_id)
