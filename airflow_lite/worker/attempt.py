"""One launch, from its claim until its outcome is certain."""

from collections.abc import Callable
from typing import Any

import psutil

from airflow_lite.core.launch import Launch, Outcome, Started
from airflow_lite.processes.child import describe_exit
from airflow_lite.processes.host import Host
from airflow_lite.wire.journal import Journal
from airflow_lite.worker.log_paths import add_to_log
from airflow_lite.worker.watch import Watch

_MOST_FALSE_STARTS = 3


class Attempt:
    def __init__(
        self,
        host: Host,
        launch: Launch,
        watch: Watch,
        on_started: Callable[["Attempt", Started], None],
        on_ended: Callable[["Attempt", Outcome], None],
    ) -> None:
        self.launch, self.watch = launch, watch
        self._host, self._on_started, self._on_ended = host, on_started, on_ended
        self._false_starts = 0
        self._cause: str | None = None
        self._has_outcome = False
        watch.on_message, watch.on_gone = self._on_message, self._on_gone

    def start(self) -> None:
        try:
            self.watch.start(self.launch)
        except OSError as error:
            self._fail(f"The task's process could not be started: {error}.")

    def adopt(self) -> None:
        self.watch.adopt(lambda journal: journal.outcome)

    def stop(self) -> None:
        if not self._has_outcome:
            if self._cause is None:
                self._note(
                    "The task was cleared, marked or timed out with its run, so it is stopped."
                )
            self.watch.stop()

    def failed_instead(self, outcome: Outcome, cause: str) -> Outcome:
        """Return the failure that replaces an outcome which cannot stand."""
        add_to_log(self.launch.log_path, cause)
        failure = Outcome.failure(self.launch.instance, cause, outcome.end_date)
        failure.has_follow_up = outcome.has_follow_up
        return failure

    def _on_message(self, message: Any) -> None:
        if isinstance(message, Outcome):
            self._conclude(message)
            return
        self._on_started(self, message)
        if message.timeout is not None and not self.watch.is_stopping:
            # The process interrupts itself on time, unless it is stuck in C or ignores that.
            grace = self._host.settings.killed_task_cleanup_time
            text = "The task did not stop at its execution_timeout, so it was killed."
            self.watch.kill_after(message.timeout + grace, lambda: self._note(text))

    def _on_gone(self, journal: Journal, status: int | None) -> None:
        if self._has_outcome:
            return
        if journal.outcome:
            self._conclude(journal.outcome)
        elif self._never_began(journal) and not self._cause:
            self._false_starts += 1
            self.start()
        else:
            self._fail(self._cause or f"The task's process {describe_exit(status)}.")

    def _never_began(self, journal: Journal) -> bool:
        # A journal is not synced, so after a reboot an empty one proves nothing.
        queued = self.launch.instance.queued_dttm
        is_same_boot = queued is not None and queued.timestamp() > psutil.boot_time()
        is_empty = journal.exists and journal.pid is None
        return is_empty and is_same_boot and self._false_starts < _MOST_FALSE_STARTS

    def _note(self, cause: str) -> None:
        self._cause = cause
        add_to_log(self.launch.log_path, cause)

    def _fail(self, cause: str) -> None:
        if cause != self._cause:
            self._note(cause)
        outcome = Outcome.failure(self.launch.instance, cause, self._host.store.clock())
        outcome.was_interrupted = outcome.has_follow_up = True
        self._conclude(outcome, spare_leader=False)

    def _conclude(self, outcome: Outcome, *, spare_leader: bool = True) -> None:
        self._has_outcome = True
        self.watch.cancel_deadline()
        if outcome.was_interrupted or self.watch.is_stopping:
            self.watch.end_tree(lambda: self._on_ended(self, outcome), spare_leader=spare_leader)
        else:
            self._on_ended(self, outcome)
