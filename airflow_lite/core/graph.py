"""A DAG's spec with its edges indexed."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from functools import cached_property
from graphlib import TopologicalSorter

from airflow_lite.core.errors import NotFound, suggestion
from airflow_lite.core.records import RunOptions
from airflow_lite.core.spec import DagSpec, TaskSpec

Edges = Mapping[str, Sequence[str]]


class Graph:
    def __init__(self, spec: DagSpec) -> None:
        self.spec = spec
        self.tasks = {task.task_id: task for task in spec.tasks}
        self.downstream: Edges = {task.task_id: task.downstream for task in spec.tasks}
        self.upstream: dict[str, list[str]] = {task_id: [] for task_id in self.tasks}
        for task in spec.tasks:
            for child in task.downstream:
                self.upstream[child].append(task.task_id)

    def task(self, task_id: str) -> TaskSpec:
        if task_id not in self.tasks:
            nearest = suggestion(task_id, self.tasks)
            raise NotFound(f"The DAG {self.spec.dag_id!r} has no task {task_id!r}.{nearest}")
        return self.tasks[task_id]

    def tasks_in_run(self, logical_date: datetime | None, options: RunOptions) -> list[TaskSpec]:
        chosen = self.tasks if options.only_tasks is None else set(options.only_tasks)
        return [
            task
            for task in self.spec.tasks
            if task.task_id in chosen and _covers(task, logical_date)
        ]

    def descendants(self, task_ids: Iterable[str]) -> set[str]:
        return _reachable(task_ids, self.downstream)

    def ancestors(self, task_ids: Iterable[str]) -> set[str]:
        return _reachable(task_ids, self.upstream)

    def setups_and_teardowns(self, task_ids: Iterable[str]) -> set[str]:
        """Return what must be set up and torn down again if these tasks run again."""
        tasks = [self.tasks[task_id] for task_id in task_ids if task_id in self.tasks]
        setups = {setup for task in tasks if not task.is_teardown for setup in task.setups}
        setups |= {task.task_id for task in tasks if task.is_setup}
        return setups | {c for s in setups for c in self.downstream[s] if self.tasks[c].is_teardown}

    @cached_property
    def dependents(self) -> Mapping[str, list[str]]:
        """For each task, those that need its result without being its children."""
        found = defaultdict(list)
        for task in self.spec.tasks:
            for source in {*task.setups, *(task.expansion.sources() if task.expansion else ())}:
                found[source].append(task.task_id)
        return dict(found)

    @cached_property
    def priorities(self) -> dict[str, int]:
        """Each task's weight, summed with those of its relatives as its weight rule says."""
        totals = {task.task_id: task.priority_weight for task in self.spec.tasks}
        for rule, edges in (("downstream", self.downstream), ("upstream", self.upstream)):
            if task_ids := [task.task_id for task in self.spec.tasks if task.weight_rule == rule]:
                weights = self._reachable_weights(edges)
                totals |= {task_id: totals[task_id] + weights[task_id] for task_id in task_ids}
        return {task_id: _storable(total) for task_id, total in totals.items()}

    def priority(self, task_id: str, tries_made: int) -> int:
        if weights := self.tasks[task_id].weights_by_try:
            return _storable(weights[min(tries_made, len(weights) - 1)])
        return self.priorities[task_id]

    def _reachable_weights(self, edges: Edges) -> dict[str, int]:
        # Sets of tasks are bits of an integer, which keeps a chain of 10,000 tasks quick.
        bit = {task_id: 1 << number for number, task_id in enumerate(self.tasks)}
        with_weight: dict[int, int] = defaultdict(int)
        reach: dict[str, int] = {}
        for task_id in TopologicalSorter(edges).static_order():
            with_weight[self.tasks[task_id].priority_weight] |= bit[task_id]
            reach[task_id] = 0
            for relative in edges[task_id]:
                reach[task_id] |= reach[relative] | bit[relative]
        return {
            task_id: sum(weight * (bits & has).bit_count() for weight, has in with_weight.items())
            for task_id, bits in reach.items()
        }


def _storable(weight: int) -> int:
    limit = 2**31 - 1
    return max(-limit, min(weight, limit))


def _covers(task: TaskSpec, date: datetime | None) -> bool:
    return date is None or (task.start_date or date) <= date <= (task.end_date or date)


def _reachable(start: Iterable[str], edges: Edges) -> set[str]:
    found: set[str] = set()
    frontier = list(start)
    while frontier:
        fresh = [relative for relative in edges.get(frontier.pop(), ()) if relative not in found]
        found.update(fresh)
        frontier += fresh
    return found
