"""Where a process's output goes, with secrets masked.

A task writes straight to its log file, so no other process's death can block it or cut it short.
"""

import io
import logging
import os
import sys
from contextlib import suppress
from typing import Any

from airflow_lite.config.settings import Settings
from airflow_lite.runtime.scrubbing import Scrubbing
from airflow_lite.sdk.masking import masker
from airflow_lite.wire.log_file import open_log

_scrubbing = Scrubbing()


class _MaskedOutput(io.FileIO):
    def write(self, data: Any) -> int:
        masked = data
        if masker().secrets:
            text = bytes(data).decode(errors="surrogateescape")
            masked = masker().text(text).encode(errors="surrogateescape")
        rest = memoryview(masked)
        with suppress(OSError):  # A full log disk must not fail the task's real work.
            while rest:
                rest = rest[os.write(self.fileno(), rest) :]
        return len(data)


def log_to_terminal(settings: Settings) -> None:
    """Send prints and `logging` through masked streams on the standard descriptors."""
    sys.stdout.flush()
    sys.stdout, sys.stderr = _masked_stream(1), _masked_stream(2)
    level = settings.logging_level.upper()
    logging.basicConfig(stream=sys.stdout, level=level, format=settings.log_format, force=True)
    logging.logMultiprocessing = False
    masker().on_new_secret = _scrubbing.add_secret
    for secret in masker().secrets:
        _scrubbing.add_secret(secret)


def redirect_to(path: str | None) -> None:
    if path is None:
        return
    try:
        _become_output(open_log(path))
    except OSError as error:
        os.dup2(2, 1)
        print(f"The log {path} cannot be written ({error.strerror}), so it follows here.")


def discard_output() -> None:
    _become_output(os.open(os.devnull, os.O_WRONLY))
    masker().on_new_secret, _scrubbing.is_output_kept = None, False


def settle() -> None:
    """Return once everything that was written is in the log."""
    for stream in (sys.stdout, sys.stderr):
        with suppress(ValueError, OSError, AttributeError):  # User code may have replaced it.
            stream.flush()
    _scrubbing.stop()


def _become_output(descriptor: int) -> None:
    os.dup2(descriptor, 1)
    os.dup2(descriptor, 2)
    os.close(descriptor)


def _masked_stream(descriptor: int) -> io.TextIOWrapper:
    raw = _MaskedOutput(descriptor, "w", closefd=False)
    return io.TextIOWrapper(
        io.BufferedWriter(raw), encoding="utf-8", errors="backslashreplace", line_buffering=True
    )
