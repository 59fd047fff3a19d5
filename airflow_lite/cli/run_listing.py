"""The commands that say what state runs and task instances are in."""

import json
from datetime import datetime

import click

from airflow_lite.cli import options
from airflow_lite.cli.deployment import open_store
from airflow_lite.cli.output import iso, show
from airflow_lite.cli.run_lookup import find_instance, known_dag, named_run, run_or_date
from airflow_lite.core.requests import FindInstances, FindRuns
from airflow_lite.core.states import RunState, RunType
from airflow_lite.store import catalog, instances, runs


@click.command()
@click.argument("dag_id", required=False)
@click.option("-d", "--dag-id", "by_option", metavar="DAG_ID", help="The same as the argument.")
@click.option("--state", type=click.Choice([*map(str, RunState)]), help="Only runs in this state.")
@click.option("--no-backfill", is_flag=True, help="Leave out the runs of backfills.")
@options.start_option
@options.end_option
@options.limit_option
@options.output_option
def list_runs(
    dag_id: str | None,
    by_option: str | None,
    state: str | None,
    no_backfill: bool,
    start_date: datetime | None,
    end_date: datetime | None,
    limit: int | None,
    output: str,
) -> None:
    """List the runs of a DAG, the latest first."""
    if not (dag_id := dag_id or by_option):
        raise click.UsageError("Missing argument 'DAG_ID'.")
    store = open_store()
    known_dag(store, dag_id)
    wanted = FindRuns(
        dag_id,
        states=[RunState(state)] if state else None,
        run_types=[t for t in RunType if t is not RunType.BACKFILL_JOB] if no_backfill else None,
        earliest=start_date,
        latest=end_date,
        limit=limit,
    )
    with store.reading() as db:
        found = runs.find(db, wanted)
    rows = (
        {
            "dag_id": run.dag_id,
            "run_id": run.run_id,
            "state": run.state,
            "execution_date": iso(run.execution_date),
            "start_date": iso(run.start_date),
            "end_date": iso(run.end_date),
        }
        for run in found
    )
    show(rows, output)


@click.command()
@options.dag_id_argument
@click.argument("date_or_run_id")
@options.subdir_option
def dag_state(dag_id: str, date_or_run_id: str, subdir: str | None) -> None:
    """Print the state of a run and its conf, or None if the date has no run."""
    store = open_store()
    known_dag(store, dag_id, subdir)
    with store.reading() as db:
        run = run_or_date(db, dag_id, date_or_run_id)
    if isinstance(run, datetime):
        click.echo("None")
    else:
        click.echo(f"{run.state}, {json.dumps(run.conf)}" if run.conf else run.state)


@click.command()
@options.instance_arguments()
@options.subdir_option
def task_state(
    dag_id: str, task_id: str, date_or_run_id: str, map_index: int, subdir: str | None
) -> None:
    """Print the state of a task instance."""
    store = open_store()
    dag = known_dag(store, dag_id, subdir)
    with store.reading() as db:
        instance = find_instance(db, named_run(db, dag_id, date_or_run_id), task_id, map_index)
        if instance is None:
            catalog.graph_of(db, dag).task(task_id)
    click.echo(str(instance.state if instance else None))


@click.command()
@options.dag_id_argument
@click.argument("date_or_run_id")
@options.output_option
def states_for_dag_run(dag_id: str, date_or_run_id: str, output: str) -> None:
    """List the task instances of a run."""
    store = open_store()
    known_dag(store, dag_id)
    with store.reading() as db:
        run = named_run(db, dag_id, date_or_run_id)
        found = instances.find(db, FindInstances(dag_id, [run.run_id]))
    has_mapped = any(instance.map_index >= 0 for instance in found)
    rows = (
        {
            "dag_id": dag_id,
            "execution_date": iso(run.execution_date),
            "task_id": each.task_id,
            "state": each.state,
            "start_date": iso(each.start_date),
            "end_date": iso(each.end_date),
            **({"map_index": each.map_index if each.map_index >= 0 else ""} if has_mapped else {}),
        }
        for each in found
    )
    show(rows, output)
