"""Which runs have an SLA deadline due, and the misses that were found."""

from collections.abc import Iterable
from datetime import datetime

from sqlalchemy import bindparam, insert, select, update

from airflow_lite.core.records import RunRecord
from airflow_lite.store import runs
from airflow_lite.store.database import Db
from airflow_lite.store.prepared import Prepared
from airflow_lite.store.tables import dag_run, sla_miss

_BATCH = 100
_DUE = Prepared(select(dag_run.c.id).where(dag_run.c.sla_due_at <= bindparam("now")).limit(_BATCH))


def due_runs(db: Db, now: datetime) -> list[RunRecord]:
    return runs.by_ids(db, [row.id for row in _DUE.rows(db, now=now)])


def set_next_deadline(db: Db, run: RunRecord, deadline: datetime | None) -> None:
    db.execute(update(dag_run).where(dag_run.c.id == run.id).values(sla_due_at=deadline))


def record_misses(db: Db, run: RunRecord, task_ids: Iterable[str], now: datetime) -> list[str]:
    """Store the misses, and return the tasks whose miss is new."""
    key = {"dag_id": run.dag_id, "execution_date": run.execution_date}
    known = db.scalars(select(sla_miss.c.task_id).filter_by(**key))
    fresh = sorted(set(task_ids).difference(known))
    for task_id in fresh:
        db.execute(
            insert(sla_miss).values(task_id=task_id, run_id=run.run_id, timestamp=now, **key)
        )
    return fresh
