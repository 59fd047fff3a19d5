"""The list of DAGs, with what has lately happened to each."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import ColumnElement, bindparam, case, func, literal, select, true

from airflow_lite.core.states import RunState, TaskState
from airflow_lite.store.columns import Moment
from airflow_lite.store.database import Db, Row
from airflow_lite.store.instances import ti
from airflow_lite.store.reports import totals
from airflow_lite.store.reports.paging import Listing, Page, Visible, contains, is_visible
from airflow_lite.store.runs import run
from airflow_lite.store.tables import dag, dag_run, dag_tag, dag_version, task_instance

_NEWEST_FIRST = (run.sort_date.desc(), run.id.desc())
_IN_DAG = run.dag_id == dag.c.dag_id
_LAST_STATE = select(run.state).where(_IN_DAG).order_by(*_NEWEST_FIRST).limit(1).scalar_subquery()
_LAST_DATE = select(func.max(run.sort_date)).where(_IN_DAG).scalar_subquery()
_RECENT_RUNS = (
    select(run.id, run.run_id, run.state, run.sort_date)
    .where(run.dag_id == bindparam("dag"))
    .order_by(*_NEWEST_FIRST)
    .limit(bindparam("count"))
)
STATUSES: dict[str, ColumnElement[bool]] = {
    "all": true(),
    "active": ~dag.c.is_paused,
    "paused": dag.c.is_paused,
    "running": select(run.id).where(run.state == RunState.RUNNING, _IN_DAG).exists(),
    "failed": _LAST_STATE == RunState.FAILED,
}
# These put DAGs without a date last, since MySQL has no NULLS LAST.
_LONG_AGO, _FAR_AHEAD = datetime(1, 1, 1, tzinfo=UTC), datetime(9999, 1, 1, tzinfo=UTC)
ORDERS: dict[str, Any] = {
    "dag_id": dag.c.dag_id,
    "owners": dag.c.owners,
    "last_run": func.coalesce(_LAST_DATE, literal(_LONG_AGO, Moment)).desc(),
    "next_run": func.coalesce(dag.c.next_dagrun_create_after, literal(_FAR_AHEAD, Moment)),
}


@dataclass(frozen=True, kw_only=True)
class DagFilter:
    visible: Visible
    search: str = ""
    tags: Sequence[str] = ()

    def conditions(self) -> list[ColumnElement[bool]]:
        found = [dag.c.is_active, ~dag.c.is_subdag, is_visible(dag.c.dag_id, self.visible)]
        if self.search:
            searched = (dag.c.dag_id, dag.c.dag_display_name, dag.c.owners, dag.c.description)
            found.append(contains(searched, self.search))
        if self.tags:
            found.append(has_any_tag(self.tags))
        return found


def has_any_tag(tags: Collection[str]) -> ColumnElement[bool]:
    return dag.c.dag_id.in_(select(dag_tag.c.dag_id).where(dag_tag.c.name.in_(tags)))


def listing(db: Db, wanted: DagFilter, status: str, order: str, page: Page) -> Listing:
    query = select(dag).where(*wanted.conditions(), STATUSES[status])
    return page.read(db, query.order_by(ORDERS[order], dag.c.dag_id))


def status_counts(db: Db, wanted: DagFilter) -> dict[str, int]:
    counts = (func.count(case((condition, 1))) for condition in STATUSES.values())
    row = db.execute(select(*counts).select_from(dag).where(*wanted.conditions())).one()
    return dict(zip(STATUSES, row, strict=True))


def all_tags(db: Db, visible: Visible) -> list[str]:
    query = select(dag_tag.c.name).join(dag).where(*DagFilter(visible=visible).conditions())
    return list(db.scalars(query.distinct().order_by(dag_tag.c.name)))


def tags_of(db: Db, dag_ids: Collection[str]) -> dict[str, list[str]]:
    found = defaultdict(list)
    query = select(dag_tag).where(dag_tag.c.dag_id.in_(dag_ids)).order_by(dag_tag.c.name)
    for row in db.execute(query):
        found[row.dag_id].append(row.name)
    return found


def recent_runs(db: Db, dag_id: str, count: int) -> Sequence[Row]:
    return db.execute(_RECENT_RUNS, {"dag": dag_id, "count": count}).all()


def run_counts(db: Db, dag_ids: Collection[str]) -> dict[str, Counter[RunState]]:
    # Naming every state lets the index on (state, dag_id) answer alone.
    query = select(run.dag_id, run.state, func.count()).group_by(run.state, run.dag_id)
    query = query.where(run.dag_id.in_(dag_ids))
    others = db.execute(query.where(run.state.in_(sorted(set(RunState) - {RunState.SUCCESS}))))
    return _tally([*others, *totals.counts(db, query.where(run.state == RunState.SUCCESS))])


def task_counts(
    db: Db, dag_ids: Collection[str], latest_runs: Collection[int]
) -> dict[str, Counter[TaskState | None]]:
    """Count the task instances of each DAG's latest run, and of those that are running."""
    running = select(run.id).where(run.state == RunState.RUNNING, run.dag_id.in_(dag_ids))
    row_ids = {*latest_runs, *db.scalars(running)}
    query = select(run.dag_id, ti.state, func.count()).join_from(dag_run, task_instance)
    return _tally(db.execute(query.where(run.id.in_(row_ids)).group_by(run.dag_id, ti.state)))


def access_rules(db: Db) -> Sequence[Row]:
    return db.execute(select(dag.c.dag_id, dag.c.root_dag_id, dag.c.access_control)).all()


def in_file(db: Db, fileloc: str) -> list[str]:
    return list(db.scalars(select(dag.c.dag_id).where(dag.c.fileloc == fileloc, dag.c.is_active)))


def versions(db: Db, dag_id: str, most: int = 200) -> Sequence[Row]:
    """Return a DAG's versions, the newest first."""
    version = dag_version.c
    query = select(version.dag_hash, version.created_at).where(version.dag_id == dag_id)
    return db.execute(query.order_by(version.created_at.desc()).limit(most)).all()


def _tally(rows: Iterable[Row]) -> dict[str, Counter[Any]]:
    found: dict[str, Counter[Any]] = defaultdict(Counter)
    for dag_id, state, count in rows:
        found[dag_id][state] += count
    return found
