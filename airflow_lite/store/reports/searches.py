"""The lists of the REST API. Fields have the names that Airflow's API gives them."""

from collections.abc import Collection
from typing import Any

from sqlalchemy import String, Table, cast, func, null, or_, select, true

from airflow_lite.core.states import FINISHED, SUCCEEDED, RunState, TaskState
from airflow_lite.store.database import Db
from airflow_lite.store.datasets import event
from airflow_lite.store.instances import ti
from airflow_lite.store.reports.paging import Visible, is_visible
from airflow_lite.store.reports.slices import Found, Slice
from airflow_lite.store.runs import run
from airflow_lite.store.tables import (
    connection,
    dag,
    dag_run,
    dag_tag,
    dataset_event,
    log,
    task_instance,
    variable,
    xcom,
)


def _named(table: Table, names: str, **renamed: Any) -> dict[str, Any]:
    return {name: table.c[name] for name in names.split()} | renamed


_DAG = _named(dag, "dag_id is_paused is_active fileloc owners last_parsed_time next_dagrun")
_RUN = _named(
    dag_run,
    "id state dag_id start_date end_date external_trigger",
    dag_run_id=run.run_id,
    execution_date=run.sort_date,
    logical_date=run.sort_date,
    updated_at=func.coalesce(run.end_date, run.start_date, run.queued_at),
)
_OF_THE_RUN = {"dag_id": run.dag_id, "dag_run_id": run.run_id, "execution_date": run.sort_date}
_INSTANCE = _named(
    task_instance,
    "id task_id map_index rendered_map_index state start_date end_date duration pool queue",
    updated_at=func.coalesce(ti.end_date, ti.start_date, ti.queued_dttm),
    executor=cast(null(), String(1)),
    **_OF_THE_RUN,
)
_LOG = _named(
    log,
    "dag_id task_id run_id map_index event owner execution_date extra",
    event_log_id=log.c.id,
    when=log.c.dttm,
)
_EVENT = _named(
    dataset_event, "id uri timestamp source_dag_id source_task_id source_run_id source_map_index"
)
_CONNECTION = _named(
    connection, "id conn_type description host port", connection_id=connection.c.conn_id
)


def dags(db: Db, visible: Visible, wanted: Slice, pattern: str, tags: Collection[str]) -> Found:
    """In the pattern, % stands for any text and _ for any character, as in Airflow."""
    query = select(dag).where(~dag.c.is_subdag, is_visible(dag.c.dag_id, visible))
    if pattern not in ("", "~"):
        query = query.where(dag.c.dag_id.icontains(pattern))
    if tags:
        tagged = select(dag_tag.c.dag_id).where(dag_tag.c.name.in_(tags))
        query = query.where(dag.c.dag_id.in_(tagged))
    return wanted.read(db, query, _DAG, [dag.c.dag_id])


def dag_row(db: Db, dag_id: str) -> Any:
    return db.execute(select(dag).where(dag.c.dag_id == dag_id)).one()


def runs(db: Db, visible: Visible, wanted: Slice) -> Found:
    """Most runs have succeeded, so those are found sooner by date, and the others by state."""
    fields, states = _RUN, wanted.among.get("state", ())
    if RunState.SUCCESS in states:
        fields = fields | {"state": _unindexed(run.state)}
    elif states:
        fields = fields | dict.fromkeys(
            ("execution_date", "logical_date"), _unindexed(run.sort_date)
        )
    query = select(dag_run).where(is_visible(run.dag_id, visible))
    order = [fields["execution_date"], run.id]
    return wanted.read(db, query, fields, order, query.with_only_columns(run.id))


def instances(db: Db, visible: Visible, wanted: Slice) -> Found:
    """Rare states are found by their index. Otherwise the runs that are chosen are read in turn."""
    query = select(task_instance, run.sort_date).join_from(dag_run, task_instance)
    states = wanted.among.get("state", ())
    are_rare = states and SUCCEEDED.isdisjoint(states)
    are_under_way = states and FINISHED.isdisjoint(states)
    if wanted.filtered.isdisjoint(_OF_THE_RUN) and (visible is None or are_rare):
        may_be_seen = is_visible(ti.dag_id, visible)
        counted = select(ti.id).where(may_be_seen)
        return wanted.read(db, query.where(may_be_seen), _INSTANCE, [ti.id], counted)
    fields = _INSTANCE if are_under_way else _INSTANCE | {"state": _unindexed(ti.state)}
    query = query.where(is_visible(run.dag_id, visible))
    order = [run.sort_date, run.id, ti.task_id, ti.map_index]
    return wanted.read(db, query, fields, order, query.with_only_columns(ti.id))


def runs_having(db: Db, dag_id: str, states: Collection[TaskState], most: int) -> list[str]:
    """Return the ids of the runs that have a task instance in one of the states."""
    query = select(ti.run_id).where(ti.state.in_(sorted(states)), ti.dag_id == dag_id)
    return list(db.scalars(query.distinct().limit(most)))


def xcoms(db: Db, visible: Visible, wanted: Slice, *, with_values: bool = False) -> Found:
    shown = (column for column in xcom.c if with_values or column is not xcom.c.value)
    query = select(*shown, run.sort_date).join_from(dag_run, xcom)
    fields = _named(xcom, "task_id map_index key", **_OF_THE_RUN)
    order = [run.sort_date, run.id, xcom.c.task_id, xcom.c.map_index, xcom.c.key]
    return wanted.read(db, query.where(is_visible(run.dag_id, visible)), fields, order)


def audit_log(db: Db, visible: Visible, wanted: Slice, excluded: Collection[str] = ()) -> Found:
    query = select(log).where(is_visible(log.c.dag_id, visible))
    query = query.where(log.c.event.not_in(excluded) if excluded else true())
    return wanted.read(db, query, _LOG, [log.c.id], query.with_only_columns(log.c.id))


def dataset_events(db: Db, visible: Visible, wanted: Slice) -> Found:
    may_be_seen = or_(event.source_dag_id.is_(None), is_visible(event.source_dag_id, visible))
    return wanted.read(db, select(dataset_event).where(may_be_seen), _EVENT, [event.id])


def connections(db: Db, wanted: Slice) -> Found:
    shown = (column for column in connection.c if column.name not in ("password", "extra"))
    return wanted.read(db, select(*shown), _CONNECTION, [connection.c.id])


def variables(db: Db, wanted: Slice) -> Found:
    return wanted.read(db, select(variable.c.key), _named(variable, "id key"), [variable.c.id])


def _unindexed(column: Any) -> Any:
    """The same value, in a form that keeps the planner off the column's index."""
    return func.coalesce(column, column)
