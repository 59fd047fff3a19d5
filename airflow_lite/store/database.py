"""The one door to the database, and its three kinds of transaction."""

import fcntl
import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from functools import cached_property
from typing import Any

from sqlalchemy import Connection, select
from sqlalchemy.exc import DataError, DBAPIError, IntegrityError, InterfaceError, OperationalError

from airflow_lite.config.keys import create_private_file
from airflow_lite.config.settings import Settings
from airflow_lite.core.clock import Clock, utcnow
from airflow_lite.store import doorbell, schema, tables
from airflow_lite.store.cipher import Cipher
from airflow_lite.store.engine import database_url, open_server, open_sqlite, sqlite_file
from airflow_lite.store.prepared import Prepared
from airflow_lite.store.silence import Silences

Db = Connection
Row = Any
"""A result row, read by column name. SQLAlchemy 2.0 and 2.1 type theirs differently."""
Unavailable = (OperationalError, InterfaceError)
"""What a database that is down, busy or full raises. Trying again later can succeed."""
Refused = (DataError, IntegrityError, OverflowError)
"""What storing a value that does not fit raises. Trying again cannot succeed."""

_LOG_BYTES = 4_200_000
"""SQLite starts its log over after 1,000 pages."""
_LOCK_PLANNING = Prepared(select(tables.leader.c.job_id).with_for_update())


class NotLeading(Exception):
    """Another scheduler has taken over, so this one may write nothing."""


class Store:
    def __init__(self, settings: Settings, clock: Clock = utcnow) -> None:
        self.settings, self.clock = settings, clock
        self.url = database_url(settings.sql_alchemy_conn)
        file = sqlite_file(self.url)
        self.server = None if file else open_server(self.url)
        self.engine = self.server.engine if self.server else open_sqlite(self.url)
        self.cipher = Cipher(settings)
        self.silences = Silences()
        self._turnstile = f"{file}-lock" if file else None

    @classmethod
    def open(cls, settings: Settings, *, create: bool = False) -> "Store":
        """Return a store whose schema is current. `create` makes a missing SQLite database."""
        store = cls(settings)
        try:
            schema.require_current(store.engine)
        except schema.NotSetUp:  # Perhaps only not yet, if another command is making it.
            if not (create and sqlite_file(store.url)):
                raise
            store.migrate()
        return store

    def migrate(self) -> None:
        """Make the database, or bring its schema up to date."""
        if file := sqlite_file(self.url):
            file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            if file.exists() and not os.path.exists(f"{file}-lock"):
                schema.refuse_if_foreign(self.engine)  # Even the lock's file would touch its home.
        with self._turn():  # Of two that switch SQLite to WAL at once, one would fail.
            schema.prepare(self.engine)
        with self.writing() as db:
            if self.server:
                self.server.lock_schema(db)
            schema.upgrade(db, self.settings)
        self.close()  # MySQL's lock lasts as long as its connection.

    @cached_property
    def machine(self) -> str | None:
        """Names the processes that share our file locks. On SQLite there are no others."""
        if self.server is None:
            return None
        path = self.settings.run_folder / "machine"
        if not path.exists():
            create_private_file(path, os.urandom(8).hex())
        return f"{socket.gethostname()[:200]}/{path.read_text()}"

    def reserve_log(self) -> None:
        """Grow SQLite's write-ahead log now, since a commit that grows it takes twice as long."""
        if self.server:
            return
        with suppress(*Unavailable), self.writing() as db:
            usual = db.exec_driver_sql("PRAGMA cache_size").scalar()
            db.exec_driver_sql("PRAGMA cache_size = 10")  # Or the pages would stay in memory.
            try:
                db.exec_driver_sql(f"CREATE TABLE ballast AS SELECT zeroblob({_LOG_BYTES})")
            finally:
                db.exec_driver_sql(f"PRAGMA cache_size = {usual}")
            db.rollback()

    def shared_now(self, db: Db) -> datetime:
        """Return the time that heartbeats are in. The clocks of machines differ."""
        return self.clock() + (self.server.now(db) - utcnow()) if self.server else self.clock()

    def close(self) -> None:
        """Close every connection, as is needed before a fork. The store stays usable."""
        self.engine.dispose()

    def reading(self) -> Db:
        return self.engine.connect()

    @contextmanager
    def writing(self) -> Iterator[Db]:
        """A transaction whose updates each name the state that they expect."""
        with self._turn(), self.engine.begin() as db:
            if self._turnstile:
                db.connection.driver_connection.execute("BEGIN IMMEDIATE")  # type: ignore[union-attr]
            yield db

    @contextmanager
    def planning(self, as_leader: int | None = None) -> Iterator[Db]:
        """A transaction that decides what runs. Only one is open at a time, on any database.

        So a clear never interleaves with a scheduler's step, and two schedulers never give away
        the same slot.
        """
        with self.writing() as db:
            [(leader,)] = _LOCK_PLANNING.rows(db)
            if as_leader is not None and leader != as_leader:
                raise NotLeading
            yield db

    @contextmanager
    def intervening(self) -> Iterator[Db]:
        """Planning from outside the scheduler. The processes that it concerns are woken."""
        with self.planning() as db:
            yield db
        self.ring()

    def ring(self, role: str = "") -> None:
        """Wake the processes of one role, or all."""
        is_heard = doorbell.ring(self.settings.run_folder, role)
        # One scheduler is at work. If it is here, the other machines need not know.
        if self.server and self.machine and not (is_heard and role == "scheduler"):
            self.server.announce(role, self.machine)

    def doorbell(self, role: str, *, is_local: bool = False) -> doorbell.Doorbell:
        """Unless it `is_local`, other machines can ring it too, at the price of a connection."""
        bell = doorbell.Doorbell(self.settings.run_folder, role)
        if self.server and self.machine and not is_local:
            bell.on_close = self.server.relay(role, self.machine, bell.ring)
        return bell

    @contextmanager
    def _turn(self) -> Iterator[None]:
        # SQLite's writers poll for its lock with growing sleeps. This wakes the next one at once.
        if self._turnstile is None:
            yield
            return
        descriptor = os.open(self._turnstile, os.O_RDONLY | os.O_CREAT, 0o600)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX)
            yield
        finally:
            fcntl.flock(descriptor, fcntl.LOCK_UN)
            os.close(descriptor)


def cause_of(error: DBAPIError) -> str:
    """Return the driver's own message, on one line."""
    return " ".join(str(error.orig).split())
