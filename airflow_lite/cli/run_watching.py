"""Waits for runs to end, showing how far they have got."""

import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from airflow_lite.cli.output import note
from airflow_lite.core.records import RunRecord
from airflow_lite.core.requests import FindInstances
from airflow_lite.core.states import FINISHED, RunState, TaskState
from airflow_lite.core.wording import counted
from airflow_lite.scheduler.own_runs import see_through
from airflow_lite.store import instances
from airflow_lite.store.database import Store

Counts = Mapping[TaskState | None, int]
_MOST_NAMED = 5


def watch(
    store: Store,
    runs: list[RunRecord],
    *,
    more: Callable[[], list[RunRecord]] = list,
    tasks_to_come: Callable[[], int] = int,
) -> list[RunRecord]:
    """Return the runs as they ended. With no scheduler, this process drives them."""
    with (_bar if sys.stderr.isatty() else _lines)(runs[0].dag_id) as show:

        def on_progress(counts: Counts) -> None:
            show({**counts, None: counts.get(None, 0) + tasks_to_come()})

        return see_through(store, runs, on_progress, more=more)


def describe_failure(store: Store, failed: Sequence[RunRecord]) -> str:
    dag_id, named = failed[0].dag_id, [run.run_id for run in failed[:_MOST_NAMED]]
    with store.reading() as db:
        wanted = FindInstances(dag_id, named, states=[TaskState.FAILED])
        task_ids = sorted({instance.task_id for instance in instances.find(db, wanted)})
    more = "..." if len(failed) > len(named) else "."
    tasks = f" Failed tasks: {', '.join(task_ids[:_MOST_NAMED])}." if task_ids else ""
    verb = "failed" if all(run.state is RunState.FAILED for run in failed) else "had failures"
    return (
        f"{counted(len(failed), 'run')} of {dag_id!r} {verb}: {', '.join(named)}{more}{tasks} "
        "`tasks logs` shows why."
    )


def _tally(counts: Counts) -> tuple[int, int, str]:
    done = sum(count for state, count in counts.items() if state in FINISHED)
    states = sorted((state or "waiting", count) for state, count in counts.items() if count)
    return done, sum(counts.values()), ", ".join(f"{count} {state}" for state, count in states)


@contextmanager
def _bar(dag_id: str) -> Iterator[Callable[[Counts], None]]:
    from rich import progress
    from rich.console import Console

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        progress.TextColumn("{task.fields[states]}", markup=False),
    )
    # No thread of rich's may redraw it, because this process forks.
    with progress.Progress(*columns, console=Console(stderr=True), auto_refresh=False) as bar:
        task = bar.add_task(dag_id, total=None, states="")

        def update(counts: Counts) -> None:
            done, total, states = _tally(counts)
            bar.update(task, completed=done, total=total, states=states, refresh=True)

        yield update


@contextmanager
def _lines(dag_id: str) -> Iterator[Callable[[Counts], None]]:
    """For a log file: a line for each twentieth of the work."""
    shown = -1

    def update(counts: Counts) -> None:
        nonlocal shown
        done, total, states = _tally(counts)
        if total and (step := 20 * done // total) != shown:
            shown = step
            note(f"{dag_id}: {done}/{total} tasks finished ({states})")

    yield update
