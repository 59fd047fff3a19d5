"""`dags trigger`, `pause`, `unpause` and `delete`."""

from datetime import datetime
from typing import Any

import click

from airflow_lite.cli import options
from airflow_lite.cli.dag_source import matching_dags, stored_dag
from airflow_lite.cli.deployment import actor, open_store
from airflow_lite.cli.output import counted, note, show
from airflow_lite.core.requests import TriggerRun
from airflow_lite.operations import dags
from airflow_lite.operations.trigger import trigger as trigger_run


@click.command()
@click.argument("dag_id")
@click.option("-r", "--run-id", help="The id of the run.")
@click.option("-e", "--exec-date", "-l", "--logical-date", type=options.DATE)
@options.conf_option
@options.output_option
@options.subdir_option
def trigger(
    dag_id: str,
    run_id: str | None,
    exec_date: datetime | None,
    conf: dict[str, Any],
    output: str,
    subdir: str | None,
) -> None:
    """Start a run of a DAG."""
    store = open_store()
    stored_dag(store, dag_id, subdir)
    run = trigger_run(store, TriggerRun(dag_id, run_id, exec_date, conf), by=actor())
    show([{"dag_id": dag_id, "dag_run_id": run.run_id, "state": run.state}], output)


def _pausing_command(is_paused: bool, summary: str) -> click.Command:
    verb = "pause" if is_paused else "unpause"

    @click.command(verb, help=summary)
    @click.argument("dag_id")
    @options.dag_regex_option
    @options.yes_option
    @options.output_option
    @options.subdir_option
    def command(dag_id: str, is_regex: bool, yes: bool, output: str, subdir: str | None) -> None:
        store = open_store()
        found = matching_dags(store, dag_id, subdir, is_regex=is_regex)
        changing = [dag.dag_id for dag in found if dag.is_paused != is_paused]
        if is_regex and changing and not yes:
            note("\n".join(changing))
            options.confirm(f"{verb.title()} {counted(len(changing), 'DAG')}?", yes=False)
        dags.set_paused(store, changing, is_paused, by=actor())
        show(({"dag_id": dag.dag_id, "is_paused": is_paused} for dag in found), output)

    return command


pause = _pausing_command(True, "Stop a DAG from starting runs and tasks.")
unpause = _pausing_command(False, "Let a paused DAG run.")
