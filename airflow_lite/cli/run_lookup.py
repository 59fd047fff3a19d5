"""Finds the stored DAG, run or task instance that a command line names."""

from datetime import datetime

from airflow_lite.cli.dates import parse_date
from airflow_lite.core.errors import NotFound, UserError, suggestion
from airflow_lite.core.records import DagRecord, InstanceRecord, RunRecord
from airflow_lite.core.requests import FindInstances, FindRuns
from airflow_lite.store import catalog, instances, runs
from airflow_lite.store.database import Db, Store

_RECENT = 200


def known_dag(store: Store, dag_id: str, subdir: str | None = None) -> DagRecord:
    """For commands about what is stored, which need no file loaded unless the DAG is new."""
    with store.reading() as db:
        if subdir is None and (dag := catalog.find(db, dag_id)):
            return dag
    from airflow_lite.cli.dag_source import stored_dag  # It loads all that parsing needs.

    return stored_dag(store, dag_id, subdir)


def run_or_date(db: Db, dag_id: str, text: str) -> RunRecord | datetime:
    """Return the run with this id or logical date, or else the date."""
    if run := runs.existing(db, dag_id, text, None):
        return run
    try:
        date = parse_date(text)
    except UserError as error:
        recent = (run.run_id for run in runs.find(db, FindRuns(dag_id, limit=_RECENT)))
        hint = suggestion(text, recent) or f" {error}"
        raise NotFound(f"The DAG {dag_id!r} has no run {text!r}.{hint}") from None
    return runs.existing(db, dag_id, None, date) or date


def named_run(db: Db, dag_id: str, text: str | None) -> RunRecord:
    """Return the run with this id or logical date, or with no text the latest."""
    found = None if text is None else run_or_date(db, dag_id, text)
    if isinstance(found, RunRecord):
        return found
    latest = runs.find(db, FindRuns(dag_id, limit=1))
    if not latest:
        raise NotFound(f"The DAG {dag_id!r} has no runs yet.")
    if found is None:
        return latest[0]
    raise NotFound(
        f"The DAG {dag_id!r} has no run for {found.isoformat()}. Its latest is {latest[0].run_id}."
    )


def named_instance(db: Db, run: RunRecord, task_id: str, map_index: int) -> InstanceRecord:
    if instance := find_instance(db, run, task_id, map_index):
        return instance
    catalog.graph_of(db, catalog.get(db, run.dag_id)).task(task_id)
    raise NotFound(f"The run {run.run_id} has no instance of the task {task_id!r}.")


def find_instance(db: Db, run: RunRecord, task_id: str, map_index: int) -> InstanceRecord | None:
    """Return None if the run does not have the task."""
    found = instances.find(db, FindInstances(run.dag_id, [run.run_id], task_ids=[task_id]))
    for instance in found:
        if instance.map_index == map_index:
            return instance
    if not found:
        return None
    if found[-1].map_index < 0:
        raise UserError(f"The task {task_id!r} has no mapped instances. Leave out --map-index.")
    raise UserError(f"The task {task_id!r} needs a --map-index from 0 to {found[-1].map_index}.")
