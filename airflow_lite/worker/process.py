"""A scheduler's supervisor. It is a process apart, so that running tasks outlive the scheduler."""

import gc
import logging
import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable
from typing import Any, NoReturn

from airflow_lite.core.codec import to_json
from airflow_lite.processes.loop import Loop
from airflow_lite.processes.peer import Peer
from airflow_lite.store.database import Store
from airflow_lite.store.jobs import Job
from airflow_lite.wire.messages import Offer, Tickets, UploadLog
from airflow_lite.worker import log_storage
from airflow_lite.worker.log_paths import LogPaths
from airflow_lite.worker.service import serve_scheduler

log = logging.getLogger(__name__)

_MOST_UNANSWERED = 60


class SupervisorProcess:
    def __init__(
        self,
        store: Store,
        loop: Loop,
        scheduler: Job | None,
        *,
        parses: bool,
        offer: Offer | None = None,
    ) -> None:
        """With an `offer`, it serves a Celery worker, and reports its `Load` to `on_message`."""
        LogPaths(store.settings)  # A bad template is refused here, where the user sees it.
        log_storage.if_wanted(store.settings)
        self.on_message: Callable[[Any], None] = lambda _: None
        self._offer = offer
        self._store, self._loop, self._scheduler, self._parses = store, loop, scheduler, parses
        self._start()

    def submit(self, tokens: list[str]) -> None:
        self._peer.send(Tickets(tokens))

    def upload_log(self, log_path: str) -> None:
        self._peer.send(UploadLog(log_path))

    def restart_if_dead(self) -> bool:
        """Call it once a second. A supervisor that stays silent for long is killed."""
        self._unanswered += 1
        patience = min(_MOST_UNANSWERED, self._store.settings.zombie_threshold)
        if self._peer.is_open and self._unanswered <= patience:
            self.submit([])
            return False
        log.error("The supervisor has died or frozen. A new one takes over its tasks.")
        self._peer.close()
        os.kill(self._pid, signal.SIGKILL)
        os.waitpid(self._pid, 0)
        self._start()
        return True

    def dismiss(self, patience: float) -> bool:
        """Have it exit when its tasks have ended, and return whether it did so in time."""
        self._peer.close()
        deadline = time.monotonic() + patience
        while not os.waitpid(self._pid, os.WNOHANG)[0]:
            if time.monotonic() > deadline:
                return False
            time.sleep(0.005)
        return True

    def _hear(self, message: object) -> None:
        self._unanswered = 0
        if not isinstance(message, Tickets):
            self.on_message(message)

    def _start(self) -> None:
        self._unanswered = 0
        own_end, other_end = socket.socketpair()
        with other_end:
            can_fork = sys.platform == "linux" and threading.active_count() == 1
            self._pid = self._fork(own_end, other_end) if can_fork else self._spawn(other_end)
        self._peer = Peer(self._loop, own_end, self._hear, lambda: None)

    def _fork(self, own_end: socket.socket, other_end: socket.socket) -> int:
        """A fork shares the memory of SQLAlchemy, and saves the time to import it."""
        self._store.close()
        gc.freeze()
        sys.stdout.flush()
        if not (pid := os.fork()):
            own_end.close()
            if self._scheduler:  # Or it would seem alive for as long as we are.
                os.close(self._scheduler.lock)
            self._serve(other_end)
        return pid

    def _serve(self, line: socket.socket) -> NoReturn:
        try:
            os.setsid()
            serve_scheduler(self._store, line, parses=self._parses, offer=self._offer)
        except BaseException:
            log.exception("The supervisor has failed.")
            os._exit(1)
        os._exit(0)

    def _spawn(self, line: socket.socket) -> int:
        line.set_inheritable(True)
        command = ["-P", "-m", "airflow_lite.worker", str(line.fileno()), str(self._parses)]
        command.append(to_json(self._offer).decode())
        return os.posix_spawn(sys.executable, [sys.executable, *command], os.environ, setsid=True)
