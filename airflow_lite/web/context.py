"""The store, and the one connection that a request reads through."""

from flask import Flask, current_app, g

from airflow_lite.config.settings import Settings
from airflow_lite.core.masking import Masker
from airflow_lite.store.database import Db, Store


def install(app: Flask, shared: Store) -> None:
    app.extensions["store"] = shared
    app.teardown_request(_close)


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


def _close(error: BaseException | None) -> None:
    if connection := g.pop("db", None):
        connection.close()
