"""Wakes the processes of this machine when another has committed something.

A ring carries nothing and may be lost: the database says what happened, and each listener also
looks there once a second. Named pipes serve, since a socket's path may be only 107 bytes long.
"""

import errno
import os
from contextlib import suppress
from pathlib import Path

_SUFFIX = ".bell"


class Doorbell:
    def __init__(self, folder: Path, role: str) -> None:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._path = folder / f"{role}-{os.urandom(8).hex()}{_SUFFIX}"
        draft = self._path.with_suffix(".draft")  # Whoever finds a bell with no reader removes it.
        os.mkfifo(draft, 0o600)
        self._descriptor = os.open(draft, os.O_RDWR | os.O_NONBLOCK)
        draft.rename(self._path)

    def fileno(self) -> int:
        return self._descriptor

    def silence(self) -> None:
        with suppress(BlockingIOError):
            os.read(self._descriptor, 65536)

    def close(self) -> None:
        self._path.unlink(missing_ok=True)
        os.close(self._descriptor)


def ring(folder: Path, role: str = "") -> None:
    """Ring the bells of one role, or all."""
    with suppress(OSError):
        for name in os.listdir(folder):
            if name.endswith(_SUFFIX) and name.startswith(role):
                _ring(os.path.join(folder, name))


def _ring(path: str) -> None:
    try:
        descriptor = os.open(path, os.O_WRONLY | os.O_NONBLOCK)
    except OSError as error:
        if error.errno == errno.ENXIO:
            Path(path).unlink(missing_ok=True)
        return
    with suppress(BlockingIOError, BrokenPipeError):
        os.write(descriptor, b"!")
    os.close(descriptor)
