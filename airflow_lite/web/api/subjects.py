"""Finds what a path names."""

from collections.abc import Iterable

from airflow_lite.core.errors import NotFound
from airflow_lite.core.graph import Graph
from airflow_lite.core.records import RunRecord
from airflow_lite.store import catalog, runs
from airflow_lite.store.database import Row
from airflow_lite.store.reports import history
from airflow_lite.store.reports.paging import Visible
from airflow_lite.web.api.shapes import ANY
from airflow_lite.web.auth.guard import access
from airflow_lite.web.auth.permissions import READ
from airflow_lite.web.context import db

RUN = "/dags/{dag_id}/dagRuns/{dag_run_id}"
INSTANCE = RUN + "/taskInstances/{task_id}"
MAPPED = INSTANCE + "/{map_index}"


def readable(dag_ids: Iterable[str] | None) -> Visible:
    """Refuse a DAG that is named and may not be read. With none named, return all that may."""
    if not (wanted := set(dag_ids or ()) - {ANY}):
        return access().dags()
    access().require_dags(READ, wanted)
    return wanted


def graph_of(dag_id: str) -> Graph:
    return catalog.graph_of(db(), catalog.get(db(), dag_id))


def run_of(dag_id: str, run_id: str) -> RunRecord:
    return runs.get(db(), dag_id, run_id)


def instance_of(run: RunRecord, task_id: str, map_index: int) -> Row:
    if found := history.instance(db(), run.id, task_id, map_index):
        return found
    is_mapped = map_index < 0 and history.instance(db(), run.id, task_id, 0)
    hint = " The task is mapped, so give a map_index." if is_mapped else ""
    index = f" with the map_index {map_index}" if map_index >= 0 else ""
    raise NotFound(f"The run {run.run_id} has no instance of {task_id!r}{index}.{hint}")
