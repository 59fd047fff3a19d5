"""Reads the database of Airflow 1.10, 2 or 3, on a connection that cannot write.

Releases differ in their tables and columns, so both are looked up rather than assumed.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any
from urllib.parse import quote

from sqlalchemy import (
    JSON,
    URL,
    Column,
    Connection,
    DateTime,
    Engine,
    MetaData,
    Table,
    Text,
    cast,
    create_engine,
    func,
    inspect,
    select,
)
from sqlalchemy.exc import ArgumentError, DBAPIError, NoSuchModuleError

from airflow_lite.core.errors import UserError
from airflow_lite.store.columns import Moment
from airflow_lite.store.database import cause_of
from airflow_lite.store.engine import DRIVERS, parse_url, sqlite_file
from airflow_lite.store.schema import VERSION_TABLE

Old = dict[str, Any]
"""One of Airflow's rows. `get` reads a column that some releases lack."""

_SESSIONS = {
    "sqlite": ("PRAGMA query_only = ON",),
    "postgresql": ("SET default_transaction_read_only = on", "SET TIME ZONE 'UTC'"),
    "mysql": ("SET SESSION TRANSACTION READ ONLY", "SET time_zone = '+00:00'"),
}
_RENAMED = {"logical_date": "execution_date", "region_index": "map_index"}
"""Airflow 3's names for columns, and those that they are read under."""
_NEVER_READ = {"executor_config", "context_carrier", "next_kwargs", "k8s_pod_yaml"}
_SIGN_OF_LIFE = timedelta(seconds=30)


def source_url(text: str) -> URL:
    try:
        url = parse_url(text)
    except (ArgumentError, ValueError):
        raise UserError(
            "Give Airflow's database as a URL, such as sqlite:////home/me/airflow/airflow.db or "
            "postgresql://user:password@host/name. Its airflow.cfg has it as sql_alchemy_conn."
        ) from None
    if (file := sqlite_file(url)) and not file.is_file():
        raise UserError(f"There is no database {file}. An absolute path follows four slashes.")
    return url.set(drivername=DRIVERS.get(url.get_backend_name(), url.drivername))


@contextmanager
def open_source(url: URL) -> Iterator["Source"]:
    engine = _engine(url)
    try:
        with _failing_as(url):
            connection = engine.connect()
        with connection:
            yield Source(url, connection)
    finally:
        engine.dispose()


class Source:
    def __init__(self, url: URL, connection: Connection) -> None:
        self.url, self._db, self._tables = url, connection, dict[str, Table]()
        with _failing_as(url):
            for statement in _SESSIONS[connection.dialect.name]:
                connection.exec_driver_sql(statement)
            connection.commit()
            self._names = set(inspect(connection).get_table_names())
        if VERSION_TABLE in self._names:
            raise UserError(f"The database {url} is airflow-lite's own. Name Apache Airflow's.")
        if not {"dag", "dag_run", "task_instance"} <= self._names:
            raise UserError(f"The database {url} has none of Airflow's tables.")
        columns = self.table("dag_run").c
        self.major = 3 if "run_after" in columns else 2 if "run_type" in columns else 1
        self.run_key = "run_id" if "run_id" in self.table("task_instance").c else "execution_date"
        """What names a task instance's run. It became the run id in Airflow 2.2."""

    def present(self, *names: str) -> list[Table]:
        """Return those of the tables that this release has."""
        return [self.table(name) for name in names if name in self._names]

    def table(self, name: str) -> Table:
        if name not in self._tables:
            with _failing_as(self.url):
                found = inspect(self._db).get_columns(name)
            self._tables[name] = Table(name, MetaData(), *(_column(c, found) for c in found))
        return self._tables[name]

    def select(self, table: Table) -> Any:
        """JSON comes as text and a pickle as bytes, so reading a row interprets nothing."""
        wanted = (column for column in table.c if column.name not in _NEVER_READ)
        return select(
            *((cast(c, Text) if isinstance(c.type, JSON) else c).label(c.key) for c in wanted)
        )

    def rows(self, query: Any) -> Iterator[Old]:
        """Stream the rows. They must be used up before the next query."""
        with _failing_as(self.url):
            result = self._db.execute(query, execution_options={"yield_per": 500})
            names = list(result.keys())
            for row in result:
                yield dict(zip(names, row, strict=True))

    def all_rows(self, *names: str) -> list[Old]:
        """Read small tables whole, as far as they exist."""
        return [row for table in self.present(*names) for row in self.rows(self.select(table))]

    def count(self, name: str, *conditions: Any) -> int:
        query = select(func.count().label("n")).where(*conditions)
        return sum(r["n"] for t in self.present(name) for r in self.rows(query.select_from(t)))

    def count_instances(self) -> int:
        """Airflow 3.4 keeps earlier tries in the same table, outside the working set."""
        current = self.table("task_instance").c.get("working_set")
        return self.count("task_instance", *([] if current is None else [current.is_not(None)]))

    def is_in_use(self, now: datetime) -> bool:
        """Return whether Airflow's scheduler is still at work on this database."""
        job = self.table("job").c
        is_beating = (job.state == "running") & (job.latest_heartbeat > now - _SIGN_OF_LIFE)
        return bool(self.count("job", job.job_type == "SchedulerJob", is_beating))


def _column(found: Any, siblings: list[Any]) -> Column[Any]:
    name, kind = found["name"], found["type"]
    key = _RENAMED.get(name, name)
    key = name if any(each["name"] == key for each in siblings) else key
    return Column(name, Moment if isinstance(kind, DateTime) else kind, key=key)


def _engine(url: URL) -> Engine:
    if url.get_backend_name() not in _SESSIONS:
        raise UserError(f"Only SQLite, PostgreSQL and MySQL can be read, not {url.drivername}.")
    if file := sqlite_file(url):
        address = f"file:{quote(str(file.absolute()))}"
        url = url.set(database=address, query={"uri": "true", "timeout": "60", **_mode(file)})
    try:
        return create_engine(url, hide_parameters=True)
    except (ImportError, NoSuchModuleError):
        extra = "mysql" if url.get_backend_name() == "mysql" else "postgres"
        raise UserError(f"To read {url}, install airflow-lite with its [{extra}] extra.") from None


def _mode(file: Path) -> dict[str, str]:
    """Reading makes side files in WAL mode. Only a connection that could write removes them."""
    if Path(f"{file}-wal").exists() or Path(f"{file}-journal").exists():
        return {"mode": "ro"}
    is_writable = os.access(file, os.W_OK) and os.access(file.parent, os.W_OK)
    return {"mode": "rw"} if is_writable else {"mode": "ro", "immutable": "1"}


@contextmanager
def _failing_as(url: URL) -> Iterator[None]:
    try:
        yield
    except DBAPIError as error:
        raise UserError(f"Airflow's database {url} cannot be read: {cause_of(error)}") from None
