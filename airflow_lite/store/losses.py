"""What an executor needs to know about a launch whose machine it has seen fail."""

from typing import NamedTuple

from sqlalchemy import select

from airflow_lite.core.states import TaskState
from airflow_lite.store import instances
from airflow_lite.store.database import Db
from airflow_lite.store.instances import ti
from airflow_lite.store.runs import run
from airflow_lite.store.tables import dag_run, task_instance


class Holder(NamedTuple):
    job_id: int
    is_unclaimed: bool


def holder_of(db: Db, token: str) -> Holder | None:
    """Return None if the launch is over."""
    row = db.execute(select(ti.job_id, ti.state).where(ti.token == token)).first()
    return Holder(row.job_id, row.state is TaskState.QUEUED) if row else None


def log_of_try(
    db: Db, dag_id: str, task_id: str, run_id: str, try_number: int, map_index: int
) -> str | None:
    query = select(ti.id).join_from(dag_run, task_instance)
    query = query.where(run.dag_id == dag_id, run.run_id == run_id)
    row_id = db.scalar(query.where(ti.task_id == task_id, ti.map_index == map_index))
    tries = instances.tries(db, row_id) if row_id else []
    return next((each.log_path for each in tries if each.try_number == try_number), None)
