"""`dags backfill`."""

from datetime import datetime
from typing import Any

import click

from airflow_lite.cli import options
from airflow_lite.cli.dag_source import stored_dag
from airflow_lite.cli.deployment import actor, open_store
from airflow_lite.cli.run_watching import require_success, watch
from airflow_lite.operations import backfill as operation
from airflow_lite.store import catalog


@click.command()
@click.argument("dag_id")
@options.start_option
@options.end_option
@options.conf_option
@click.option("--reset-dagruns", "reset", is_flag=True)
@click.option("--rerun-failed-tasks", "rerun_failed", is_flag=True)
@options.yes_option
def backfill(dag_id: str, start_date: datetime, end_date: datetime, yes: bool, **how: Any) -> None:
    """Run a DAG for a range of dates, and wait for the result."""
    store = open_store()
    dag = stored_dag(store, dag_id)
    with store.reading() as db:
        spec = catalog.graph_of(db, dag).spec
    slots = operation.slots_between(
        spec, start_date or end_date, end_date or start_date, store.clock()
    )
    wanted = operation.Backfill(dag_id=dag_id, slots=slots, **how)
    require_success(store, watch(store, operation.backfill(store, wanted, by=actor())))
