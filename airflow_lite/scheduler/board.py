"""The scheduler's copy of what is under way. It can be thrown away and read again at any time."""

from __future__ import annotations

from dataclasses import dataclass, field
from datetime import datetime

from airflow_lite.core.graph import Graph
from airflow_lite.core.progress import Instance, Progress
from airflow_lite.core.records import DagRecord, RunRecord
from airflow_lite.core.states import FINISHED, TaskState
from airflow_lite.scheduler.agenda import Agenda
from airflow_lite.scheduler.ready import ReadyQueue


@dataclass(eq=False)
class KnownDag:
    record: DagRecord
    graph: Graph
    runs: dict[int, ActiveRun] = field(default_factory=dict)
    """Those that are running, by row id."""


@dataclass(eq=False)
class ActiveRun:
    dag: KnownDag
    record: RunRecord
    progress: Progress
    is_held: bool
    """By a pause or a broken file. Only instances that someone has forced may start."""
    unsettled: dict[tuple[str, int | None], None] = field(default_factory=dict)
    """Tasks whose verdict may have changed, in order, each with one map index or for all."""
    resumable: list[Instance] = field(default_factory=list)
    """Instances that have their verdict, and wait for a slot or for a moment."""
    waiting_for_past: set[str] = field(default_factory=set)
    expanded: set[str] = field(default_factory=set)

    def notice(self, instance: Instance) -> None:
        """Note what has to be looked at now that the instance has its present state."""
        if instance.state is None:
            self.unsettled[
                instance.task_id, None if instance.map_index < 0 else instance.map_index
            ] = None
        elif instance.state in FINISHED:
            self.unsettled.update(dict.fromkeys(self.progress.affected_by(instance)))
        else:
            self.resumable.append(instance)

    @property
    def has_nothing_under_way(self) -> bool:
        return self.progress.unfinished == self.progress.states[None]


@dataclass
class Board:
    owner: int | None = None
    """The job whose own runs these are. None is the leader, which has all the others."""
    only_forced: bool = False
    set_aside: dict[str, datetime] = field(default_factory=dict)
    """DAGs that made a step fail, and until when they are left off the board."""
    dags: dict[str, KnownDag] = field(default_factory=dict)
    runs: dict[int, ActiveRun] = field(default_factory=dict)
    ready: ReadyQueue = field(default_factory=ReadyQueue)

    dag_agenda: Agenda[str] = field(default_factory=Agenda)
    instance_agenda: Agenda[tuple[int, int]] = field(default_factory=Agenda)
    """By the row ids of the run and the instance."""
    next_sweep: datetime | None = None
    next_upkeep: datetime | None = None
    runs_to_recheck: list[int] = field(default_factory=list)
    """Read again a few at a time, in case their instances were changed by SQL."""

    # What the next step has to do. Dicts serve as sets that keep their order.
    stale_dags: dict[str, None] = field(default_factory=dict)
    stale_runs: dict[int, None] = field(default_factory=dict)
    dags_to_plan: dict[str, None] = field(default_factory=dict)
    runs_to_advance: dict[int, None] = field(default_factory=dict)

    def next_step(self, now: datetime) -> datetime:
        if self.stale_dags or self.stale_runs or self.dags_to_plan or self.runs_to_advance:
            return now
        moments = (self.dag_agenda.earliest, self.instance_agenda.earliest, self.next_upkeep)
        return min(filter(None, moments), default=now)

    def remove_run(self, row_id: int) -> None:
        if run := self.runs.pop(row_id, None):
            del run.dag.runs[row_id]
            self.dags_to_plan[run.record.dag_id] = None
            if run.progress.states[TaskState.SCHEDULED]:
                self.ready.remove_run(run)

    def wake_later_runs(self, dag: KnownDag, task_id: str | None = None) -> None:
        """Have what waits for the past look again, after a task's result or any change."""
        for run in dag.runs.values():
            for waiting in run.waiting_for_past:
                if task_id in (None, waiting, *dag.graph.downstream.get(waiting, ())):
                    run.unsettled[waiting, None] = None
                    self.runs_to_advance[run.record.id] = None
