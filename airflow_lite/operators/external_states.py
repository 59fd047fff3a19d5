"""Reads how far the runs or tasks of another DAG have come."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from airflow_lite.core.requests import FindInstances, FindRuns
from airflow_lite.sdk.backend import ask
from airflow_lite.sdk.state_queries import tasks_of_group

Verdict = Literal["failed", "skipped", "success"]


@dataclass
class Awaited:
    """Some runs of a DAG, by date or by id; or some tasks, or a group, in each of those runs."""

    dag_id: str
    dates: list[datetime] | None = None
    run_ids: list[str] | None = None
    task_ids: Collection[str] | None = None
    group_id: str | None = None

    def verdict(
        self, allowed: Collection[str], failed: Collection[str] = (), skipped: Collection[str] = ()
    ) -> Verdict | None:
        """One bad state decides. Success takes every state to be allowed, and nothing missing."""
        states, is_complete = self._states()
        if not states.isdisjoint(failed):
            return "failed"
        if not states.isdisjoint(skipped):
            return "skipped"
        return "success" if is_complete and states.issubset(allowed) else None

    def _states(self) -> tuple[set[str | None], bool]:
        run_count = len(set(self.run_ids or self.dates or ()))
        if not run_count:
            return set(), True
        if not (self.task_ids or self.group_id):
            runs = ask(FindRuns(self.dag_id, run_ids=self.run_ids, dates=self.dates))
            return {run.state for run in runs}, len(runs) >= run_count
        task_ids = list(self.task_ids or tasks_of_group(self.dag_id, self.group_id or ""))
        found: dict[tuple[str, str], set[str | None]] = defaultdict(set)
        for instance in ask(FindInstances(self.dag_id, self.run_ids, self.dates, task_ids)):
            # A mapped task that shrank leaves removed instances behind.
            if instance.map_index < 0 or instance.state != "removed":
                found[instance.run_id, instance.task_id].add(instance.state)
        return set().union(*found.values()), len(found) >= max(run_count * len(task_ids), 1)
