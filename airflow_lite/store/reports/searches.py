"""The lists of the REST API and the pages. Fields have the names that Airflow's API gives them.

A list of history is read in its order until the page is full. That takes long if few rows match,
so each filter that an index can answer is first asked whether it leaves only a few.
"""

from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

from sqlalchemy import String, Table, cast, func, null, select, union_all

from airflow_lite.core.states import FINISHED, SUCCEEDED
from airflow_lite.store.database import Db, Row
from airflow_lite.store.instances import ti
from airflow_lite.store.reports.dags import has_any_tag
from airflow_lite.store.reports.paging import Visible, is_visible
from airflow_lite.store.reports.planning import (
    Condition,
    checked,
    if_few,
    in_dags,
    instances_by_index,
    runs_by_date,
)
from airflow_lite.store.reports.relations import is_event_visible
from airflow_lite.store.reports.slices import Fields, Found, Search, Slice
from airflow_lite.store.runs import run
from airflow_lite.store.tables import (
    connection,
    dag,
    dag_run,
    dataset_event,
    log,
    task_instance,
    variable,
    xcom,
)


class Lead(NamedTuple):
    """A query that finds the ids of at least the wanted rows, by an index."""

    key: Any
    ids: Any
    is_best: bool = False
    """However many it finds."""


def _named(table: Table, names: str, **renamed: Any) -> dict[str, Any]:
    return {name: table.c[name] for name in names.split()} | renamed


