"""A scheduler's decisions: the passes of a step, in order."""

import logging
from datetime import timedelta

from airflow_lite.scheduler.board import Board
from airflow_lite.scheduler.passes.admit import admit_tasks
from airflow_lite.scheduler.passes.advance import advance_runs
from airflow_lite.scheduler.passes.load import load_dags, load_runs
from airflow_lite.scheduler.passes.notice import read_agendas, read_changes, sweep
from airflow_lite.scheduler.passes.start import plan_runs
from airflow_lite.scheduler.passes.upkeep import keep_up
from airflow_lite.scheduler.quarantine import DagFault
from airflow_lite.scheduler.step import Step
from airflow_lite.store import callbacks, launches
from airflow_lite.store.database import Store

log = logging.getLogger(__name__)

_SET_ASIDE = timedelta(minutes=1)

PASSES = (
    keep_up,
    read_changes,
    read_agendas,
    sweep,
    load_dags,
    load_runs,
    plan_runs,
    advance_runs,
    admit_tasks,
    Step.store_moves,
)


class Planner:
    def __init__(
        self,
        store: Store,
        job_id: int,
        board: Board,
        parallelism: int,
        *,
        stores_callbacks: bool = True,
    ) -> None:
        self.board = board
        self._store, self._job_id, self._parallelism = store, job_id, parallelism
        self._stores_callbacks = stores_callbacks

    def step(self) -> Step:
        """Run every pass in one transaction, and return what is to follow from it."""
        while True:
            try:
                return self._try_step()
            except DagFault as fault:
                log.error(
                    "The DAG %s is set aside for now.", fault.dag_id, exc_info=fault.__cause__
                )
                self.board.set_aside[fault.dag_id] = self._store.clock() + _SET_ASIDE

    def _try_step(self) -> Step:
        store, board = self._store, self.board
        try:
            with store.planning(as_leader=self._job_id if board.owner is None else None) as db:
                step = Step(
                    db, store.clock(), store.settings, board, self._job_id, self._parallelism
                )
                for run_pass in PASSES:
                    run_pass(step)
                for callback in step.callbacks if self._stores_callbacks else ():
                    callbacks.add(db, launches.new_token(), callback)
        except BaseException:
            # The board may be ahead of the database, which is the truth.
            self.board = Board(board.owner, board.only_forced, board.set_aside)
            raise
        return step
