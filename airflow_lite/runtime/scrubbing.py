"""Masks what subprocesses write straight to a task's log.

That takes a filter process, so it starts only when a task that knows a secret starts a program.
"""

import os
import sys
from contextlib import suppress
from typing import TYPE_CHECKING

from airflow_lite.sdk.masking import logs_program_output

if TYPE_CHECKING:
    from subprocess import Popen

_STARTS_A_PROGRAM = frozenset({"subprocess.Popen", "os.system", "os.posix_spawn", "os.spawn"})
_FILTER = os.path.join(os.path.dirname(__file__), "scrub_filter.py")
_DRAIN_SECONDS = 2


class Scrubbing:
    def __init__(self) -> None:
        self._secrets: list[str] = []
        self._filter: Popen[bytes] | None = None
        self._is_on = False
        self.is_output_kept = True

    def add_secret(self, secret: str) -> None:
        if not self._secrets:
            sys.addaudithook(self._on_event)
        self._secrets.append(secret)
        if self._filter:
            self._send(secret)

    def stop(self) -> None:
        if self._filter:
            from subprocess import TimeoutExpired

            for descriptor in (1, 2):
                os.dup2(self._log, descriptor)
            # A program left in the background keeps the pipe, and the filter, for itself.
            with suppress(TimeoutExpired):
                self._filter.wait(_DRAIN_SECONDS)
            for descriptor in (self._log, self._secrets_out):
                os.close(descriptor)
            self._filter, self._is_on = None, False

    def _on_event(self, event: str, _: object) -> None:
        if event in _STARTS_A_PROGRAM and not self._is_on and self._is_needed():
            self._is_on = True
            self._start()

    def _is_needed(self) -> bool:
        return self.is_output_kept and not logs_program_output.get() and not os.isatty(1)

    def _start(self) -> None:
        from subprocess import Popen

        secrets_in, self._secrets_out = os.pipe()
        text_in, text_out = os.pipe()
        self._log = os.dup(1)
        command = [sys.executable, "-I", "-S", _FILTER, str(secrets_in)]
        self._filter = Popen(command, stdin=text_in, pass_fds=[secrets_in])
        for secret in self._secrets:
            self._send(secret)
        for descriptor in (1, 2):
            os.dup2(text_out, descriptor)
        for descriptor in (secrets_in, text_in, text_out):
            os.close(descriptor)

    def _send(self, secret: str) -> None:
        with suppress(OSError), open(self._secrets_out, "wb", closefd=False) as pipe:
            pipe.write(secret.encode(errors="surrogateescape") + b"\0")
