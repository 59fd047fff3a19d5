"""The bars of a Gantt chart, and the chain of tasks that decided a run's length."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

from airflow_lite.core.graph import Graph
from airflow_lite.core.states import TaskState
from airflow_lite.store.database import Row


class Span(NamedTuple):
    state: TaskState | None
    try_number: int
    start: datetime
    end: datetime
    is_wait: bool = False
    """The time in the queue before a try."""


@dataclass(eq=False)
class Lane:
    instance: Row
    spans: list[Span]

    @property
    def end(self) -> datetime:
        return max(span.end for span in self.spans)


class Scale(NamedTuple):
    start: datetime
    length: timedelta

    @classmethod
    def covering(cls, lanes: Sequence[Lane]) -> "Scale":
        start = min(lane.spans[0].start for lane in lanes)
        return cls(start, max(max(lane.end for lane in lanes) - start, timedelta(milliseconds=1)))

    def place(self, span: Span) -> tuple[float, float]:
        """Return the left and the width in percent. The shortest span stays visible."""
        width = max(0.25, (span.end - span.start) / self.length * 100)
        left = min((span.start - self.start) / self.length * 100, 100 - width)
        return round(left, 2), round(width, 2)


def lanes_of(instances: Iterable[Row], ended_tries: Iterable[Row], now: datetime) -> list[Lane]:
    """Return the instances that have been queued or have run, in the order in which they began."""
    tries = defaultdict(list)
    for each in ended_tries:
        tries[each.task_instance_id].append(each)
    lanes = [Lane(row, [*_spans(row, tries[row.id], now)]) for row in instances]
    begun = [lane for lane in lanes if lane.spans]
    return sorted(begun, key=lambda lane: (lane.spans[0].start, lane.spans[0].end))


def _spans(instance: Row, ended: list[Row], now: datetime) -> Iterator[Span]:
    is_newer = not ended or instance.try_number > ended[-1].try_number
    is_queued = instance.state is TaskState.QUEUED
    for each in [*ended, instance] if is_newer and instance.state and not is_queued else ended:
        if each.start_date:
            if each.queued_dttm and each.queued_dttm < each.start_date:
                yield Span(each.state, each.try_number, each.queued_dttm, each.start_date, True)
            yield Span(each.state, each.try_number, each.start_date, each.end_date or now)
    if is_queued and instance.queued_dttm:
        yield Span(instance.state, instance.try_number + 1, instance.queued_dttm, now, True)


def critical_path(graph: Graph, lanes: Sequence[Lane]) -> set[Lane]:
    """Walk back from the last to end, each time to the parent that ended last."""
    last_of = {lane.instance.task_id: lane for lane in sorted(lanes, key=lambda lane: lane.end)}
    path, candidates = set(), list(last_of.values())
    while candidates:
        latest = max(candidates, key=lambda lane: (lane.end, lane.spans[0].start))
        path.add(latest)
        parents = graph.upstream.get(latest.instance.task_id, ())
        candidates = [last_of[parent] for parent in parents if parent in last_of]
    return path
