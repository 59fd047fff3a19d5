"""PostgreSQL, through psycopg."""

import select
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from typing import Any

import psycopg
from psycopg import errors
from sqlalchemy import URL, Connection, event, text
from sqlalchemy.engine import ExceptionContext
from sqlalchemy.exc import DBAPIError, OperationalError

from airflow_lite.store.servers.base import FROZEN_SECONDS, IDLE_TRANSACTION_SECONDS, Server

# Without these, a connection to a machine that has vanished hangs for hours.
_KEEPALIVES: dict[str, Any] = {
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "tcp_user_timeout": 30_000,
}
_RECONNECT_SECONDS = 1
# A client that froze in the middle of a batch of statements, or of a result, is not called idle.
_END_FROZEN = text(f"""
    SELECT pg_terminate_backend(pid) FROM pg_stat_activity
    WHERE datname = current_database() AND usename = current_user
      AND application_name = 'airflow-lite' AND backend_xid IS NOT NULL
      AND wait_event IN ('ClientRead', 'ClientWrite')
      AND state_change < clock_timestamp() - interval '{FROZEN_SECONDS} seconds'
""")


class PostgreSQL(Server):
    default_port = 5432
    carries_rings = True

    def __init__(self, url: URL) -> None:
        super().__init__(url, _KEEPALIVES | {"prepare_threshold": 1})
        event.listen(self.engine, "handle_error", _treat_as_outage)

    def now(self, db: Connection) -> datetime:
        moment: datetime = db.execute(text("SELECT clock_timestamp()")).scalar_one()
        return moment

    def lock_schema(self, db: Connection) -> None:
        db.execute(text("SELECT pg_advisory_xact_lock(hashtext('airflow_lite_schema'))"))

    def end_frozen_sessions(self, db: Connection, leader_name: str) -> None:
        db.execute(_END_FROZEN)

    def announce(self, role: str, machine: str) -> None:
        # Apart from the transaction that it follows: NOTIFY makes all commits take turns.
        with suppress(DBAPIError), self.engine.begin() as db:
            db.exec_driver_sql("SELECT pg_notify(%s, %s)", (_channel(role), machine))

    def relay(self, role: str, machine: str, ring: Callable[[], None]) -> Callable[[], None]:
        stop_signal, stopper = socket.socketpair()
        stop = stop_signal.fileno()

        def listen() -> None:
            positional, named = self.engine.dialect.create_connect_args(self.engine.url)
            with psycopg.connect(*positional, **(_KEEPALIVES | dict(named)), autocommit=True) as db:
                db.execute(f"LISTEN {_channel(role)}; LISTEN {_channel('')}".encode())
                ring()  # For what was announced while no one listened.
                while stop not in _readable([db.fileno(), stop]):
                    if {notice.payload for notice in db.notifies(timeout=0)} - {machine}:
                        ring()

        def keep_listening() -> None:
            with stop_signal:
                pause = 0
                while not _readable([stop], pause):
                    with suppress(psycopg.Error):
                        listen()
                    pause = _RECONNECT_SECONDS

        threading.Thread(target=keep_listening, name="relay", daemon=True).start()
        return stopper.close

    def _prepare(self, cursor: Any) -> None:
        cursor.execute("SET TIME ZONE 'UTC'")
        if not self._may_idle:
            cursor.execute(
                "SET application_name = 'airflow-lite'; "
                f"SET idle_in_transaction_session_timeout = '{IDLE_TRANSACTION_SECONDS}s'"
            )


def _readable(descriptors: list[int], seconds: int | None = None) -> list[int]:
    """`select` takes no descriptor above 1023, and a busy supervisor has more."""
    watch = select.poll()
    for each in descriptors:
        watch.register(each, select.POLLIN)
    return [each for each, _ in watch.poll(seconds and seconds * 1000)]


def _channel(role: str) -> str:
    return f"airflow_lite_{role or 'all'}"


def _treat_as_outage(context: ExceptionContext) -> Exception | None:
    """psycopg files these as internal errors, but a new connection cures them."""
    cause = context.original_exception
    if isinstance(cause, errors.IdleInTransactionSessionTimeout | errors.ReadOnlySqlTransaction):
        context.is_disconnect = True
        return OperationalError(context.statement, None, cause, connection_invalidated=True)
    return None
