"""Processes that have parsed one unchanged file, and wait a moment for the next.

A process of its own would cost several times as much as the parse. Since one file can affect
another here, such a process may only confirm a result, never change one.
"""

import time
from collections import defaultdict
from typing import NamedTuple

from airflow_lite.processes.child import Child

_LIFETIME_SECONDS = 1
"""Whatever a library has cached is at most this old."""


class Shared(NamedTuple):
    child: Child
    template: object
    born: float


class SharedProcesses:
    def __init__(self) -> None:
        self._vacant: defaultdict[object, list[Shared]] = defaultdict(list)

    def offer(self, process: Shared) -> None:
        self._vacant[process.template].append(process)

    def take(self, template: object) -> Shared | None:
        while self._vacant[template]:
            process = self._vacant[template].pop()
            if not process.child.is_over and time.monotonic() - process.born < _LIFETIME_SECONDS:
                return process
            process.child.dismiss()
        return None

    def dismiss(self) -> None:
        while self._vacant:
            for process in self._vacant.popitem()[1]:
                process.child.dismiss()
