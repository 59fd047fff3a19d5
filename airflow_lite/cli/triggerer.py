"""`triggerer`."""

import signal
import threading
from contextlib import closing

import click

from airflow_lite.cli.daemon import service
from airflow_lite.cli.deployment import open_store
from airflow_lite.cli.options import ignored, refused
from airflow_lite.scheduler.triggerer_keeper import TriggererKeeper


@click.command()
@ignored("-s", "--skip-serve-logs")
@refused("--capacity", is_flag=False, reason="One triggerer runs every trigger.")
@service("triggerer")
def triggerer() -> None:
    """Run the triggers of deferred tasks, until SIGTERM or Ctrl-C.

    This is optional: without it, the scheduler starts a triggerer whenever a task is deferred.
    """
    stopping = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stopping.set())
    with closing(TriggererKeeper(open_store(), while_needed=False)) as keeper:
        keeper.tend()
        while not stopping.wait(1):
            keeper.tend()
