"""The `scheduler` command: lead while no other scheduler does, until told to stop."""

import logging
import math
import signal
import time
from contextlib import suppress

from airflow_lite.executors.base import BaseExecutor
from airflow_lite.executors.choice import make_executor
from airflow_lite.processes.loop import Loop
from airflow_lite.scheduler.board import Board
from airflow_lite.scheduler.scheduler import Scheduler
from airflow_lite.store import jobs
from airflow_lite.store.database import NotLeading, Store, Unavailable

log = logging.getLogger(__name__)

_STANDBY_POLL_SECONDS = 0.5
_STOP_PATIENCE_SECONDS = 3


def serve(
    store: Store,
    *,
    stop_after_seconds: float | None = None,
    stop_when_idle_loops: int | None = None,
) -> None:
    """Airflow's loop takes about a second, so a number of its loops counts as that many."""
    limits = [limit for limit in (stop_after_seconds, stop_when_idle_loops) if limit and limit > 0]
    _Service(store, make_executor(store.settings), min(limits, default=math.inf)).run()


class _Service:
    def __init__(self, store: Store, executor: BaseExecutor, seconds: float) -> None:
        self._store, self._executor = store, executor
        self._stop_at = time.monotonic() + seconds
        self._loop = Loop()
        self._loop.on_signals(self._stop, signal.SIGTERM, signal.SIGINT)

    def run(self) -> None:
        job = jobs.Job.begin(self._store, jobs.SCHEDULER)
        try:
            while self._stand_by(job):
                self._lead(job)
        finally:
            self._loop.close()
            with suppress(*Unavailable):  # Its free lock tells the next scheduler the same.
                job.end()
        log.info("The scheduler has stopped.")

    def _stop(self) -> None:
        self._stop_at = 0

    @property
    def _goes_on(self) -> bool:
        return time.monotonic() < self._stop_at

    def _stand_by(self, job: jobs.Job) -> bool:
        """Wait for the lead. Return False if told to stop first."""
        has_said_so = False
        while self._goes_on:
            with suppress(*Unavailable):
                job.beat()
                if job.try_to_lead():
                    return True
            if not has_said_so:
                log.info("Another scheduler leads. This one stands by to take over.")
                has_said_so = True
            self._loop.turn(_STANDBY_POLL_SECONDS)
        return False

    def _lead(self, job: jobs.Job) -> None:
        settings = self._store.settings
        scheduler = Scheduler(self._store, self._loop, job, self._executor, Board())
        log.info("Scheduling the DAGs in %s with %s.", settings.dags_folder, settings.executor)
        try:
            while self._goes_on:
                scheduler.step()
                scheduler.sleep()
        except NotLeading:
            log.warning("Another scheduler has taken over, because this one fell silent.")
        finally:
            if not scheduler.close(_STOP_PATIENCE_SECONDS):
                log.info("Tasks that are running go on, and their results will be stored.")
