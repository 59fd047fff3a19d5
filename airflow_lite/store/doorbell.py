"""Wakes the processes of this machine when another has committed something.

A ring carries nothing and may be lost: the database says what happened, and each listener also
looks there once a second. Named pipes serve, since a socket's path may be only 107 bytes long.
"""

import errno
import os
from collections.abc import Callable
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
        self.on_close: Callable[[], None] = lambda: None

    def fileno(self) -> int:
        return self._descriptor

    def ring(self) -> None:
        _ring(str(self._path))

    def silence(self) -> None:
        with suppress(BlockingIOError):
            os.read(self._descriptor, 65536)

    def close(self) -> None:
        self.on_close()
        self._path.unlink(missing_ok=True)
        os.close(self._descriptor)


def ring(folder: Path, role: str = "") -> bool:
    """Ring the bells of one role, or all, and return whether there were any."""
    is_heard = False
    with suppress(OSError):
        for name in os.listdir(folder):
            if name.endswith(_SUFFIX) and name.startswith(role):
                is_heard |= _ring(os.path.join(folder, name))
    return is_heard


def _ring(path: str) -> bool:
    try:
        descriptor = os.open(path, os.O_WRONLY | os.O_NONBLOCK)
    except OSError as error:
        if error.errno == errno.ENXIO:
            Path(path).unlink(missing_ok=True)
        return False
    with suppress(BlockingIOError, BrokenPipeError):
        os.write(descriptor, b"!")
    os.close(descriptor)
    return True
