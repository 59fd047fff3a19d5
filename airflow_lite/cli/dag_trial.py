"""`dags test`."""

from datetime import datetime
from pathlib import Path
from typing import Any

import click

from airflow_lite.cli import options
from airflow_lite.cli.dag_drawing import NO_IMGCAT, dag_graph, deliver
from airflow_lite.cli.deployment import open_store
from airflow_lite.cli.user_code import find_dag
from airflow_lite.core.errors import UserError
from airflow_lite.core.states import RunState, TaskState
from airflow_lite.operations.selection import regex
from airflow_lite.runtime.logs import log_to_terminal
from airflow_lite.sdk.describe import describe


@click.command()
@options.dag_id_argument
@click.argument("date", type=options.DATE, required=False)
@options.conf_option
@click.option(
    "--mark-success-pattern",
    type=options.Parsed("regex", regex),
    help="Record success for the tasks that match, without running them.",
)
@click.option("--use-executor", is_flag=True, help="Give each task a process of its own.")
@click.option("--show-dagrun", is_flag=True, help="Print the graph with its states afterwards.")
@click.option(
    "--save-dagrun",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Save that graph, as `dags show` does.",
)
@click.option("-S", "--subdir", "-f", "--dagfile-path", metavar="PATH", help="Where the DAG is.")
@options.refused("--imgcat-dagrun", reason=NO_IMGCAT)
def test(
    dag_id: str,
    date: datetime | None,
    conf: dict[str, Any],
    show_dagrun: bool,
    save_dagrun: Path | None,
    subdir: str | None,
    **how: Any,
) -> None:
    """Run a DAG once, here and now, with its logs on the terminal. It needs no scheduler."""
    if how["use_executor"] and how["mark_success_pattern"]:
        raise click.UsageError("--mark-success-pattern works only without --use-executor.")
    store = open_store(create=True)
    log_to_terminal(store.settings)
    dag = find_dag(store, dag_id, subdir)
    run = dag.test(execution_date=date, run_conf=conf, **how)
    states = {each.task_id: each.state for each in run.get_task_instances()}
    if show_dagrun:
        deliver(dag_graph(describe(dag), states), None)
    if save_dagrun:
        deliver(dag_graph(describe(dag), states), save_dagrun)
    if run.state != RunState.SUCCESS:
        failed = sorted({each.task_id for each in run.get_task_instances([TaskState.FAILED])})
        raise UserError(
            f"The run {run.run_id} failed. Failed tasks: {', '.join(failed) or 'none'}."
        )
