"""Joins a planner to its executor and supervisor, and sleeps until something happens."""

import logging
import time

from airflow_lite.core.launch import Callback, Outcome
from airflow_lite.executors.base import BaseExecutor
from airflow_lite.processes.loop import Loop
from airflow_lite.scheduler.board import Board
from airflow_lite.scheduler.planner import Planner
from airflow_lite.scheduler.triggerer_keeper import TriggererKeeper
from airflow_lite.store import callbacks, jobs, launches, results
from airflow_lite.store.database import Store, Unavailable, cause_of
from airflow_lite.worker.log_paths import LogPaths, add_to_log
from airflow_lite.worker.process import SupervisorProcess

log = logging.getLogger(__name__)

_TICK_SECONDS = 1
_POLL_SECONDS = 0.05
"""How often results are looked for, where the database cannot announce them."""


class Scheduler:
    def __init__(
        self, store: Store, loop: Loop, job: jobs.Job, executor: BaseExecutor, board: Board
    ) -> None:
        self._store, self._loop, self._job, self._executor = store, loop, job, executor
        self._supervisor = None
        if executor.run_callback is None:
            self._supervisor = SupervisorProcess(store, loop, job, parses=board.owner is None)
            executor.supervisor = self._supervisor
        limits = filter(None, (store.settings.parallelism, executor.parallelism))
        self._planner = Planner(
            store, job.id, board, min(limits, default=0), stores_callbacks=bool(self._supervisor)
        )
        self._bell = store.doorbell("scheduler")
        loop.watch(self._bell, self._bell.silence)
        self._triggerer = TriggererKeeper(store)
        self._next_tick = 0.0
        self._may_have_lost_tickets = False
        self._must_inherit = board.owner is None
        self._as_leader = job.id if board.owner is None else None
        is_deaf = executor.is_remote and store.server and not store.server.carries_rings
        self._longest_sleep = _POLL_SECONDS if is_deaf else _TICK_SECONDS
        executor.store, executor.wake = store, loop.wake
        executor.start()

    def step(self) -> None:
        try:
            if time.monotonic() >= self._next_tick:
                self._tick()
            self._plan()
        except Unavailable as error:
            log.warning("The database is not available; trying again: %s", cause_of(error))
            self._may_have_lost_tickets = True  # A commit can succeed and still report an error.
            time.sleep(_TICK_SECONDS)

    def sleep(self, longest: float = _TICK_SECONDS) -> None:
        now, longest = self._store.clock(), min(longest, self._longest_sleep)
        self._loop.turn(min(longest, (self._planner.board.next_step(now) - now).total_seconds()))

    def close(self, patience: float) -> bool:
        """Start nothing more, and return whether all that was running ended in time."""
        self._loop.forget(self._bell)
        self._bell.close()
        self._triggerer.close()
        self._executor.end()
        return self._supervisor.dismiss(patience) if self._supervisor else True

    def _plan(self) -> None:
        step = self._planner.step()
        self._executor.submit(step.tickets)
        if run_callback := self._executor.run_callback:
            for callback in step.callbacks:
                run_callback(callback)
        if step.callbacks or step.has_news_for_supervisors:
            self._store.ring("supervisor")
        if self._executor.failures:
            self._fail_unclaimed()

    def _tick(self) -> None:
        self._next_tick = time.monotonic() + _TICK_SECONDS
        self._job.beat()
        if self._supervisor and self._supervisor.restart_if_dead():
            self._may_have_lost_tickets = True
        if self._must_inherit:
            still_sent = self._executor.adopted_tokens()
            with self._store.planning(as_leader=self._job.id) as db:
                launches.inherit(db, self._job, still_sent)
            self._must_inherit = False
        jobs.bury_dead(self._store)
        if self._supervisor:  # An executor that runs user code itself also runs the triggers.
            self._triggerer.tend()
        if self._may_have_lost_tickets:
            with self._store.planning(as_leader=self._as_leader) as db:
                launches.requeue(db, launches.owned_by(db, self._job))
            self._may_have_lost_tickets = False

    def _fail_unclaimed(self) -> None:
        """Count a command that failed before it could claim its launch as a failed try."""
        store, failures = self._store, self._executor.failures
        log_paths, now = LogPaths(store.settings), store.clock()
        with store.planning(as_leader=self._as_leader) as db:
            for launch in launches.claim(
                db, failures, self._job, log_paths.relative, store.cipher, now
            ):
                launch.log_path = log_paths.absolute(launch.log_path or "")
                outcome = Outcome.failure(launch.instance, failures[launch.token], now)
                add_to_log(launch.log_path, failures[launch.token])
                results.record(db, {launch.token: outcome}, store.cipher)
                callbacks.add(db, launch.token, Callback.after(launch, outcome, outcome.state))
        failures.clear()
        store.ring()
