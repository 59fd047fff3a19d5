"""The warehouse is one SQLite file, so that the example needs no server."""

import sqlite3
from contextlib import closing, contextmanager
from pathlib import Path

from airflow.configuration import AIRFLOW_HOME
from airflow.models import BaseOperator

FOLDER = Path(AIRFLOW_HOME, "warehouse")


@contextmanager
def transaction():
    FOLDER.mkdir(exist_ok=True)
    with closing(sqlite3.connect(FOLDER / "warehouse.db", timeout=60)) as db, db:
        db.execute("BEGIN IMMEDIATE")
        yield db


class BuildTableOperator(BaseOperator):
    """Replaces a table with the result of a query, so a retry or a rerun does no harm."""

    template_fields = ("sql",)
    template_ext = (".sql",)
    template_fields_renderers = {"sql": "sql"}

    def __init__(self, *, table, sql, **kwargs):
        super().__init__(**kwargs)
        self.table, self.sql = table, sql

    def execute(self, context):
        with transaction() as db:
            db.execute(f"DROP TABLE IF EXISTS {self.table}")
            db.execute(f"CREATE TABLE {self.table} AS {self.sql}")
            (count,) = db.execute(f"SELECT count(*) FROM {self.table}").fetchone()
        self.log.info("%s has %d rows", self.table, count)
        return count
