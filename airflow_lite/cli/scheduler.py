"""`scheduler`."""

import click

from airflow_lite.cli.deployment import log_to_stderr, open_store
from airflow_lite.cli.options import ignored
from airflow_lite.scheduler.service import serve


@click.command()
@click.option(
    "-n",
    "--num-runs",
    type=int,
    default=-1,
    help="Stop once this many loops have found nothing to do.",
)
@click.option("-r", "--run-duration", type=float, default=-1, help="Stop after these seconds.")
@ignored("-s", "--skip-serve-logs")
@ignored("-p", "--do-pickle")
def scheduler(num_runs: int, run_duration: float) -> None:
    """Run the scheduler, until SIGTERM or Ctrl-C."""
    log_to_stderr()
    serve(
        open_store(),
        stop_after_seconds=run_duration if run_duration >= 0 else None,
        stop_when_idle_loops=num_runs if num_runs > 0 else None,
    )
