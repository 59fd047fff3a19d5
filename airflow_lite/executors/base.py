"""What the scheduler asks of an executor. The methods to override are Airflow's."""

import logging
from collections.abc import Callable, Collection
from typing import TYPE_CHECKING, Any, NamedTuple

from airflow_lite.core.launch import Callback
from airflow_lite.core.states import TaskState

if TYPE_CHECKING:
    from airflow_lite.store.database import Store
    from airflow_lite.worker.process import SupervisorProcess


class TicketKey(NamedTuple):
    dag_id: str
    task_id: str
    run_id: str
    try_number: int
    map_index: int


class Ticket(NamedTuple):
    """The right to claim one launch. Delivering it twice is harmless."""

    token: str
    key: TicketKey
    queue: str
    executor_config: Any = None

    @property
    def command(self) -> list[str]:
        """What to run, on any machine that has the same settings and dags folder."""
        dag_id, task_id, run_id, _, _ = self.key
        return [
            "airflow",
            "tasks",
            "run",
            dag_id,
            task_id,
            run_id,
            "--local",
            "--token",
            self.token,
        ]


class BaseExecutor:
    """Override `execute_async`, and `start`, `sync` and `end` as needed.

    The command stores its own result. Calling `fail` matters only if it could not be run at all.
    """

    store: "Store"
    supervisor: "SupervisorProcess"
    wake: Callable[[], None]
    """Has the scheduler take a step soon. Any thread may call it."""
    is_remote = False
    run_callback: Callable[[Callback], None] | None = None
    """Set by an executor that runs user code itself, and so needs no supervisor."""

    def __init__(self, parallelism: int = 0) -> None:
        self.parallelism = parallelism
        """A limit below `[core] parallelism`, or 0."""
        self.log = logging.getLogger(type(self).__module__)
        self.running: set[TicketKey] = set()
        self.failures: dict[str, str] = {}
        """By token, why a command failed. The scheduler empties it."""
        self._tokens: dict[TicketKey, str] = {}

    def start(self) -> None:
        """Called once, before the first launch."""

    def adopted_tokens(self) -> Collection[str]:
        """Return the tickets of earlier schedulers that are known to be still on their way."""
        return ()

    def execute_async(
        self,
        key: TicketKey,
        command: list[str],
        queue: str | None = None,
        executor_config: Any = None,
    ) -> None:
        raise NotImplementedError(f"{type(self).__name__} must define execute_async.")

    def sync(self) -> None:
        """Called after each batch of launches, and at least once a second."""

    def end(self) -> None:
        """Called once, when the scheduler stops."""

    def submit(self, tickets: list[Ticket]) -> None:
        for ticket in tickets:
            self._tokens[ticket.key] = ticket.token
            self.running.add(ticket.key)
            try:
                self.execute_async(ticket.key, ticket.command, ticket.queue, ticket.executor_config)
            except Exception as error:
                self.log.exception("The executor could not start %s", ticket.key)
                self.fail(ticket.key, error)
        self.sync()

    def change_state(self, key: TicketKey, state: str, info: object = None, **_: Any) -> None:
        self.running.discard(key)
        if (token := self._tokens.pop(key, None)) and state == TaskState.FAILED:
            self.failures[token] = (
                f"The executor could not run the task{f': {info}' if info else ''}."
            )

    def success(self, key: TicketKey, info: object = None) -> None:
        self.change_state(key, TaskState.SUCCESS, info)

    def fail(self, key: TicketKey, info: object = None) -> None:
        self.change_state(key, TaskState.FAILED, info)
