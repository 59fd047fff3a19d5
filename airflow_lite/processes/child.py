"""A child process, seen from its parent."""

import signal
import socket
import subprocess
from collections.abc import Callable
from typing import Any, Self

from airflow_lite.processes import interpreter
from airflow_lite.processes.loop import Loop
from airflow_lite.processes.peer import Peer

_STATUS_WAIT_SECONDS = 1


class Child:
    """Whoever gives it an assignment sets `on_message` and `on_exit`."""

    def __init__(self, loop: Loop, line: socket.socket) -> None:
        self.pid: int | None = None
        self.on_message: Callable[[Any], None] = _ignore
        self.on_exit: Callable[[int | None], None] = _ignore
        self.is_over = False
        self._loop = loop
        self._process: subprocess.Popen[bytes] | None = None
        self._peer = Peer(loop, line, lambda message: self.on_message(message), self._on_hang_up)

    @classmethod
    def in_fresh_interpreter(cls, loop: Loop) -> Self:
        process, line = interpreter.take()
        child = cls(loop, line)
        child._process, child.pid = process, process.pid
        return child

    def send(self, message: object, *descriptors: int) -> None:
        self._peer.send(message, *descriptors)

    def exited(self, status: int | None) -> None:
        """Report the end, after the last messages. None is an unknown status."""
        self._peer.drain()
        if not self.is_over:
            on_exit = self.on_exit
            self.dismiss()
            on_exit(status)

    def dismiss(self) -> None:
        """Hang up and hear no more of it. A process that is waiting for us exits."""
        self.is_over = True
        self.on_message = self.on_exit = _ignore
        self._peer.close()
        self._reap()

    def _on_hang_up(self) -> None:
        # Its template reports the exit status in a moment, unless that has died too.
        process = self._process
        self._loop.after(
            _STATUS_WAIT_SECONDS, lambda: self.exited(process.poll() if process else None)
        )

    def _reap(self) -> None:
        if self._process and self._process.poll() is None:
            self._loop.after(_STATUS_WAIT_SECONDS, self._reap)


def _ignore(_: object) -> None:
    pass


def describe_exit(status: int | None) -> str:
    """Return what happened to a process that ended without a word, as a predicate."""
    if status is None:
        return "ended unexpectedly"
    if status >= 0:
        return f"exited with code {status}"
    hint = ", perhaps because the machine ran out of memory" if status == -signal.SIGKILL else ""
    name = next((each.name for each in signal.Signals if each == -status), f"signal {-status}")
    return f"was killed by {name}{hint}"
