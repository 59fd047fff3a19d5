"""`scheduler`."""

import os

import click

from airflow_lite.cli.daemon import service
from airflow_lite.cli.deployment import open_store
from airflow_lite.cli.options import ignored, refused
from airflow_lite.cli.setting_options import overrides, skip_serve_logs
from airflow_lite.scheduler.service import serve


@click.command()
@click.option("-n", "--num-runs", type=int, default=-1, help="Stop after as many seconds.")
@click.option("-r", "--run-duration", type=float, default=-1, help="Stop after these seconds.")
@overrides(
    "core.dags_folder",
    "-S",
    "--subdir",
    text=os.path.abspath,
    type=click.Path(exists=True, file_okay=False),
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
