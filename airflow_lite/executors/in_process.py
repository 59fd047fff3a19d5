"""Runs tasks one at a time in the calling process, where a debugger and mocks can reach them."""

from collections.abc import Callable

from airflow_lite.core.launch import Callback, Launch, Outcome
from airflow_lite.core.states import TaskState
from airflow_lite.executors.base import BaseExecutor, Ticket
from airflow_lite.store import jobs, launches, results
from airflow_lite.store.database import Store

FollowUp = Callable[[TaskState | None], None]


class InProcessExecutor(BaseExecutor):
    """It is handed the functions that run user code, since this layer may not import any."""

    def __init__(
        self,
        store: Store,
        run_launch: Callable[[Launch], tuple[Outcome, FollowUp]],
        run_callback: Callable[[Callback], None],
    ) -> None:
        super().__init__()
        self._store = store
        self._run_launch, self.run_callback = run_launch, run_callback

    def start(self) -> None:
        self._job = jobs.Job.begin(self._store, jobs.SUPERVISOR)
        self._job.beat_in_background()

    def submit(self, tickets: list[Ticket]) -> None:
        for ticket in tickets:
            self._run(ticket.token)

    def end(self) -> None:
        self._job.end()

    def _run(self, token: str) -> None:
        store = self._store
        with store.writing() as db:
            claimed = launches.claim(
                db, [token], self._job, lambda _: "", store.cipher, store.clock()
            )
        for launch in claimed:
            launch.log_path = None
            outcome, follow_up = self._run_launch(launch)
            with store.writing() as db:
                state = results.record(db, {token: outcome}, store.cipher).get(token)
            follow_up(state)
            store.ring("scheduler")
