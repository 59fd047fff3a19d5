"""Steers a query to the index that reads least. SQLite has no statistics to choose one by."""

from collections.abc import Collection, Iterable
from typing import Any

from sqlalchemy import ColumnElement, and_, false, func, literal_column, select, union_all

from airflow_lite.core.states import TaskState
from airflow_lite.store.database import Db
from airflow_lite.store.instances import ti
from airflow_lite.store.reports.paging import Visible, is_visible
from airflow_lite.store.runs import run
from airflow_lite.store.tables import dag

FEW = 5000
"""Sorting this many rows is quicker than searching a long list for them."""

Condition = ColumnElement[bool]


def unindexed(value: ColumnElement[Any]) -> ColumnElement[Any]:
    """The same value or condition, in a form that no index can answer."""
    return func.coalesce(value, value)


def checked(conditions: Iterable[Condition]) -> list[Condition]:
    """These are tested on the rows that other conditions find."""
    return [func.coalesce(condition, literal_column("false")) for condition in conditions]


def in_dags(dag_id: ColumnElement[Any], visible: Visible) -> Condition:
    """Naming every DAG lets an index that begins with the DAG find what follows it."""
    return dag_id.in_(select(dag.c.dag_id) if visible is None else sorted(visible))


def instances_by_index(
    visible: Visible, states: Collection[TaskState | None] | None, task_ids: Collection[str] | None
) -> Any:
    """Select the ids of task instances, from the index of states alone."""
    rest = [] if visible is None and task_ids is None else [in_dags(ti.dag_id, visible)]
    rest += [] if task_ids is None else [ti.task_id.in_(task_ids)]
    named = [state for state in (TaskState if states is None else states) if state]
    in_state: list[Condition] = [ti.state.in_(named)] if named else []
    in_state += [ti.state.is_(None)] if states is None or None in states else []
    return union_all(*(select(ti.id).where(and_(each, *rest)) for each in in_state))


def if_few(db: Db, key: ColumnElement[int], ids: Any) -> Condition | None:
    """Return a condition for the rows whose ids a query selects, unless there are many."""
    some = select(literal_column("1")).select_from(ids.subquery()).limit(FEW).subquery()
    if (count := db.scalar(select(func.count()).select_from(some))) in (0, FEW):
        return None if count else false()
    return key.in_(db.scalars(ids).all())  # PostgreSQL misjudges how few a subquery would give.


def runs_by_date(db: Db, visible: Visible) -> list[Condition]:
    """Return conditions for the runs of some DAGs, with which they are read in order of date."""
    if visible is None or len(visible) <= 1:
        return [is_visible(run.dag_id, visible)]
    # No index has several DAGs in order, so all runs between their first and last are looked at.
    of_dag = select().where(run.dag_id == dag.c.dag_id)
    ends = (f(of_dag.add_columns(f(run.sort_date)).scalar_subquery()) for f in (func.min, func.max))
    query = select(*ends).select_from(dag).where(is_visible(dag.c.dag_id, visible))
    first, last = tuple(db.execute(query).one())
    if first is None:
        return [false()]
    return [run.sort_date.between(first, last), *checked([is_visible(run.dag_id, visible)])]
