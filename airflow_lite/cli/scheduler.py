"""`scheduler`."""

import os

import click

from airflow_lite.cli.daemon import service
from airflow_lite.cli.deployment import open_store
from airflow_lite.cli.options import ignored, refused
from airflow_lite.scheduler.service import serve


def _use_as_dags_folder(ctx: click.Context, parameter: click.Parameter, path: str | None) -> None:
    if path:  # In the environment, so that child processes agree.
        os.environ["AIRFLOW__CORE__DAGS_FOLDER"] = os.path.abspath(path)


def _serve_no_logs(ctx: click.Context, parameter: click.Parameter, is_given: bool) -> None:
    if is_given:
        os.environ["AIRFLOW__LOGGING__SERVE_LOGS"] = "False"


skip_serve_logs = click.option(
    "-s",
    "--skip-serve-logs",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_serve_no_logs,
    help="Do not serve this machine's task logs to the webserver.",
)


@click.command()
@click.option("-n", "--num-runs", type=int, default=-1, help="Stop after as many seconds.")
@click.option("-r", "--run-duration", type=float, default=-1, help="Stop after these seconds.")
@click.option(
    "-S",
    "--subdir",
    type=click.Path(exists=True, file_okay=False),
    is_eager=True,
    expose_value=False,
    callback=_use_as_dags_folder,
    help="Use this as the dags folder.",
)
@skip_serve_logs
@ignored("-p", "--do-pickle")
@refused("-d", "--dag-id", is_flag=False, reason="Pause the other DAGs instead.")
@service("scheduler")
def scheduler(num_runs: int, run_duration: float) -> None:
    """Run the scheduler, until SIGTERM or Ctrl-C."""
    serve(
        open_store(),
        stop_after_seconds=run_duration if run_duration >= 0 else None,
        stop_when_idle_loops=num_runs if num_runs > 0 else None,
    )
