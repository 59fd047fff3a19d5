"""Facts about files and processes that only reports need."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import or_, select

from airflow_lite.core.states import RunState
from airflow_lite.store.columns import columns_of
from airflow_lite.store.database import Db
from airflow_lite.store.tables import dag, dag_run, job, task_instance


class JobRecord(NamedTuple):
    id: int
    job_type: str
    state: RunState
    hostname: str
    start_date: datetime
    end_date: datetime | None


def last_parsed(db: Db) -> dict[str, datetime]:
    return {
        row.dag_id: row.last_parsed_time
        for row in db.execute(select(dag.c.dag_id, dag.c.last_parsed_time))
    }


def find_jobs(db: Db, dag_id: str | None, state: str | None, limit: int | None) -> list[JobRecord]:
    """Return the newest first. A DAG's jobs are those that drive its runs or ran its tasks."""
    query = select(*columns_of(job, JobRecord)).order_by(job.c.id.desc()).limit(limit)
    if state:
        query = query.where(job.c.state == state)
    if dag_id:
        drivers = select(dag_run.c.job_id).where(dag_run.c.dag_id == dag_id)
        users = (
            drivers,
            drivers.with_only_columns(task_instance.c.job_id).join_from(dag_run, task_instance),
        )
        query = query.where(or_(*(job.c.id.in_(each) for each in users)))
    return [JobRecord(*row) for row in db.execute(query)]
