"""The task instances of one run, and what their upstream tasks allow each of them to do.

Counts are kept up to date as states change, so the cost of a change follows the edges of that
one task and not the size of the run.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from airflow_lite.core.graph import Graph
from airflow_lite.core.limits import MOST_MAPPED
from airflow_lite.core.records import RunOptions
from airflow_lite.core.spec import Length, TaskSpec
from airflow_lite.core.states import FAILED, FINISHED, RunState, TaskState
from airflow_lite.core.trigger_rules import BLOCK, RULES, RUN, SKIP, Tally, decide

_COMBINE = {"product": math.prod, "sum": sum, "shortest": min, "longest": max}


@dataclass(slots=True, eq=False)
class Instance:
    """What scheduling needs of a row of `task_instance`."""

    id: int
    task_id: str
    map_index: int
    state: TaskState | None
    try_number: int = 0
    max_tries: int = 0
    is_forced: bool = False
    end_date: datetime | None = None
    resume_at: datetime | None = None
    output_length: int | None = None
    skips: tuple[str, ...] | None = None

    @property
    def name(self) -> str:
        return self.task_id if self.map_index < 0 else f"{self.task_id}[{self.map_index}]"


class Verdict(NamedTuple):
    state: TaskState | None
    """Where the instance goes next. None is to wait."""
    reason: str = ""


GO = Verdict(RUN)


class Progress:
    def __init__(self, graph: Graph, options: RunOptions, instances: Iterable[Instance]) -> None:
        self.graph, self.options = graph, options
        self.by_id: dict[int, Instance] = {}
        self.by_task: dict[str, dict[int, Instance]] = {task_id: {} for task_id in graph.tasks}
        self.states: Counter[TaskState | None] = Counter()
        self._own = {task_id: Tally() for task_id in graph.tasks}
        self._upstream = {task_id: Tally() for task_id in graph.tasks}
        self._ruled_out_by: dict[str, set[Instance]] = defaultdict(set)
        self._strays = 0
        """Instances under way whose task the DAG has lost. The run waits for them."""
        for instance in instances:
            self.put(instance)
        if options.only_tasks is None:
            # As in Airflow, a task waits in vain for a parent that is outside this run's dates.
            for task_id in (task_id for task_id, found in self.by_task.items() if not found):
                for child in graph.downstream[task_id]:
                    self._upstream[child].pending += 1

    def put(self, instance: Instance) -> None:
        """Add an instance, or replace it with a newer reading of its row."""
        if instance.task_id in self.graph.tasks:
            if known := self.by_id.get(instance.id):
                self._count(known, -1)
            self.by_id[instance.id] = self.by_task[instance.task_id][instance.map_index] = instance
            self._count(instance, 1)
        elif instance.state not in FINISHED:
            self._strays += 1

    def drop(self, instance: Instance) -> None:
        self._count(instance, -1)
        del self.by_id[instance.id], self.by_task[instance.task_id][instance.map_index]

    def move(self, instance: Instance, state: TaskState | None) -> None:
        self._count(instance, -1)
        instance.state = state
        self._count(instance, 1)

    def affected_by(self, instance: Instance) -> Iterator[tuple[str, int | None]]:
        """Yield the tasks whose verdict this result may change, with an index if only one's."""
        task = self.graph.tasks[instance.task_id]
        for task_id in (
            *task.downstream,
            *self.graph.dependents.get(task.task_id, ()),
            *(skipped for skipped in instance.skips or () if skipped in self.graph.tasks),
        ):
            is_paired = instance.map_index >= 0 and self._are_paired(task, task_id)
            yield task_id, instance.map_index if is_paired else None

    def verdict(self, task: TaskSpec, map_index: int) -> Verdict:
        """Apply branching, setup tasks and the trigger rule to an instance that has no state."""
        if self.options.ignore_upstream:
            return GO
        for source in self._ruled_out_by.get(task.task_id, ()):
            if source.map_index == map_index or not self._are_paired(task, source.task_id):
                return Verdict(SKIP, f"The task {source.task_id!r} chose another path.")
        state = decide(task.trigger_rule, self._upstream_tally(task, map_index))
        if state is not RUN:
            rule = task.trigger_rule
            return Verdict(state, f"Its trigger rule, {rule}, needs {RULES[rule].needs}.")
        return self._setup_verdict(task, map_index)

    def length(self, formula: Length) -> int | None:
        """Return how many instances a mapped task has, or None if its inputs do not say."""
        if formula.kind == "literal":
            return formula.count
        if formula.kind == "output":
            return self._output_length(formula.task_id)
        parts = [self.length(part) for part in formula.of]
        return None if None in parts else int(_COMBINE[formula.kind](parts))  # type: ignore[operator]

    def input_verdict(self, formula: Length) -> Verdict:
        """Return whether a mapped task can be expanded, or else what becomes of it."""
        length = self.length(formula)
        if length is not None:
            text = f"It is mapped over {length} inputs, and {MOST_MAPPED} is the limit."
            return GO if length <= MOST_MAPPED else Verdict(TaskState.FAILED, text)
        sources = [self._own[task_id] for task_id in formula.sources() if task_id in self._own]
        if any(source.pending for source in sources):
            return Verdict(None, "It is mapped over a result that does not exist yet.")
        is_skipped = any(s.skipped for s in sources) and not any(s.failures for s in sources)
        return Verdict(SKIP if is_skipped else BLOCK, "What it is mapped over gave no result.")

    @property
    def unfinished(self) -> int:
        return len(self.by_id) + self._strays - sum(self.states[state] for state in FINISHED)

    def result(self) -> tuple[RunState, Instance | None]:
        """Return the state of a run whose instances have all ended, and the one that decided it."""
        counted = {
            task.task_id
            for task in self.graph.spec.tasks
            if self.by_task[task.task_id] and (not task.is_teardown or task.on_failure_fail_dagrun)
        }
        leaves = [
            instance
            for task in self.graph.spec.tasks
            if task.task_id in counted and counted.isdisjoint(task.downstream)
            for instance in self.by_task[task.task_id].values()
        ]
        if any(leaf.state in FAILED for leaf in leaves):
            failed = (i for i in self.by_id.values() if i.state is TaskState.FAILED)
            return RunState.FAILED, next(failed, leaves[-1])
        return self.options.marked or RunState.SUCCESS, leaves[-1] if leaves else None

    def _count(self, instance: Instance, sign: int) -> None:
        task, state = self.graph.tasks[instance.task_id], instance.state
        self.states[state] += sign
        self._own[task.task_id].add(state, sign)
        for child in task.downstream:
            if not self._are_paired(task, child):
                self._upstream[child].add(state, sign)
        if instance.skips and state in FINISHED:
            for task_id in instance.skips:
                sources = self._ruled_out_by[task_id]
                (sources.add if sign > 0 else sources.discard)(instance)

    def _are_paired(self, task: TaskSpec, other_id: str) -> bool:
        group = task.mapped_group
        return group is not None and group == self.graph.tasks[other_id].mapped_group

    def _relevant(self, task: TaskSpec, index: int, other_id: str) -> list[TaskState | None]:
        instances = self.by_task[other_id]
        if index >= 0 and self._are_paired(task, other_id):
            counterpart = instances.get(index) or instances.get(-1)
            return [counterpart.state] if counterpart else []
        return [instance.state for instance in instances.values()]

    def _upstream_tally(self, task: TaskSpec, index: int) -> Tally:
        tally = self._upstream[task.task_id]
        if task.mapped_group is None:
            return tally
        paired = [up for up in self.graph.upstream[task.task_id] if self._are_paired(task, up)]
        return tally.including(state for up in paired for state in self._relevant(task, index, up))

    def _setup_verdict(self, task: TaskSpec, index: int) -> Verdict:
        if task.trigger_rule == "all_done_setup_success":
            parents = self.graph.upstream[task.task_id]
            rule, setups = "one_success", [p for p in parents if self.graph.tasks[p].is_setup]
        elif task.setups and not task.is_teardown and task.trigger_rule != "always":
            rule, setups = "all_success", list(task.setups)
        else:
            return GO
        tally = Tally().including(state for s in setups for state in self._relevant(task, index, s))
        state = decide(rule, tally)
        return GO if state is RUN else Verdict(state, f"It needs the setup of {', '.join(setups)}.")

    def _output_length(self, task_id: str) -> int | None:
        instances = self.by_task.get(task_id)
        if not instances or self._own[task_id].pending:
            return None
        if self.graph.tasks[task_id].expansion is None:
            only = instances.get(-1)
            return only.output_length if only else None
        return sum(
            1 for i in instances.values() if i.output_length and i.state is TaskState.SUCCESS
        )
