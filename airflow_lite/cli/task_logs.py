"""`tasks logs`."""

import sys
import time
from contextlib import suppress
from pathlib import Path

import click

from airflow_lite.cli import options
from airflow_lite.cli.deployment import open_store
from airflow_lite.cli.run_lookup import known_dag, named_instance, named_run
from airflow_lite.core.errors import NotFound
from airflow_lite.core.records import InstanceRecord
from airflow_lite.core.states import FINISHED, SUSPENDED, TaskState
from airflow_lite.store import instances
from airflow_lite.store.database import Store
from airflow_lite.worker.log_mirror import local_copy

_POLL_SECONDS = 0.2
_CHUNK_BYTES = 64 * 1024
_GOES_ON = SUSPENDED | {TaskState.SCHEDULED, TaskState.QUEUED, TaskState.RUNNING}


@click.command()
@options.instance_arguments(needs_run=False)
@click.option(
    "-t", "--try-number", type=click.IntRange(min=1), help="Not the latest try, but this."
)
@click.option("-f", "--follow", is_flag=True, help="Go on printing until the task has finished.")
def logs(
    dag_id: str,
    task_id: str,
    date_or_run_id: str | None,
    map_index: int,
    try_number: int | None,
    follow: bool,
) -> None:
    """Print the log of a task instance, by default that of the latest run."""
    store = open_store()
    known_dag(store, dag_id)
    with store.reading() as db:
        instance = named_instance(db, named_run(db, dag_id, date_or_run_id), task_id, map_index)
    if follow and instance.state not in FINISHED:
        _follow(store, instance, try_number)
    else:
        print_log(store, instance, try_number)


def print_log(store: Store, instance: InstanceRecord, try_number: int | None = None) -> None:
    with store.reading() as db:
        tries = {each.try_number: each for each in instances.tries(db, instance.id)}
    if not tries:
        raise NotFound(f"The task {instance.task_id!r} has not been started, so it has no log.")
    chosen = tries.get(try_number or max(tries))
    if chosen is None:
        raise NotFound(f"There is no try {try_number}. The latest is {max(tries)}.")
    if not chosen.log_path:
        raise NotFound(f"Try {chosen.try_number} had no process of its own, so no log.")
    _copy(local_copy(store, chosen), 0)


def _follow(store: Store, instance: InstanceRecord, only_try: int | None) -> None:
    """Retries are followed too, unless one try was asked for."""
    is_under_way = instance.state in _GOES_ON | {TaskState.UP_FOR_RETRY}
    first = only_try or (instance.try_number if is_under_way else instance.try_number + 1)
    printed: dict[int, int] = {}
    while True:
        with store.reading() as db:  # The state is read first, so the last lines are not missed.
            current = instances.by_ids(db, [instance.id])
            tries = [each for each in instances.tries(db, instance.id) if each.try_number >= first]
        for each in tries[:1] if only_try else tries:
            with suppress(NotFound):
                offset = printed.get(each.try_number, 0)
                printed[each.try_number] = _copy(local_copy(store, each), offset)
        is_try_over = only_try and tries and tries[0].state not in _GOES_ON
        if is_try_over or not current or current[0].state in FINISHED:
            return
        time.sleep(_POLL_SECONDS)


def _copy(path: Path, offset: int) -> int:
    """Print a file from an offset, and return where it ended."""
    with path.open("rb") as file:
        file.seek(offset)
        while chunk := file.read(_CHUNK_BYTES):
            sys.stdout.buffer.write(chunk)
        sys.stdout.buffer.flush()
        return file.tell()
