"""The task instances of one DAG that a clear or a mark may reach, without reading the others."""

from collections.abc import Collection

from sqlalchemy import select

from airflow_lite.core.records import InstanceRecord
from airflow_lite.core.requests import FindRuns
from airflow_lite.core.states import TaskState
from airflow_lite.store import runs
from airflow_lite.store.database import Db
from airflow_lite.store.instances import COLUMNS, ti
from airflow_lite.store.reports.history import of_tasks
from airflow_lite.store.reports.planning import checked, if_few, instances_by_index
from airflow_lite.store.tables import dag_run, task_instance


def instances(
    db: Db,
    wanted: FindRuns,
    task_ids: Collection[str],
    states: Collection[TaskState | None] | None,
) -> list[InstanceRecord]:
    """Return at least those of these tasks in these states, in the order of their making."""
    conditions = [*runs.conditions(wanted), *of_tasks(task_ids)]
    if states and wanted.run_ids is None:
        in_state = instances_by_index([wanted.dag_id], states, None)
        if (is_in_state := if_few(db, ti.id, in_state)) is not None:
            conditions = [is_in_state, *checked(conditions)]
    query = select(*COLUMNS).join_from(dag_run, task_instance).where(*conditions)
    found = (InstanceRecord(**row._asdict()) for row in db.execute(query))
    return sorted(found, key=lambda instance: instance.id)
