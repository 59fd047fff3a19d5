"""A supervisor's promise to other machines: if it falls silent, its tasks end in time.

The lease is a file with a deadline and the tokens of the launches that it covers. A watchdog
process enforces it, since the supervisor itself may be dead or frozen.
"""

import os
import subprocess
import sys
import time
from collections.abc import Collection
from contextlib import suppress

from airflow_lite.store.jobs import Job

_SHARE_OF_THRESHOLD = 0.8
"""The rest is the watchdog's time to do its work."""


class Lease:
    def __init__(self, job: Job) -> None:
        settings = job.store.settings
        self.seconds = settings.zombie_threshold * _SHARE_OF_THRESHOLD
        self._job, self._deadline = job, 0.0
        self._path = settings.run_folder / "leases" / job.lock_path.name
        self._path.parent.mkdir(exist_ok=True)
        self._watchdog: subprocess.Popen[bytes] | None = None
        self._failed: set[str] = set()
        self.renew([])

    @property
    def has_lapsed(self) -> bool:
        return time.monotonic() >= self._deadline

    def has_failed(self, token: str) -> bool:
        """Return whether the watchdog has had reason to kill a launch."""
        return self.has_lapsed or token in self._failed

    def renew(self, tokens: Collection[str]) -> None:
        """Move the deadline as far as the job's latest stored heartbeat allows."""
        deadline = self._job.last_beat + self.seconds
        if deadline == self._deadline:
            return
        if self.has_lapsed:
            self._failed = set(tokens)
        with suppress(OSError):  # On a full disk the old deadline stands, which is safe.
            draft = self._path.with_suffix(".draft")
            draft.write_text("".join(f"{line}\n" for line in (deadline, *tokens)))
            os.replace(draft, self._path)
            self._deadline = deadline
        if self._watchdog is None or self._watchdog.poll() is not None:
            command = [sys.executable, "-P", "-m", "airflow_lite.worker.watchdog", str(self._path)]
            self._watchdog = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, start_new_session=True
            )

    def cover(self, tokens: list[str]) -> bool:
        """Add launches, and return whether it is safe to start them."""
        try:
            with self._path.open("a") as file:
                file.write("".join(f"{token}\n" for token in tokens))
        except OSError:
            return False
        return not self.has_lapsed

    def close(self) -> None:
        self._path.unlink(missing_ok=True)
        if self._watchdog:
            self._watchdog.kill()
            self._watchdog.communicate()
