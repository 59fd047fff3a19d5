"""Sees a command's runs through: by watching the leader, or with a scheduler of its own."""

import time
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import closing

from airflow_lite.core.errors import UserError
from airflow_lite.core.records import InstanceRecord, RunRecord
from airflow_lite.core.states import ACTIVE_RUN, FINISHED, RunState, TaskState
from airflow_lite.executors.base import BaseExecutor
from airflow_lite.executors.choice import make_executor
from airflow_lite.operations.explain import lasting_obstacle
from airflow_lite.operations.mark import mark, mark_run
from airflow_lite.processes.loop import Loop
from airflow_lite.scheduler.board import Board
from airflow_lite.scheduler.scheduler import Scheduler
from airflow_lite.store import instances, jobs, runs
from airflow_lite.store.database import Store
from airflow_lite.worker import service

Counts = dict[TaskState | None, int]

_POLL_SECONDS = 0.05
_SHORTEST_POLL_SECONDS = 0.01
_STALL_SECONDS = 3
_LAST_CALLBACKS_SECONDS = 60
"""How long the command waits for them. They run on in any case."""
_BY = "interrupt"


def see_through(
    store: Store,
    records: Sequence[RunRecord],
    on_progress: Callable[[Counts], None],
    *,
    more: Callable[[], list[RunRecord]] = list,
    executor: BaseExecutor | None = None,
) -> list[RunRecord]:
    """Return the runs once they have ended. With an `executor`, the leader is not left to it.

    Whenever all have ended, `more` may give further ones.
    """
    progress = _RunProgress(store, records, on_progress)

    def poll() -> list[RunRecord]:
        while not (active := progress.poll()) and (added := more()):
            progress.follow(added)
        return active

    def stop() -> None:
        for run in progress.active:
            mark_run(store, run.dag_id, run.run_id, RunState.FAILED, by=_BY, at_once=True)

    _wait(store, poll, stop, executor)
    with store.reading() as db:
        return sorted(runs.by_ids(db, progress.row_ids), key=lambda run: run.sort_date)


def run_now(
    store: Store, instance: InstanceRecord, *, executor: BaseExecutor | None = None
) -> InstanceRecord:
    """Return a forced instance once its try has ended. It starts nothing else of its run."""
    latest = instance

    def poll() -> list[RunRecord]:
        nonlocal latest
        with store.reading() as db:
            [latest] = instances.by_ids(db, [instance.id])
            is_over = latest.state in (None, TaskState.UP_FOR_RETRY, *FINISHED)
            return [] if is_over else runs.by_ids(db, [instance.dag_run_id])

    _wait(
        store,
        poll,
        lambda: mark(store, [latest], TaskState.FAILED, by=_BY),
        executor,
        only_forced=True,
    )
    return latest


def run_ticket(store: Store, token: str) -> int:
    """The exit code is 0 whatever the task's result, which is in the database."""
    service.run_ticket(store, token)
    return 0


class _RunProgress:
    def __init__(
        self, store: Store, records: Sequence[RunRecord], on_progress: Callable[[Counts], None]
    ) -> None:
        self._store, self._on_progress = store, on_progress
        self._counts: Counter[TaskState | None] = Counter()
        self.row_ids: list[int] = []
        self.follow(records)
        self._changed_at = time.monotonic()

    def follow(self, records: Sequence[RunRecord]) -> None:
        """Any earlier ones have ended, so their tasks are not counted again."""
        self._earlier_counts = self._counts
        self._followed = [record.id for record in records]
        self.row_ids += self._followed
        self.active = list(records)

    def poll(self) -> list[RunRecord]:
        with self._store.reading() as db:
            latest = runs.by_ids(db, [run.id for run in self.active])
            self.active = [run for run in latest if run.state in ACTIVE_RUN]
            counts = self._earlier_counts + Counter(instances.count_states(db, self._followed))
            if counts != self._counts:
                self._counts, self._changed_at = counts, time.monotonic()
                self._on_progress(counts)
            elif time.monotonic() - self._changed_at > _STALL_SECONDS:
                self._changed_at = time.monotonic()
                if obstacle := lasting_obstacle(self._store, db, self.active):
                    raise UserError(obstacle)
        return self.active


def _wait(
    store: Store,
    poll: Callable[[], list[RunRecord]],
    stop: Callable[[], None],
    executor: BaseExecutor | None = None,
    *,
    only_forced: bool = False,
) -> None:
    """`poll` returns the runs that are still waited for."""

    def is_left_to_leader() -> bool:
        with store.reading() as db:
            return executor is None and jobs.live_leader(store, db) is not None

    try:
        while waiting := poll():
            if is_left_to_leader():
                time.sleep(_pause(store, waiting))
                continue
            with closing(_OwnScheduler(store, executor, only_forced)) as own:
                own.drive(waiting, poll, until=is_left_to_leader)
    except KeyboardInterrupt:
        stop()
        raise


def _pause(store: Store, waiting: list[RunRecord], poll_seconds: float = 0) -> float:
    """Many runs poll slowly, and young ones often, so that short rounds follow one another fast."""
    age = store.clock() - (waiting[-1].queued_at or waiting[-1].run_after)
    soonest = max(age.total_seconds() / 10, _SHORTEST_POLL_SECONDS)
    return min(soonest, max(_POLL_SECONDS, 10 * poll_seconds))


class _OwnScheduler:
    """Owns just the runs that it is given. When it ends, unfinished ones go to the leader."""

    def __init__(self, store: Store, executor: BaseExecutor | None, only_forced: bool) -> None:
        executor = executor or make_executor(store.settings)
        self._store, self._loop = store, Loop()
        self._job = jobs.Job.begin(store, jobs.BACKFILL)
        if executor.run_callback:
            self._job.beat_in_background()
        board = Board(self._job.id, only_forced)
        self._scheduler = Scheduler(store, self._loop, self._job, executor, board)
        self._patience = 0.0

    def drive(
        self,
        waiting: list[RunRecord],
        poll: Callable[[], list[RunRecord]],
        until: Callable[[], bool],
    ) -> None:
        poll_seconds = 0.0
        while waiting and not until():
            self._take_unowned(waiting)
            next_poll = time.monotonic() + _pause(self._store, waiting, poll_seconds)
            while (left := next_poll - time.monotonic()) > 0:
                self._scheduler.step()
                self._scheduler.sleep(left)
            began = time.monotonic()
            waiting = poll()
            poll_seconds = time.monotonic() - began
        if not waiting:
            self._scheduler.step()
            self._patience = _LAST_CALLBACKS_SECONDS

    def close(self) -> None:
        self._scheduler.close(self._patience)
        self._loop.close()
        self._job.end()

    def _take_unowned(self, records: list[RunRecord]) -> None:
        with self._store.planning() as db:
            unowned = {row_id for _, row_id, _ in runs.active(db, None)}
            runs.hand_to(db, [run for run in records if run.id in unowned], self._job.id)
