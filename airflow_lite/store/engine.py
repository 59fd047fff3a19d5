"""Opens the database that a URL names, with the settings that the promises need."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sqlalchemy import URL, Engine, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError

from airflow_lite.core.errors import UserError

if TYPE_CHECKING:
    from airflow_lite.store.servers.base import Server

_SETTING = "[database] sql_alchemy_conn"
_SQLITE_BUSY_SECONDS = 60
DRIVERS = {
    "postgres": "postgresql+psycopg",
    "postgresql": "postgresql+psycopg",
    "mysql": "mysql+pymysql",
    "mariadb": "mysql+pymysql",
}
"""Whichever driver a URL names, the one that we test with is used."""


def parse_url(text: str) -> URL:
    """A password in the query is moved to its usual place, where printing the URL hides it."""
    url = make_url(text)
    if isinstance(password := url.query.get("password"), str):
        return url.difference_update_query(["password"]).set(password=password)
    return url


def database_url(text: str) -> URL:
    try:
        url = parse_url(text)
    except (ArgumentError, ValueError):
        raise UserError(
            f"{_SETTING} is not a database URL, such as sqlite:////home/me/airflow/airflow.db "
            "or postgresql://user:password@host/name."
        ) from None
    kind = url.get_backend_name()
    if kind in DRIVERS:
        return url.set(drivername=DRIVERS[kind])
    if kind != "sqlite":
        raise UserError(
            f"{_SETTING} names an unknown database, {url.drivername!r}. Use sqlite, postgresql "
            "or mysql."
        )
    if not os.path.isabs(url.database or ""):
        raise UserError(
            f"{_SETTING} must name an SQLite file by its absolute path, with four slashes: "
            "sqlite:////home/me/airflow/airflow.db."
        )
    return url


def sqlite_file(url: URL) -> Path | None:
    return Path(url.database or "") if url.get_backend_name() == "sqlite" else None


def open_sqlite(url: URL) -> Engine:
    engine = create_engine(
        url, connect_args={"timeout": _SQLITE_BUSY_SECONDS}, hide_parameters=True
    )
    event.listen(engine, "connect", _prepare_sqlite)
    return engine


def open_server(url: URL) -> "Server":
    is_mysql = url.get_backend_name() == "mysql"
    try:
        if is_mysql:
            from airflow_lite.store.servers.mysql import MySQL

            return MySQL(url)
        from airflow_lite.store.servers.postgresql import PostgreSQL

        return PostgreSQL(url)
    except ImportError:
        raise UserError(
            f"The driver for {_SETTING} is missing. Install it with "
            f"`pip install 'airflow-lite[{'mysql' if is_mysql else 'postgres'}]'`."
        ) from None


def _prepare_sqlite(connection: Any, _: object) -> None:
    connection.execute("PRAGMA synchronous = FULL")
    connection.execute("PRAGMA foreign_keys = ON")
