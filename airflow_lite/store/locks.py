"""File locks as proof of life. The kernel drops one only when all its holders are gone."""

import fcntl
import os
from pathlib import Path


def hold(path: Path | str) -> int:
    """Create and lock a file, and return the descriptor that holds the lock.

    Raises `BlockingIOError` if someone else holds it.
    """
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT | os.O_APPEND, 0o600)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        os.close(descriptor)
        raise
    return descriptor


def is_held(path: Path | str) -> bool | None:
    """Return None if there is no such file, as for a process of another machine."""
    try:
        with open(path, "rb") as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except FileNotFoundError:
        return None
    except BlockingIOError:
        return True
    return False
