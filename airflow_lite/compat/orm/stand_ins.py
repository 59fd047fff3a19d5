"""Ties the light classes that DAG files import to the mapped ones."""

from typing import Any

from sqlalchemy import inspect, inspection, select

from airflow_lite.compat.orm import configured, history
from airflow_lite.compat.orm.store import own_store
from airflow_lite.compat.sessions import create_session
from airflow_lite.sdk.connection import Connection
from airflow_lite.sdk.dag_run import DagRun
from airflow_lite.sdk.stored import Stored
from airflow_lite.sdk.task_instance import TaskInstance
from airflow_lite.sdk.variable import Variable
from airflow_lite.sdk.xcom_model import BaseXCom
from airflow_lite.store import tables, variables

_MODELS: dict[type, Any] = {
    Connection: configured.Connection,
    Variable: configured.Variable,
    DagRun: history.DagRun,
    TaskInstance: history.TaskInstance,
    BaseXCom: history.XCom,
}
_NATURAL_KEYS = {
    configured.Connection: ("conn_id",),
    configured.Variable: ("key",),
    history.DagRun: ("dag_id", "run_id"),
    history.TaskInstance: ("dag_id", "run_id", "task_id", "map_index"),
}


def model_of(light: type) -> Any:
    return next(_MODELS[base] for base in light.__mro__ if base in _MODELS)


# How `session.get`, `aliased` and joins learn what a class stands for.
inspection._inspects(Stored)(lambda light: inspect(model_of(light)))


def class_attribute(light: type, name: str) -> Any:
    model = model_of(light)
    return getattr(inspect(model) if name == "__clause_element__" else model, name)


def is_light(instance: object) -> bool:
    return isinstance(type(instance), Stored)


def stored_row(session: Any, light: Any) -> Any:
    """Return the row that a light object shows, or None."""
    model = model_of(type(light))
    key = {name: getattr(light, name) for name in _NATURAL_KEYS[model]}
    return session.query(model).filter_by(**key).first()


def stored_value(light: Any, column: str) -> Any:
    with create_session(scoped=False) as session:
        return getattr(stored_row(session, light), column, None)


def variable_keys() -> list[str]:
    with own_store().reading() as db:
        return sorted(variables.keys(db))


def triggered_by(dag_id: str, run_id: str) -> str | None:
    log = tables.log.c
    entries = select(log.owner).filter_by(dag_id=dag_id, run_id=run_id, event="trigger")
    with create_session(scoped=False) as session:
        owner: str | None = session.scalars(entries.order_by(log.id.desc())).first()
    return owner


def new_row(light: Any) -> Any:
    if not isinstance(light, Connection | Variable):
        raise TypeError(
            f"A {type(light).__name__} cannot be added through a session. Use "
            "dag.create_dagrun(), TriggerDagRunOperator or XCom.set()."
        )
    return copy_into(model_of(type(light))(), light)


def copy_into(row: Any, light: Any) -> Any:
    """Of a run or a task instance, only what the user has assigned is copied."""
    values = dict(vars(light))
    if isinstance(light, DagRun):
        values["conf"] = light.conf  # It may have been changed in place.
    if isinstance(light, TaskInstance) and light.launch:
        # The launch that is running sets these on itself, and its supervisor stores them.
        values = {k: v for k, v in values.items() if k not in ("state", "end_date", "duration")}
    for name in type(row).__table__.c.keys() & values.keys():
        setattr(row, name, values[name])
    return row
