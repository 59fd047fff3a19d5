"""Starts the triggerer when it is needed, and again when it has died."""

import subprocess
import sys
import time
from contextlib import suppress

from airflow_lite.store import deferrals, jobs, watchers
from airflow_lite.store.database import Store

_RESTART_SECONDS = 1
_STOP_SECONDS = 8


class TriggererKeeper:
    def __init__(self, store: Store, *, while_needed: bool = True) -> None:
        """`while_needed` leaves the work to any other triggerer, and ends ours when it is idle."""
        self._store, self._while_needed = store, while_needed
        self._process: subprocess.Popen[bytes] | None = None
        self._next_start = 0.0

    def tend(self) -> None:
        """Call this once a second."""
        if self._process and self._process.poll() is not None:
            self.close()
        if self._process is None and time.monotonic() >= self._next_start and self._is_needed():
            self._start()

    def _is_needed(self) -> bool:
        if not self._while_needed:
            return True
        with self._store.reading() as db:
            has_work = deferrals.any_waiting(db) or bool(watchers.wanted(db))
            return has_work and jobs.working_triggerer(self._store, db) is None

    def _start(self) -> None:
        command = [sys.executable, "-P", "-u", "-m", "airflow_lite.triggerer"]
        command += ["--while-needed"] if self._while_needed else []
        # It ends when this pipe closes, so it does not outlive us even if we are killed.
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True)
        self._next_start = time.monotonic() + _RESTART_SECONDS

    def close(self) -> None:
        if self._process is None:
            return
        with self._process as process:
            process.terminate()
            with suppress(subprocess.TimeoutExpired):
                process.wait(_STOP_SECONDS)
            process.kill()
        self._process = None
