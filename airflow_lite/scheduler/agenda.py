"""What the scheduler has to look at again, and when."""

import heapq
import itertools
from collections.abc import Hashable, Iterator
from datetime import datetime, timedelta
from typing import Generic, TypeVar

Subject = TypeVar("Subject", bound=Hashable)


class Agenda(Generic[Subject]):
    """Holds the earliest moment for each subject. Looking at one too early must be harmless."""

    def __init__(self) -> None:
        self._heap: list[tuple[datetime, int, Subject]] = []
        self._due: dict[Subject, datetime] = {}
        self._numbers = itertools.count()

    def add(self, subject: Subject, moment: datetime) -> None:
        if subject not in self._due or moment < self._due[subject]:
            self._due[subject] = moment
            heapq.heappush(self._heap, (moment, next(self._numbers), subject))

    @property
    def earliest(self) -> datetime | None:
        return self._heap[0][0] if self._heap else None

    def take_due(self, now: datetime) -> Iterator[Subject]:
        while self._heap and self._heap[0][0] <= now:
            moment, _, subject = heapq.heappop(self._heap)
            if self._due.get(subject) == moment:
                del self._due[subject]
                yield subject


def is_due(moment: datetime | None, interval: timedelta, now: datetime) -> bool:
    """Return whether periodic work is due, also when the clock has been set back."""
    return moment is None or not now < moment <= now + interval
