"""Opens the database that a URL names, with the settings that the promises need."""

import os
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Engine, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, NoSuchModuleError

from airflow_lite.core.errors import UserError

_SETTING = "[database] sql_alchemy_conn"
_SQLITE_BUSY_SECONDS = 60
# A process that freezes inside a transaction must not hold the planning lock for ever.
_POSTGRESQL_SESSION = "SET idle_in_transaction_session_timeout = '60s'"


def database_url(text: str) -> URL:
    try:
        url = make_url(text)
    except (ArgumentError, ValueError):
        raise UserError(
            f"{_SETTING} is not a database URL, such as sqlite:////home/me/airflow/airflow.db "
            "or postgresql://user:password@host/name."
        ) from None
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() == "sqlite" and not os.path.isabs(url.database or ""):
        raise UserError(
            f"{_SETTING} must name an SQLite file by its absolute path, with four slashes: "
            "sqlite:////home/me/airflow/airflow.db."
        )
    return url


def sqlite_file(url: URL) -> Path | None:
    return Path(url.database or "") if url.get_backend_name() == "sqlite" else None


def open_engine(url: URL) -> Engine:
    if sqlite_file(url):
        engine = create_engine(
            url, connect_args={"timeout": _SQLITE_BUSY_SECONDS}, hide_parameters=True
        )
        event.listen(engine, "connect", _prepare_sqlite)
        return engine
    try:
        engine = create_engine(url, pool_recycle=1800, hide_parameters=True)
    except NoSuchModuleError:
        raise UserError(f"{_SETTING} names an unknown database, {url.drivername!r}.") from None
    except ImportError as error:
        raise UserError(
            f"The database driver {error.name} is missing. For PostgreSQL, install airflow-lite "
            "with its [postgres] extra."
        ) from None
    if engine.dialect.name == "postgresql":
        event.listen(engine, "connect", _prepare_postgresql)
    return engine


def _prepare_sqlite(connection: Any, _: object) -> None:
    connection.execute("PRAGMA synchronous = FULL")
    connection.execute("PRAGMA foreign_keys = ON")


def _prepare_postgresql(connection: Any, _: object) -> None:
    connection.execute(_POSTGRESQL_SESSION)
    connection.commit()
