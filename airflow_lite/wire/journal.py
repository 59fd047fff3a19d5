"""A launch's own file: locked while its process lives, and holding its result until stored.

It lets a supervisor take over from one that was killed, with nothing lost and nothing repeated.
"""

import os
from contextlib import suppress
from dataclasses import dataclass
from typing import Self

import msgspec

from airflow_lite.core.launch import Outcome
from airflow_lite.wire.frames import frame, take_message
from airflow_lite.wire.messages import Began, Finished


def append(descriptor: int, entry: Began | Outcome | Finished) -> None:
    data = memoryview(frame(entry))
    while data:
        data = data[os.write(descriptor, data) :]


@dataclass
class Journal:
    exists: bool = False
    pid: int | None = None
    outcome: Outcome | None = None
    is_finished: bool = False

    @classmethod
    def read(cls, path: str) -> Self:
        journal = cls()
        # After a power cut, the end of a file can be anything.
        with suppress(FileNotFoundError, msgspec.DecodeError), open(path, "rb") as file:
            journal.exists, stream = True, bytearray(file.read())
            while (entry := take_message(stream)) is not None:
                match entry:
                    case Began():
                        journal.pid = entry.pid
                    case Outcome():
                        journal.outcome = entry
                    case Finished():
                        journal.is_finished = True
        return journal
