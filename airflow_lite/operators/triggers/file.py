"""Triggers that watch the file system."""

import os
from collections.abc import AsyncIterator
from glob import iglob
from typing import ClassVar

from airflow_lite.operators.triggers.base import BaseEventTrigger, TriggerEvent
from airflow_lite.operators.triggers.polling import PollingTrigger


def has_files(pattern: str, recursive: bool) -> bool:
    """Whether the pattern matches a file, or a folder with a file somewhere in it."""
    return any(
        os.path.isfile(path) or any(files for _, _, files in os.walk(path))
        for path in iglob(pattern, recursive=recursive)
    )


class FileTrigger(PollingTrigger):
    fields = ("filepath", "recursive", "poke_interval")

    def __init__(
        self,
        filepath: str,
        recursive: bool = False,
        poke_interval: float = 5.0,
        poll_interval: float | None = None,
    ) -> None:
        """`poll_interval` is the older spelling."""
        super().__init__()
        self.filepath = filepath
        self.recursive = recursive
        self.poke_interval = poll_interval or poke_interval

    def run(self) -> AsyncIterator[TriggerEvent]:
        return self.poll(lambda: has_files(self.filepath, self.recursive), self.poke_interval)


class FileDeleteTrigger(PollingTrigger, BaseEventTrigger):
    """Fires when the file appears, and deletes it."""

    fields: ClassVar[tuple[str, ...]] = ("filepath", "poke_interval")

    def __init__(self, filepath: str, poke_interval: float = 5.0) -> None:
        super().__init__()
        self.filepath = filepath
        self.poke_interval = poke_interval

    def run(self) -> AsyncIterator[TriggerEvent]:
        return self.poll(self._take, self.poke_interval)

    def _take(self) -> bool:
        try:
            os.remove(self.filepath)
        except FileNotFoundError:
            return False
        return True


class DirectoryFileDeleteTrigger(FileDeleteTrigger):
    fields = ("directory", "filename", "poke_interval")

    def __init__(self, *, directory: str, filename: str, poke_interval: float = 5.0) -> None:
        super().__init__(os.path.join(directory, filename), poke_interval)
        self.directory, self.filename = directory, filename
