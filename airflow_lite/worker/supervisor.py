"""Claims launches, runs each in a process of its own, and stores how it ended.

All that happens in one turn of the loop shares one commit. What cannot be stored, because the
database is away, stays here and in the journals until it can.
"""

import logging
import time
from collections.abc import Iterable
from contextlib import suppress

from airflow_lite.core.launch import Callback, Launch, Outcome, Started
from airflow_lite.core.states import TaskState
from airflow_lite.processes.host import Host
from airflow_lite.processes.template import CORES
from airflow_lite.store import callbacks, jobs, launches, results
from airflow_lite.store.database import Db, Refused, Unavailable
from airflow_lite.wire.messages import Load, Offer
from airflow_lite.worker import log_storage
from airflow_lite.worker.attempt import Attempt
from airflow_lite.worker.follow_ups import FollowUps
from airflow_lite.worker.log_paths import LogPaths
from airflow_lite.worker.membership import Membership
from airflow_lite.worker.watch import Watch

log = logging.getLogger(__name__)

_TICK_SECONDS = 1
_CROWD = 2 * CORES
_GATHER_SECONDS = 0.015
_START_DELAY_SECONDS = 0.2
"""How long a start waits to be stored, in case its result comes soon and can share the commit."""


class Supervisor:
    def __init__(self, host: Host, *, takes_over: bool = True, offer: Offer | None = None) -> None:
        """With `takes_over`, it also adopts orphaned launches and runs stored callbacks.

        A Celery worker's, which has an `offer`, leaves those callbacks to the scheduler's.
        """
        self.takes_over = takes_over
        self._is_worker, self._received = offer is not None, 0
        self._host, self._store = host, host.store
        self._log_paths = LogPaths(host.settings)
        self._log_paths.make_folder()
        self._job = jobs.Job.begin(host.store, jobs.SUPERVISOR)
        (host.settings.run_folder / "launches").mkdir(exist_ok=True)
        self._membership = Membership(self._job, offer) if host.store.server else None
        self._log_storage = log_storage.if_wanted(host.settings)
        self._follow_ups = FollowUps(host)
        self._tickets: dict[str, Watch] = {}
        self._attempts: dict[str, Attempt] = {}
        self._starting: set[str] = set()
        self._crowded_until = 0.0
        self._starts: dict[str, Started] = {}
        self._starts_due = 0.0
        self._outcomes: dict[str, Outcome] = {}
        self._must_review = True
        self._bell = host.store.doorbell("supervisor", is_local=not takes_over)
        host.loop.watch(self._bell, self.review_soon)
        host.loop.every(_TICK_SECONDS, self.review_soon)

    @property
    def has_work(self) -> bool:
        return bool(self._tickets or self._attempts) or not self._follow_ups.is_idle

    @property
    def is_idle(self) -> bool:
        return not self.has_work and not self._must_review

    @property
    def load(self) -> Load:
        return Load(self._received, len(self._tickets) + len(self._attempts))

    def accept(self, tokens: Iterable[str]) -> None:
        """Take tickets. One that comes twice, or that another supervisor has, starts nothing."""
        for token in tokens:
            self._received += 1
            if token not in self._tickets and token not in self._attempts:
                watch = Watch(self._host, token)
                try:
                    watch.lock()
                except BlockingIOError:
                    continue
                except OSError as error:  # The scheduler hands it out again later.
                    log.error("A task cannot be started: %s", error)
                    continue
                self._tickets[token] = watch

    def review_soon(self) -> None:
        self._bell.silence()
        self._must_review = True

    def stop_tasks(self) -> None:
        for attempt in self._attempts.values():
            attempt.watch.stop()

    def upload_log(self, path: str | None) -> None:
        if self._log_storage and path:
            self._log_storage.upload_soon(self._log_paths.absolute(path))

    def catch_up(self) -> None:
        """Store and start what the last turn of the loop brought."""
        if self._outcomes and not self._tickets and self._is_crowded():
            return
        are_starts_due = self._starts and time.monotonic() >= self._starts_due
        while self._tickets or self._outcomes or self._follow_ups.finished or are_starts_due:
            try:
                self._commit()
            except Refused:
                if not self._replace_unstorable():
                    raise
            are_starts_due = False
        if self._must_review:
            self._review()
            self._must_review = False

    def close(self) -> None:
        self._host.loop.forget(self._bell)
        self._bell.close()
        if self._log_storage:
            self._log_storage.close()
        if self._membership:
            self._membership.lease.close()
        with suppress(*Unavailable):  # Its free lock says the same.
            self._job.end()

    def _is_crowded(self) -> bool:
        """While more tries are starting than the cores can take, results gather for one commit."""
        return len(self._starting) > _CROWD and time.monotonic() < self._crowded_until

    def _commit(self) -> None:
        store, finished = self._store, self._follow_ups.finished
        self._beat()
        with store.writing() as db:
            launches.record_starts(db, self._starts)
            states = results.record(db, self._outcomes, store.cipher)
            due = self._store_follow_ups(db, states)
            callbacks.remove(db, [watch.token for watch in finished])
            claimed = launches.claim(
                db, self._tickets, self._job, self._log_paths.relative, store.cipher, store.clock()
            )
            self._localise(db, claimed)
        self._starts.clear()
        for token in self._outcomes:
            self.upload_log(self._attempts[token].launch.log_path)
        for watch in finished:
            self.upload_log(watch.log_path)
        if any(outcome.deferral for outcome in self._outcomes.values()):
            store.ring("triggerer")
        ended = [self._attempts.pop(token).watch for token in self._outcomes]
        self._outcomes.clear()
        if ended:
            store.ring("scheduler")
        # Without a lease they are not started, and the next review finds and fails them.
        for launch in claimed if self._cover(claimed) else ():
            self._starting.add(launch.token)
            self._attend(launch, self._tickets.pop(launch.token)).start()
        if claimed and len(self._starting) > _CROWD:
            self._crowded_until = self._host.loop.wake_in(_GATHER_SECONDS)
        for watch in (*ended, *finished, *self._tickets.values()):
            if watch.token in due:
                self._follow_ups.after_task(watch, due[watch.token])
            else:
                watch.close()
        finished.clear()
        self._tickets.clear()

    def _replace_unstorable(self) -> bool:
        """Fail the tasks whose results the database refuses, so that they hold up no others."""
        has_replaced = bool(self._starts)
        self._starts.clear()
        for token, outcome in self._outcomes.items():
            if refusal := results.refusal(self._store, token, outcome):
                cause = f"The task's result could not be stored: {refusal}"
                self._outcomes[token] = self._attempts[token].failed_instead(outcome, cause)
                has_replaced = True
        return has_replaced

    def _beat(self) -> None:
        self._job.beat()
        if self._membership:
            self._membership.lease.renew(self._attempts)

    def _cover(self, taken: list[Launch]) -> bool:
        if self._membership and taken:
            return self._membership.lease.cover([launch.token for launch in taken])
        return True

    def _localise(self, db: Db, assignments: Iterable[Launch | Callback]) -> None:
        if self._membership:
            for each in assignments:
                each.fileloc = self._membership.local_path(db, each.fileloc)

    def _store_follow_ups(self, db: Db, states: dict[str, TaskState | None]) -> dict[str, Callback]:
        due = {
            token: Callback.after(self._attempts[token].launch, self._outcomes[token], state)
            for token, state in states.items()
            if state and self._outcomes[token].has_follow_up
        }
        for token, callback in due.items():
            callbacks.add(db, token, callback, self._job.id)
        return due

    def _attend(self, launch: Launch, watch: Watch) -> Attempt:
        launch.log_path = launch.log_path and self._log_paths.absolute(launch.log_path)
        attempt = Attempt(self._host, launch, watch, self._on_started, self._on_ended)
        self._attempts[launch.token] = attempt
        return attempt

    def _on_started(self, attempt: Attempt, started: Started) -> None:
        self._starting.discard(attempt.launch.token)
        if not self._starts:
            self._starts_due = self._host.loop.wake_in(_START_DELAY_SECONDS)
        self._starts[attempt.launch.token] = started

    def _on_ended(self, attempt: Attempt, outcome: Outcome) -> None:
        self._starting.discard(attempt.launch.token)
        if self._membership:
            outcome = self._membership.checked(attempt, outcome)
        outcome.start = self._starts.pop(attempt.launch.token, None)
        self._outcomes[attempt.launch.token] = outcome

    def _review(self) -> None:
        """Compare what runs here with what the database wants."""
        self._beat()
        with self._store.reading() as db:
            owned = launches.owned_by(db, self._job)
            has_strays = self.takes_over and (
                launches.orphaned(db, self._store.machine)
                or (not self._is_worker and callbacks.any_unattended(db))
            )
        for token, attempt in self._attempts.items():
            if owned.get(token) is not TaskState.RUNNING:
                attempt.stop()
        # A commit can succeed and still report an error, when the connection drops just then.
        if has_strays or owned.keys() - self._attempts.keys():
            self._take_over()

    def _take_over(self) -> None:
        with self._store.planning() as db:
            if self.takes_over:
                launches.adopt(db, self._job)
            unknown = launches.owned_by(db, self._job).keys() - self._attempts.keys()
            adopted = launches.load(db, unknown, self._store.cipher)
            takes_callbacks = self.takes_over and not self._is_worker
            due = callbacks.take(db, self._job.id) if takes_callbacks else {}
            self._localise(db, (*adopted, *due.values()))
        self._cover(adopted)
        for launch in adopted:
            log.info("Taking over %s.%s", launch.instance.dag_id, launch.instance.task_id)
            self._attend(launch, Watch(self._host, launch.token)).adopt()
        for token, callback in due.items():
            default = self._log_paths.of_dag_callbacks(callback.run.dag_id)
            callback.log_path = callback.log_path or default
            self._follow_ups.take_over(token, callback)
        self._host.loop.wake()
