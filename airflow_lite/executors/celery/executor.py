"""Sends each ticket to the queue that its task names."""

import time
from collections import deque

from kombu import Producer

from airflow_lite.config.settings import Settings
from airflow_lite.executors.base import BaseExecutor, Ticket
from airflow_lite.executors.celery.app import TASK_NAME, make_app

_RETRY_SECONDS = 2
_SOCKET_SECONDS = 5
_TIMEOUTS = dict.fromkeys(("socket_timeout", "read_timeout", "write_timeout"), _SOCKET_SECONDS)


class CeleryExecutor(BaseExecutor):
    """It keeps nothing about what it has sent: the scheduler hands out again what no one claims."""

    is_remote = True

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self._app = make_app(settings)
        self._stale_after = settings.task_queued_timeout
        self._unsent: deque[tuple[float, Ticket]] = deque()
        self._producer: Producer | None = None
        self._next_try = 0.0

    def submit(self, tickets: list[Ticket]) -> None:
        now = time.monotonic()
        self._unsent.extend((now, ticket) for ticket in tickets)
        while self._unsent and now - self._unsent[0][0] > self._stale_after:
            self._unsent.popleft()
        if self._unsent and now >= self._next_try:
            self._send_all()

    def end(self) -> None:
        self._unsent.clear()
        self._hang_up()

    def _send_all(self) -> None:
        was_connected = self._producer is not None
        try:
            while self._unsent:
                self._send(self._unsent[0][1])
                self._unsent.popleft()
        except Exception as error:  # Each transport has exceptions of its own.
            self._hang_up()
            if was_connected:  # The broker may only have closed an idle connection.
                return self._send_all()
            problem = "The broker cannot be reached or refuses the queue %r, so tasks wait: %s"
            self.log.warning(problem, self._unsent[0][1].queue, error)
            self._unsent.rotate(-1)  # One such queue must not hold up the others.
            self._next_try = time.monotonic() + _RETRY_SECONDS

    def _send(self, ticket: Ticket) -> None:
        if self._producer is None:
            connection = self._app.connection_for_write(
                transport_options={**_TIMEOUTS, "max_retries": 0, "confirm_publish": True}
            )
            self._producer = Producer(connection, auto_declare=False)
        self._app.send_task(
            TASK_NAME,
            [ticket.token],
            task_id=ticket.token,
            queue=ticket.queue,
            producer=self._producer,
            retry=False,
            ignore_result=True,
        )

    def _hang_up(self) -> None:
        if self._producer and self._producer.connection:
            self._producer.connection.collect()
        self._producer = None
