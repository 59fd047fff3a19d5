"""Notes on runs and task instances, and deleting a run."""

from airflow_lite.core.errors import UserError
from airflow_lite.core.records import RunRecord
from airflow_lite.store import audit, instances, launches, runs
from airflow_lite.store.database import Row, Store
from airflow_lite.store.retry import retried


@retried
def set_note(
    store: Store, run: RunRecord, instance: Row | None, text: str | None, *, by: str
) -> None:
    """Put it on the task instance or, without one, on the run."""
    with store.writing() as db:
        if instance:
            instances.set_note(db, instance.id, text or None)
        else:
            runs.set_note(db, run.id, text or None)
        task_id, now = instance.task_id if instance else None, store.clock()
        audit.record(db, "note", by, now, dag_id=run.dag_id, run_id=run.run_id, task_id=task_id)


@retried
def delete_run(store: Store, dag_id: str, run_id: str, *, by: str) -> None:
    with store.intervening() as db:
        run = runs.get(db, dag_id, run_id)
        if any(demand.dag_run_id == run.id for demand in launches.demands(db)):
            raise UserError(f"The run {run_id} has running tasks. Stop them or wait for them.")
        runs.remove(db, run)
        audit.record(db, "dagrun_delete", by, store.clock(), dag_id=dag_id, run_id=run_id)
