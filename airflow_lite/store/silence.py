"""Times how long other machines have been silent, trusting no clock but this process's own."""

import time
from collections.abc import Mapping
from datetime import datetime

_LONGEST_GAP_SECONDS = 2


class Silences:
    """Only time that was watched counts. While the database is away no one can be heard, and a
    supervisor that outlasts the outage must get to store the results that it has kept.
    """

    def __init__(self) -> None:
        self._seconds: dict[tuple[int, datetime], float] = {}
        self._last_look = time.monotonic()

    def longer_than(self, limit: float, heartbeats: Mapping[int, datetime]) -> set[int]:
        """Take the latest heartbeats by job id, and return the jobs that have stood still."""
        now, before = time.monotonic(), self._seconds
        watched, self._last_look = min(now - self._last_look, _LONGEST_GAP_SECONDS), now
        self._seconds = {
            beat: before[beat] + watched if beat in before else 0 for beat in heartbeats.items()
        }
        return {job_id for (job_id, _), seconds in self._seconds.items() if seconds > limit}
