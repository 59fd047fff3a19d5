"""Sends what a trigger logs to the log of its task."""

import logging
from contextlib import suppress

from airflow_lite.sdk.masking import masker
from airflow_lite.triggerer.lanes import current_watch


class TaskLogHandler(logging.StreamHandler):  # type: ignore[type-arg]
    """Everything that is not a trigger's goes to standard error."""

    def format(self, record: logging.LogRecord) -> str:
        return masker().text(super().format(record))

    def emit(self, record: logging.LogRecord) -> None:
        watch = current_watch.get(None)
        if watch is None or watch.log_path is None:
            super().emit(record)
            return
        # Opened for each line, because there are more waits than a process may have files.
        with (
            suppress(OSError),  # The log may be on another machine.
            open(watch.log_path, "a", encoding="utf-8", errors="backslashreplace") as log,
        ):
            log.write(self.format(record) + "\n")
