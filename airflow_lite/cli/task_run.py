"""`tasks run`."""

from datetime import datetime

import click

from airflow_lite.cli import options
from airflow_lite.cli.dag_source import stored_dag
from airflow_lite.cli.deployment import actor, open_store
from airflow_lite.cli.run_lookup import named_instance, named_run, run_or_date
from airflow_lite.cli.task_logs import print_log
from airflow_lite.core.errors import UserError
from airflow_lite.core.records import RunRecord
from airflow_lite.core.states import FAILED, TaskState
from airflow_lite.operations.mark import mark
from airflow_lite.operations.run_task import Ignore, run_for_date, run_task
from airflow_lite.scheduler.own_runs import run_now, run_ticket
from airflow_lite.store import catalog
from airflow_lite.store.database import Store


@click.command()
@options.instance_arguments()
@click.option("-f", "--force", "task_state", is_flag=True, help="Even if it has succeeded.")
@click.option(
    "-i", "--ignore-dependencies", "task_deps", is_flag=True, help="Whatever is upstream of it."
)
@click.option(
    "-I", "--ignore-depends-on-past", "past", is_flag=True, help="Whatever the previous run did."
)
@click.option("-A", "--ignore-all-dependencies", "all_deps", is_flag=True, help="All of those.")
@click.option(
    "-d",
    "--depends-on-past",
    type=click.Choice(["check", "ignore"]),
    default="check",
    help="ignore is the same as -I.",
)
@click.option("-m", "--mark-success", is_flag=True, help="Record success without running it.")
@click.option("-N", "--interactive", is_flag=True, help="Print its log when it has ended.")
@options.subdir_option
@click.option("--token", hidden=True, help="For executors: the queued launch to run.")
@options.refused("--pool", is_flag=False, reason="Set the task's pool in its file.")
@options.refused("-p", "--pickle", is_flag=False, reason="DAGs are loaded from their files.")
@options.refused("--cfg-path", is_flag=False, reason="Set AIRFLOW_CONFIG.")
@options.ignored("-j", "--job-id", is_flag=False)
@options.ignored("-l", "--local")
@options.ignored("-r", "--raw")
@options.ignored("--ship-dag")
@options.ignored("--read-from-db")
@options.ignored("--no-shut-down-logging")
def run(
    dag_id: str,
    task_id: str,
    date_or_run_id: str,
    map_index: int,
    depends_on_past: str,
    mark_success: bool,
    interactive: bool,
    subdir: str | None,
    token: str | None,
    **ignoring: bool,
) -> int:
    """Run one task instance now, and record its result."""
    store = open_store()
    if token:
        return run_ticket(store, token)
    dag = stored_dag(store, dag_id, subdir)
    with store.reading() as db:
        catalog.graph_of(db, dag).task(task_id)
        found = (named_run if mark_success else run_or_date)(db, dag_id, date_or_run_id)
    dag_run = run_for_date(store, dag_id, task_id, found) if isinstance(found, datetime) else found
    if mark_success:
        _mark_success(store, dag_run, task_id, map_index)
        return 0
    ignoring["past"] |= depends_on_past == "ignore"
    scheduled = run_task(store, dag_run, task_id, map_index, Ignore(**ignoring), by=actor())
    instance = run_now(store, scheduled)
    if interactive and instance.pid:
        print_log(store, instance)
    if instance.state in (*FAILED, TaskState.UP_FOR_RETRY):
        raise UserError(f"The task {task_id!r} ended as {instance.state}. `tasks logs` shows why.")
    click.echo(instance.state)
    return 0


def _mark_success(store: Store, dag_run: RunRecord, task_id: str, map_index: int) -> None:
    with store.reading() as db:
        instance = named_instance(db, dag_run, task_id, map_index)
    mark(store, [instance], TaskState.SUCCESS, by=actor())
    click.echo(TaskState.SUCCESS)
