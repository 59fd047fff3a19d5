"""Starts a fresh Python that loads the authoring API and then waits for its assignment."""

import atexit
import socket
import subprocess
import sys
from typing import NamedTuple


class Interpreter(NamedTuple):
    process: subprocess.Popen[bytes]
    line: socket.socket


_started_early: list[Interpreter] = []


def start_early() -> None:
    """For a command that will parse: one loads while the command itself still does."""
    _started_early.append(_spawn())
    atexit.register(_end_unused)


def take() -> Interpreter:
    return _started_early.pop() if _started_early else _spawn()


def _end_unused() -> None:
    for unused in _started_early:
        unused.process.kill()


def _spawn() -> Interpreter:
    own_end, other_end = socket.socketpair()
    with other_end:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", "airflow_lite.runtime", str(other_end.fileno())],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            pass_fds=[other_end.fileno()],
            start_new_session=True,
        )
    return Interpreter(process, own_end)
