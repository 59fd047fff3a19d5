"""The store, and the one connection that a request reads through."""

from flask import Flask, current_app, g, request
from flask.typing import ResponseReturnValue

from airflow_lite.config.settings import Settings
from airflow_lite.core.masking import Masker
from airflow_lite.store.database import Db, Store, Unavailable
from airflow_lite.store.retry import retried


def install(app: Flask, shared: Store) -> None:
    app.extensions["store"] = shared
    app.teardown_request(_close)
    _retry_reads(app)


def store() -> Store:
    shared: Store = current_app.extensions["store"]
    return shared


def settings() -> Settings:
    return store().settings


def masker() -> Masker:
    return Masker(settings().sensitive_var_conn_names)


def db() -> Db:
    if "db" not in g:
        g.db = store().reading()
    connection: Db = g.db
    return connection


def _retry_reads(app: Flask) -> None:
    """A page whose connection drops is drawn again. What a POST does, its operation repeats."""
    dispatch = app.dispatch_request

    @retried
    def draw() -> ResponseReturnValue:
        try:
            return dispatch()
        except Unavailable:
            if "db" in g:
                g.db.rollback()  # After this it connects anew.
            raise

    app.dispatch_request = lambda: draw() if request.method == "GET" else dispatch()  # type: ignore[method-assign]


def _close(error: BaseException | None) -> None:
    if connection := g.pop("db", None):
        connection.close()
