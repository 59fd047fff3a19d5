"""A try's log file, which its process and its supervisor both append to."""

import os

_FLAGS = os.O_WRONLY | os.O_CREAT | os.O_APPEND


def open_log(path: str) -> int:
    os.makedirs(os.path.dirname(path), exist_ok=True)
    return os.open(path, _FLAGS, 0o600)
