"""Remembers, across a crash of the process, whose code was running at that moment."""

import json
import mmap
import os
from pathlib import Path

LANES = 32
_SIZE = LANES * 8


class Witness:
    """`running[lane]` is the row id of the instance whose trigger runs there now, or 0."""

    def __init__(self, folder: Path) -> None:
        descriptor = os.open(folder / "triggerer.running", os.O_RDWR | os.O_CREAT, 0o600)
        os.ftruncate(descriptor, _SIZE)
        self.running = memoryview(mmap.mmap(descriptor, _SIZE)).cast("q")
        os.close(descriptor)
        self._suspects = folder / "triggerer.suspects"

    def culprits(self) -> set[int]:
        """Return who was running at both of the last two deaths. Once can be chance."""
        present = set(self.running) - {0}
        noted = self._suspects.read_text() if self._suspects.exists() else ""
        before = set(json.loads(noted or "[]"))
        self._suspects.write_text(json.dumps(sorted(present - before)))
        for lane in range(LANES):
            self.running[lane] = 0
        return present & before
