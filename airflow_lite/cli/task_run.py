"""`tasks run`."""

from datetime import datetime

import click

from airflow_lite.cli import options
from airflow_lite.cli.dag_source import stored_dag
from airflow_lite.cli.deployment import actor, open_store
from airflow_lite.cli.run_lookup import run_or_date
from airflow_lite.core.errors import UserError
from airflow_lite.core.states import FAILED, TaskState
from airflow_lite.operations.run_task import Ignore, run_for_date, run_task
from airflow_lite.scheduler.own_runs import run_now, run_ticket


@click.command()
@click.argument("dag_id")
@click.argument("task_id")
@click.argument("date_or_run_id")
@click.option("-f", "--force", is_flag=True, help="Run it even though it has succeeded.")
@click.option("-i", "--ignore-dependencies", is_flag=True, help="Do not ask upstream tasks.")
@click.option("-I", "--ignore-depends-on-past", is_flag=True, help="Do not ask the previous run.")
@click.option("-A", "--ignore-all-dependencies", is_flag=True, help="All of -f, -i and -I.")
@options.map_index_option
@options.subdir_option
@click.option("--token", hidden=True)
@options.ignored("-l", "--local")
def run(
    dag_id: str,
    task_id: str,
    date_or_run_id: str,
    force: bool,
    ignore_dependencies: bool,
    ignore_depends_on_past: bool,
    ignore_all_dependencies: bool,
    map_index: int,
    subdir: str | None,
    token: str | None,
) -> int:
    """Run one task instance now, and record its result."""
    store = open_store()
    if token:  # An executor is passing on a launch that the scheduler has queued.
        return run_ticket(store, token)
    stored_dag(store, dag_id, subdir)
    with store.reading() as db:
        found = run_or_date(db, dag_id, date_or_run_id)
    dag_run = run_for_date(store, dag_id, task_id, found) if isinstance(found, datetime) else found
    ignore = Ignore(
        all_deps=ignore_all_dependencies,
        task_state=force,
        task_deps=ignore_dependencies,
        past=ignore_depends_on_past,
    )
    instance = run_now(store, run_task(store, dag_run, task_id, map_index, ignore, by=actor()))
    if instance.state in (*FAILED, TaskState.UP_FOR_RETRY):
        raise UserError(f"The task {task_id!r} ended as {instance.state}. `tasks logs` shows why.")
    click.echo(instance.state)
    return 0
