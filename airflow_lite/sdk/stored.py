"""Lets a light class stand for its table in a query, as in `session.query(Connection)`."""

from importlib import import_module
from typing import Any

_SQL_NAMES = frozenset({"__clause_element__", "__mapper__", "__table__", "__tablename__"})


def stand_ins() -> Any:
    """Only those who ask for it pay for loading SQLAlchemy."""
    return import_module("airflow_lite.compat.orm.stand_ins")


class Stored(type):
    """SQLAlchemy is loaded only when a column is asked of the class."""

    def __getattr__(cls, name: str) -> Any:
        if name.startswith("_") and name not in _SQL_NAMES:
            raise AttributeError(name)
        return stand_ins().class_attribute(cls, name)

    # The classes have properties of these names, which would hide the columns.
    execution_date = property(lambda cls: Stored.__getattr__(cls, "execution_date"))
    logical_date = property(lambda cls: Stored.__getattr__(cls, "logical_date"))
    dag_run = property(lambda cls: Stored.__getattr__(cls, "dag_run"))