_DAG = _named(dag, "dag_id is_paused is_active fileloc owners last_parsed_time next_dagrun")
_RUN = _named(
    dag_run,
    "id state run_type dag_id start_date end_date external_trigger",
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
_XCOM = _named(xcom, "task_id map_index key", **_OF_THE_RUN)
_BY_DATE = (run.sort_date, run.id)
_INDEXED_IN_DAG = ("dag_run_id", "start_date", "end_date", "run_type", "state")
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
        query = query.where(has_any_tag(tags))
    return wanted.read(db, query, _DAG, [dag.c.dag_id])


def dag_row(db: Db, dag_id: str) -> Row:
    return db.execute(select(dag).where(dag.c.dag_id == dag_id)).one()


def runs(db: Db, visible: Visible, wanted: Slice) -> Search:
    in_scope = select(run.id).where(in_dags(run.dag_id, visible))
    # The runs in one state have an index in order of logical date, but none by their own dates.
    is_sorted = len(wanted.among.get("state", ())) == 1 and len(visible or ()) <= 1
    is_sorted &= wanted.ordered_by not in ("start_date", "end_date")
    in_order = ["execution_date", "state"] if is_sorted else ["execution_date"]
    filters = (wanted.conditions(_RUN, [name]) for name in _INDEXED_IN_DAG if name not in in_order)
    leads = [Lead(run.id, in_scope.where(*each)) for each in filters if each]
    if since := wanted.at_least.get("updated_at"):
        ends = (run.end_date >= since, run.end_date.is_(None))
        leads.append(Lead(run.id, union_all(*map(in_scope.where, ends))))
    if len(visible or ()) > 1:
        leads.append(Lead(run.id, in_scope))
    scope = runs_by_date(db, visible)
    query = _narrowed(db, wanted, select(dag_run), _RUN, _BY_DATE, scope, in_order, leads)
    counted = select(run.id) if visible is None and not leads else in_scope
    return Search(db, wanted, query, counted.where(*wanted.conditions(_RUN)))


def instances(db: Db, visible: Visible, wanted: Slice) -> Search:
    states, task_ids = wanted.among.get("state"), wanted.among.get("task_id")
    by_index = instances_by_index(visible, states, task_ids)
    leads = _run_leads(visible, wanted)
    if (states or task_ids or len(visible or ()) > 1) and not _is_one_run(visible, wanted):
        leads.append(Lead(ti.id, by_index, _is_best_found_by_state(wanted)))
    is_by_run = visible is not None or not wanted.filtered.isdisjoint(_OF_THE_RUN)
    order = [*_BY_DATE, ti.task_id, ti.map_index] if is_by_run else [ti.id]
    whole = select(task_instance, run.sort_date).join_from(dag_run, task_instance)
    scope = runs_by_date(db, visible)
    query = _narrowed(db, wanted, whole, _INSTANCE, order, scope, _OF_THE_RUN, leads)
    if not wanted.filtered <= {"state", "task_id"}:
        return Search(db, wanted, query, query.with_only_columns(ti.id).order_by(None))
    return Search(db, wanted, query, by_index if wanted.filtered or is_by_run else select(ti.id))


def xcoms(db: Db, visible: Visible, wanted: Slice, *, with_values: bool = False) -> Search:
    shown = (column for column in xcom.c if with_values or column is not xcom.c.value)
    whole = select(*shown, run.sort_date).join_from(dag_run, xcom)
    order = [*_BY_DATE, xcom.c.task_id, xcom.c.map_index, xcom.c.key]
    scope, leads = runs_by_date(db, visible), _run_leads(visible, wanted)
    query = _narrowed(db, wanted, whole, _XCOM, order, scope, _XCOM, leads)
    return Search(db, wanted, query, query.order_by(None))


def audit_log(db: Db, visible: Visible, wanted: Slice, excluded: Collection[str] = ()) -> Search:
    scope = [is_visible(log.c.dag_id, visible), *([log.c.event.not_in(excluded)] * bool(excluded))]
    indexed = ["event_log_id", "run_id", "task_id", "dag_id", "when", "owner", "event"]
    return _of_table(db, wanted, log, _LOG, scope, indexed)


def dataset_events(db: Db, visible: Visible, wanted: Slice) -> Search:
    indexed = ["id", "source_run_id", "source_dag_id", "uri"]
    return _of_table(db, wanted, dataset_event, _EVENT, [is_event_visible(visible)], indexed)


def connections(db: Db, wanted: Slice) -> Found:
    shown = (column for column in connection.c if column.name not in ("password", "extra"))
    return wanted.read(db, select(*shown), _CONNECTION, [connection.c.id])


def variables(db: Db, wanted: Slice) -> Found:
    return wanted.read(db, select(variable.c.key), _named(variable, "id key"), [variable.c.id])


def _of_table(
    db: Db, wanted: Slice, table: Table, fields: Fields, scope: list[Condition], indexed: list[str]
) -> Search:
    """For a table in order of id, in which each of the `indexed` fields has an index."""
    filters = (wanted.conditions(fields, [name]) for name in indexed)
    leads = [Lead(table.c.id, select(table.c.id).where(*each)) for each in filters if each]
    in_order = [name for name in indexed if len(wanted.among.get(name, ())) == 1][:1]
    query = _narrowed(db, wanted, select(table), fields, [table.c.id], scope, in_order, leads)
    return Search(db, wanted, query, query.with_only_columns(table.c.id).order_by(None))


def _narrowed(
    db: Db,
    wanted: Slice,
    query: Any,
    fields: Fields,
    order: Sequence[Any],
    scope: list[Condition],
    in_order: Collection[str],
    leads: Iterable[Lead],
) -> Any:
    """Filter and order a query.

    Unless a lead finds only a few rows, they are found by `scope` and the fields `in_order`, whose
    indexes give them sorted.
    """
    for key, ids, is_best in leads:
        if (is_led := key.in_(ids) if is_best else if_few(db, key, ids)) is not None:
            found = query.where(is_led, *checked([*scope, *wanted.conditions(fields)]))
            is_in_order = order[0] is key and not wanted.order_by
            return found.order_by(*wanted.order(fields, order, is_indexed=is_in_order))
    others = checked(wanted.conditions(fields, wanted.filtered.difference(in_order)))
    found = query.where(*scope, *wanted.conditions(fields, in_order), *others)
    return found.order_by(*wanted.order(fields, order))


def _is_best_found_by_state(wanted: Slice) -> bool:
    """So are those under way, and failures if no index limits or orders them."""
    states = wanted.among.get("state", SUCCEEDED)
    if FINISHED.isdisjoint(states):
        return True
    named = {*wanted.filtered, wanted.ordered_by or "execution_date"}
    needs_all = not named <= {"state", "task_id", *_OF_THE_RUN}
    return needs_all and SUCCEEDED.isdisjoint(states) and wanted.filtered.isdisjoint(_OF_THE_RUN)


def _is_one_run(visible: Visible, wanted: Slice) -> bool:
    return len(visible or ()) == len(wanted.among.get("dag_run_id", ())) == 1


def _run_leads(visible: Visible, wanted: Slice) -> list[Lead]:
    if _is_one_run(visible, wanted) or not (run_ids := wanted.among.get("dag_run_id")):
        return []
    return [
        Lead(run.id, select(run.id).where(in_dags(run.dag_id, visible), run.run_id.in_(run_ids)))
    ]
