"""A database server, which several machines may share."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from datetime import datetime
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, event
from sqlalchemy.exc import DisconnectionError

CONNECT_SECONDS = 10
IDLE_TRANSACTION_SECONDS = 60
"""A process that freezes inside a transaction loses its locks after this, at the latest."""
FROZEN_SECONDS = 3
"""How long a transaction must have stood still to be ended for the sake of a takeover."""
_TRUSTED_SECONDS = 0.25
"""A connection that was used this recently is not tested, so a busy process pays nothing."""


class Server(ABC):
    default_port: int
    carries_rings = False
    """Whether it can wake the processes of other machines. If not, they have to look."""
    largest_value: int | None = None
    """In bytes, where the server has a limit that a task's result can reach."""
    size_advice = ""

    def __init__(self, url: URL, connect_args: dict[str, Any]) -> None:
        self._may_idle = False
        defaults = {"connect_timeout": CONNECT_SECONDS, **connect_args}
        self.engine: Engine = create_engine(
            url,
            connect_args={name: value for name, value in defaults.items() if name not in url.query},
            isolation_level="READ COMMITTED",
            pool_use_lifo=True,
            hide_parameters=True,
        )
        event.listen(self.engine, "connect", self._on_connect)
        event.listen(self.engine, "checkin", self._on_checkin)
        event.listen(self.engine, "checkout", self._on_checkout)

    def allow_idling(self) -> None:
        """For user code, which may query, work for an hour, and then use its session again."""
        self._may_idle = True
        self.engine.dispose()

    def can_hold(self, value: str) -> bool:
        return self.largest_value is None or len(value.encode()) <= self.largest_value

    @abstractmethod
    def now(self, db: Connection) -> datetime:
        """Return the server's time, the one clock that all machines can read."""

    @abstractmethod
    def lock_schema(self, db: Connection) -> None:
        """Make migrations that start together take turns."""

    @abstractmethod
    def end_frozen_sessions(self, db: Connection, leader_name: str) -> None:
        """Roll back what a silent leader has left open, so that its locks block no takeover."""

    def sign_session(self, db: Connection, name: str) -> None:  # noqa: B027
        """Do what `end_frozen_sessions` needs in order to find this session by the name."""

    def announce(self, role: str, machine: str) -> None:  # noqa: B027
        """Ring the doorbells of other machines."""

    def relay(self, role: str, machine: str, ring: Callable[[], None]) -> Callable[[], None]:
        """Call `ring` for what other machines announce, until the returned function is called."""
        return lambda: None

    @abstractmethod
    def _prepare(self, cursor: Any) -> None: ...

    def _on_connect(self, connection: Any, _: object) -> None:
        with connection.cursor() as cursor:
            self._prepare(cursor)
        connection.commit()

    def _on_checkin(self, _: object, record: Any) -> None:
        record.info["last_used"] = time.monotonic()

    def _on_checkout(self, connection: Any, record: Any, _: object) -> None:
        now, dialect = time.monotonic(), self.engine.dialect
        if now - record.info.get("last_used", now) > _TRUSTED_SECONDS:
            try:
                dialect.do_ping(connection)
            except dialect.loaded_dbapi.Error as error:
                raise DisconnectionError from error  # The pool opens another.
