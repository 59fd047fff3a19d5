"""Sees stored callbacks through: in the task's own process if it lives, or else in a new one."""

import logging

from airflow_lite.core.launch import Callback
from airflow_lite.processes.child import describe_exit
from airflow_lite.processes.host import Host
from airflow_lite.wire.journal import Journal
from airflow_lite.wire.messages import Recorded
from airflow_lite.worker.log_paths import add_to_log
from airflow_lite.worker.watch import Watch

log = logging.getLogger(__name__)


class FollowUps:
    def __init__(self, host: Host) -> None:
        self.finished: list[Watch] = []
        """Their rows are yet to be deleted."""
        self._host = host
        self._under_way: set[Watch] = set()

    @property
    def is_idle(self) -> bool:
        return not self._under_way and not self.finished

    def after_task(self, watch: Watch, callback: Callback) -> None:
        assert callback.instance
        self._attend(watch, callback, may_restart=True)
        if watch.is_listening:
            watch.is_stopping = False
            watch.send(Recorded(callback.instance.state))
            self._limit(watch, callback)
        else:
            self._start(watch, callback)

    def take_over(self, token: str, callback: Callback) -> None:
        """Run a callback that is new, or wait for it if a dead supervisor's child has it."""
        watch = Watch(self._host, token)
        self._attend(watch, callback, may_restart=True)
        watch.adopt(lambda journal: journal.is_finished)

    def _attend(self, watch: Watch, callback: Callback, *, may_restart: bool) -> None:
        def on_gone(journal: Journal, status: int | None) -> None:
            if journal.is_finished or watch.is_stopping:
                self._finish(watch)
            elif may_restart or (journal.pid is None and status is None):
                self._start(watch, callback)
            else:  # It crashes its own process, and would do so again.
                add_to_log(callback.log_path, f"The callbacks' process {describe_exit(status)}.")
                self._finish(watch)

        self._under_way.add(watch)
        watch.log_path = callback.log_path
        watch.on_message, watch.on_gone = lambda _: self._finish(watch), on_gone

    def _start(self, watch: Watch, callback: Callback) -> None:
        self._attend(watch, callback, may_restart=False)
        try:
            watch.start(callback)
        except OSError as error:
            log.warning("A callback cannot be started yet: %s", error)
            self._host.loop.after(1, lambda: self._start(watch, callback))
        else:
            self._limit(watch, callback)

    def _limit(self, watch: Watch, callback: Callback) -> None:
        seconds = self._host.settings.callback_timeout
        text = f"The callbacks took more than {seconds:g} s ([core] callback_timeout)."
        watch.kill_after(seconds, lambda: add_to_log(callback.log_path, text))

    def _finish(self, watch: Watch) -> None:
        if watch in self._under_way:
            self._under_way.remove(watch)
            watch.cancel_deadline()
            self.finished.append(watch)
