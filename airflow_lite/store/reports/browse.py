"""Lists that span DAGs: runs, task instances, SLA misses and the audit log."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Table, func, select

from airflow_lite.store import instances
from airflow_lite.store.database import Db
from airflow_lite.store.instances import ti
from airflow_lite.store.reports.paging import Listing, Page, Visible, is_visible
from airflow_lite.store.runs import run
from airflow_lite.store.tables import dag_run, log, sla_miss, task_instance

NO_STATE = "none"


@dataclass(frozen=True, kw_only=True)
class Filter:
    """Empty matches anything. Each list heeds the fields that it has columns for."""

    visible: Visible
    dag_id: str = ""
    run_id: str = ""
    task_id: str = ""
    state: str = ""
    run_type: str = ""
    pool: str = ""
    event: str = ""
    owner: str = ""
    earliest: datetime | None = None
    latest: datetime | None = None

    def equalities(self, table: Table, *names: str) -> list[ColumnElement[bool]]:
        return [table.c[name] == getattr(self, name) for name in names if getattr(self, name)]

    def scope(self, table: Table, date: ColumnElement[Any]) -> list[ColumnElement[bool]]:
        found = [is_visible(table.c.dag_id, self.visible), *self.equalities(table, "dag_id")]
        if self.earliest:
            found.append(date >= self.earliest)
        if self.latest:
            found.append(date <= self.latest)
        return found


def runs(db: Db, wanted: Filter, page: Page) -> Listing:
    shown = (column for column in dag_run.c if column.name not in ("conf", "options"))
    query = select(*shown).where(*wanted.scope(dag_run, run.sort_date))
    query = query.where(*wanted.equalities(dag_run, "run_id", "run_type", "state"))
    return page.read(db, query.order_by(run.sort_date.desc(), run.id.desc()))


def task_instances(db: Db, wanted: Filter, page: Page) -> Listing:
    query = select(*instances.COLUMNS, ti.rendered_map_index, run.sort_date)
    query = query.join_from(task_instance, dag_run)
    query = query.where(*wanted.equalities(task_instance, "task_id", "pool"))
    state = "" if wanted.state == NO_STATE else wanted.state
    narrows_runs = wanted.dag_id or wanted.run_id or wanted.earliest or wanted.latest
    if narrows_runs or wanted.visible is not None:
        # Only runs are indexed by DAG and date, so these are read run by run.
        query = query.where(*wanted.scope(dag_run, run.sort_date))
        query = query.where(*wanted.equalities(dag_run, "run_id"))
        if wanted.state:
            query = query.where(_unindexed(ti.state) == state)
        return page.read(db, query.order_by(run.sort_date.desc(), run.id.desc(), ti.task_id, ti.id))
    if wanted.state:
        query = query.where(ti.state == (state or None))
    return page.read(db, query.order_by(ti.id.desc()))


def sla_misses(db: Db, wanted: Filter, page: Page) -> Listing:
    query = select(sla_miss).where(*wanted.scope(sla_miss, sla_miss.c.timestamp))
    query = query.where(*wanted.equalities(sla_miss, "task_id"))
    return page.read(db, query.order_by(sla_miss.c.timestamp.desc(), sla_miss.c.task_id))


def audit_log(db: Db, wanted: Filter, page: Page) -> Listing:
    query = select(log).where(*wanted.scope(log, log.c.dttm))
    query = query.where(*wanted.equalities(log, "event", "owner", "run_id", "task_id"))
    return page.read(db, query.order_by(log.c.id.desc()))


def _unindexed(state: ColumnElement[Any]) -> ColumnElement[Any]:
    return func.coalesce(state, "")
