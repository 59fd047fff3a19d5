"""`celery worker` and `celery stop`."""

import fcntl
import os
import signal
from pathlib import Path

import click
import psutil

from airflow_lite.cli.daemon import service
from airflow_lite.cli.deployment import checked_settings, open_store
from airflow_lite.cli.options import ignored, refused
from airflow_lite.cli.setting_options import skip_serve_logs
from airflow_lite.config.option import words
from airflow_lite.core.errors import UserError
from airflow_lite.executors.choice import needing_extra, require_shared_database
from airflow_lite.store import jobs
from airflow_lite.wire.messages import Offer


@click.command()
@click.option("-q", "--queues", help="The queues to take tasks from, separated by commas.")
@click.option("-c", "--concurrency", type=click.IntRange(min=1), help="Most tasks at once.")
@click.option("-H", "--celery-hostname", help="The worker's name among Celery's nodes.")
@skip_serve_logs
@ignored("--without-gossip")
@ignored("--without-mingle")
@ignored("-p", "--do-pickle")
@refused(
    "-a", "--autoscale", is_flag=False, reason="An idle slot costs nothing; give the most to -c."
)
@refused("-u", "--umask", is_flag=False, reason="Set it in the shell or the service's unit.")
@service("worker")
def worker(queues: str | None, concurrency: int | None, celery_hostname: str | None) -> int:
    """Run tasks from Celery's queues. On SIGTERM, let the running ones finish and exit."""
    with needing_extra("celery", "A worker"):
        from airflow_lite.executors.celery.worker import serve

    require_shared_database(checked_settings(), "A worker")
    store = open_store()
    names = words(queues or "") or [store.settings.default_queue]
    offer = Offer(tuple(names), concurrency or max(store.settings.worker_concurrency, 1))
    return serve(store, offer, celery_hostname)


@click.command()
@click.option("--pid", type=click.Path(dir_okay=False, path_type=Path), help="Its --pid file.")
def stop(pid: Path | None) -> None:
    """Have this machine's workers finish their tasks and exit."""
    checked_settings()
    targets = _in_pid_file(pid) if pid else _on_this_machine()
    if not targets:
        raise UserError(f"No worker is running {f'with the file {pid}' if pid else 'here'}.")
    for target in targets:
        os.kill(target, signal.SIGTERM)
        click.echo(f"The worker {target} exits when its tasks have ended.")


def _in_pid_file(path: Path) -> list[int]:
    with path.open() as file:
        try:
            fcntl.lockf(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except OSError:  # Only a live worker's file is locked.
            return [int(file.read())]
    return []


def _on_this_machine() -> list[int]:
    store = open_store()
    with store.reading() as db:
        supervisors = jobs.living(store, db, jobs.SUPERVISOR)
    # One whose worker has gone has given up its queues.
    serving = [row for row in supervisors if row.queues and jobs.is_here(store, row)]
    parents = (psutil.Process(row.pid).parent() for row in serving)
    return [parent.pid for parent in parents if parent and "worker" in parent.cmdline()]
