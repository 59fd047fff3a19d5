"""What a task's trigger rule makes of the states of its upstream instances."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from airflow_lite.core.states import FINISHED, TaskState

RUN, SKIP, BLOCK = TaskState.SCHEDULED, TaskState.SKIPPED, TaskState.UPSTREAM_FAILED


@dataclass(slots=True)
class Tally:
    """Counts of upstream instances. Removed ones are not counted."""

    success: int = 0
    failed: int = 0
    upstream_failed: int = 0
    skipped: int = 0
    pending: int = 0

    def add(self, state: TaskState | None, count: int = 1) -> None:
        if state is not TaskState.REMOVED:
            field = state if state is not None and state in FINISHED else "pending"
            setattr(self, field, getattr(self, field) + count)

    def including(self, states: Iterable[TaskState | None]) -> "Tally":
        tally = Tally(self.success, self.failed, self.upstream_failed, self.skipped, self.pending)
        for state in states:
            tally.add(state)
        return tally

    @property
    def failures(self) -> int:
        return self.failed + self.upstream_failed

    @property
    def done(self) -> bool:
        return not self.pending

    @property
    def total(self) -> int:
        return self.success + self.failures + self.skipped + self.pending


@dataclass(frozen=True)
class Rule:
    needs: str
    outcomes: Callable[[Tally], list[tuple[int, TaskState]]]
    """Conditions with their results. The first that holds decides; if none does, the task waits."""


RULES = {
    "all_success": Rule(
        "every upstream task to succeed",
        lambda t: [(t.failures, BLOCK), (t.skipped, SKIP), (t.done, RUN)],
    ),
    "all_failed": Rule(
        "every upstream task to fail", lambda t: [(t.success + t.skipped, SKIP), (t.done, RUN)]
    ),
    "all_done": Rule("every upstream task to end", lambda t: [(t.done, RUN)]),
    "all_done_setup_success": Rule(
        "every upstream task to end, and one of its setup tasks to succeed",
        lambda t: [(t.done, RUN)],
    ),
    "all_done_min_one_success": Rule(
        "every upstream task to end, none skipped and at least one with success",
        lambda t: [(t.done and t.skipped, SKIP), (t.done and t.success, RUN), (t.done, BLOCK)],
    ),
    "all_skipped": Rule(
        "every upstream task to be skipped",
        lambda t: [(t.success + t.failures, SKIP), (t.done, RUN)],
    ),
    "one_success": Rule(
        "one upstream task to succeed",
        lambda t: [(t.success, RUN), (t.done and t.failures, BLOCK), (t.done, SKIP)],
    ),
    "one_failed": Rule("one upstream task to fail", lambda t: [(t.failures, RUN), (t.done, SKIP)]),
    "one_done": Rule(
        "one upstream task to succeed or fail",
        lambda t: [(t.success + t.failed, RUN), (t.done, SKIP)],
    ),
    "none_failed": Rule(
        "every upstream task to succeed or be skipped",
        lambda t: [(t.failures, BLOCK), (t.done, RUN)],
    ),
    "none_failed_min_one_success": Rule(
        "every upstream task to succeed or be skipped, and at least one to succeed",
        lambda t: [(t.failures, BLOCK), (t.done and t.success, RUN), (t.done, SKIP)],
    ),
    "none_skipped": Rule(
        "every upstream task to end without being skipped",
        lambda t: [(t.skipped, SKIP), (t.done, RUN)],
    ),
    "always": Rule("nothing", lambda t: [(True, RUN)]),
}
RULES["none_failed_or_skipped"] = RULES["none_failed_min_one_success"]
RULES["dummy"] = RULES["always"]


def decide(rule: str, upstream: Tally) -> TaskState | None:
    """Return the state that the task moves to, or None if it has to wait."""
    if not upstream.total:
        return RUN
    return next((state for holds, state in RULES[rule].outcomes(upstream) if holds), None)
