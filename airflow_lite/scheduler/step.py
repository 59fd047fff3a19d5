"""One step of a scheduler: one transaction, at one moment."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from airflow_lite.config.settings import Settings
from airflow_lite.core.launch import Callback
from airflow_lite.core.progress import Instance
from airflow_lite.core.states import FINISHED, TaskState
from airflow_lite.executors.base import Ticket
from airflow_lite.scheduler.board import ActiveRun, Board
from airflow_lite.store import instances
from airflow_lite.store.database import Db
from airflow_lite.store.instances import Move, TryRecord


@dataclass
class Step:
    db: Db
    now: datetime
    settings: Settings
    board: Board
    job_id: int
    parallelism: int

    tickets: list[Ticket] = field(default_factory=list)
    """For the executor, once the step is committed."""
    callbacks: list[Callback] = field(default_factory=list)
    has_news_for_supervisors: bool = False
    _moves: dict[int, Move] = field(default_factory=dict)
    _moved_runs: set[int] = field(default_factory=set)
    _instant_tries: list[tuple[int, TryRecord]] = field(default_factory=list)

    def move(
        self, run: ActiveRun, instance: Instance, state: TaskState | None, **values: Any
    ) -> None:
        """Change a state in memory. Several changes of one instance are stored as one."""
        move = self._moves.setdefault(instance.id, Move(instance, instance.state, {}))
        move.values.update(values, state=state)
        self._moved_runs.add(run.record.id)
        run.progress.move(instance, state)
        if state in FINISHED:
            run.notice(instance)
            self.board.wake_later_runs(run.dag, instance.task_id)

    def end_unrun(self, run: ActiveRun, instance: Instance, state: TaskState, **more: Any) -> None:
        self.move(run, instance, state, start_date=self.now, end_date=self.now, duration=0, **more)

    def succeed_without_process(self, run: ActiveRun, instance: Instance) -> None:
        instance.try_number += 1
        self.end_unrun(run, instance, TaskState.SUCCESS)
        self._moves[instance.id].values.update(try_number=instance.try_number, log_path=None)
        times = (self.now, self.now, self.now)
        record = TryRecord(instance.try_number, TaskState.SUCCESS, *times, None, None, None)
        self._instant_tries.append((instance.id, record))

    def store_moves(self) -> None:
        if not instances.apply(self.db, list(self._moves.values())):
            # Someone has written by SQL. A ticket whose row did not change can claim nothing.
            self.board.stale_runs.update(dict.fromkeys(self._moved_runs))
        instances.keep_tries(self.db, self._instant_tries)
        for stored in (self._moves, self._moved_runs, self._instant_tries):
            stored.clear()
