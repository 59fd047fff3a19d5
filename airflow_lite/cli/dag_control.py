"""`dags trigger`, `pause`, `unpause` and `delete`."""

from datetime import datetime
from typing import Any

import click

from airflow_lite.cli import options
from airflow_lite.cli.dag_source import matching_dags, stored_dag
from airflow_lite.cli.deployment import actor, open_store
from airflow_lite.cli.output import note, show
from airflow_lite.core.errors import UserError
from airflow_lite.core.records import RunRecord
from airflow_lite.core.requests import TriggerRun
from airflow_lite.core.states import RunState
from airflow_lite.core.wording import counted
from airflow_lite.operations import dags
from airflow_lite.operations.trigger import trigger as trigger_run
from airflow_lite.store.database import Store


@click.command()
@options.dag_id_argument
@click.option("-r", "--run-id", help="The id of the run.")
@click.option(
    "-e", "--exec-date", "-l", "--logical-date", type=options.DATE, help="The logical date."
)
@click.option("--no-replace-microseconds", "is_exact", is_flag=True, help="Keep those of the date.")
@options.conf_option
@click.option(
    "-w", "--wait", is_flag=True, help="Wait for the run. The exit code is 1 if it fails."
)
@options.output_option
@options.subdir_option
def trigger(
    dag_id: str,
    run_id: str | None,
    exec_date: datetime | None,
    is_exact: bool,
    conf: dict[str, Any],
    wait: bool,
    output: str,
    subdir: str | None,
) -> None:
    """Start a run of a DAG.

    With --wait and no scheduler, the command runs the tasks itself. Ctrl-C then stops the run.
    """
    store = open_store()
    dag = stored_dag(store, dag_id, subdir)
    if dag.is_paused and wait:
        raise UserError(f"The DAG {dag_id!r} is paused, so the run would not start. Unpause it.")
    date = exec_date if is_exact or exec_date is None else exec_date.replace(microsecond=0)
    run = trigger_run(store, TriggerRun(dag_id, run_id, date, conf), by=actor())
    if dag.is_paused:
        note("The DAG is paused. The run starts when it is unpaused.")
    if wait:
        _wait_for(store, run, output)
    else:
        show([_run_fields(run)], output)


def _wait_for(store: Store, run: RunRecord, output: str) -> None:
    from airflow_lite.cli.run_watching import describe_failure, watch  # It loads the scheduler.

    ended = watch(store, [run])
    show(map(_run_fields, ended), output)
    if failed := [each for each in ended if each.state is not RunState.SUCCESS]:
        raise UserError(describe_failure(store, failed))


def _run_fields(run: RunRecord) -> dict[str, Any]:
    return {
        "conf": run.conf,
        "dag_id": run.dag_id,
        "dag_run_id": run.run_id,
        "data_interval_start": run.data_interval_start,
        "data_interval_end": run.data_interval_end,
        "end_date": run.end_date,
        "external_trigger": run.external_trigger,
        "logical_date": run.execution_date,
        "run_type": run.run_type,
        "start_date": run.start_date,
        "state": run.state,
    }


@click.command()
@options.dag_id_argument
@options.yes_option
def delete(dag_id: str, yes: bool) -> None:
    """Delete a DAG's history. While its file exists, the DAG comes back as new."""
    store = open_store()
    stored_dag(store, dag_id)
    options.confirm(f"Delete the DAG {dag_id!r} with all its runs?", yes=yes)
    dags.delete(store, dag_id, by=actor())
    click.echo(f"DAG {dag_id} deleted")


def _pausing_command(is_paused: bool, summary: str) -> click.Command:
    verb = "pause" if is_paused else "unpause"

    @click.command(verb, help=summary)
    @options.dag_id_argument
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
