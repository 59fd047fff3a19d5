"""`tasks failed-deps`."""

from datetime import datetime

import click

from airflow_lite.cli import options
from airflow_lite.cli.dag_source import stored_dag
from airflow_lite.cli.deployment import open_store
from airflow_lite.cli.run_lookup import find_instance, run_or_date
from airflow_lite.core.records import RunOptions
from airflow_lite.operations.explain import why_not_running
from airflow_lite.operations.run_task import run_for_date


@click.command()
@options.instance_arguments()
@options.subdir_option
def failed_deps(
    dag_id: str, task_id: str, date_or_run_id: str, map_index: int, subdir: str | None
) -> None:
    """Say in plain words what a task instance waits for."""
    store = open_store()
    stored_dag(store, dag_id, subdir)
    with store.reading() as db:
        found = run_or_date(db, dag_id, date_or_run_id)
        if isinstance(found, datetime):
            found = run_for_date(store, dag_id, task_id, found)
            found.options = RunOptions()
        else:
            find_instance(db, found, task_id, map_index)
        reasons = why_not_running(store, db, found, task_id, map_index)
    heading = "Task instance dependencies " + ("not met:" if reasons else "are all met.")
    click.echo("\n".join([heading, *(reason.text for reason in reasons)]))
