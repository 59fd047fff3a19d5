"""Each DAG's pause flag and its place in its schedule, whether or not its file is here yet."""

from collections.abc import Collection
from datetime import datetime

from sqlalchemy import ColumnElement, func, insert, select

from airflow_lite.core.codec import to_json
from airflow_lite.core.schedules import Interval
from airflow_lite.core.spec import DagSpec, TaskSpec
from airflow_lite.store import catalog, tables
from airflow_lite.store.database import Db, Store
from airflow_lite.store.importing.report import Report
from airflow_lite.store.importing.source import Old, Source

_STAND_IN = "imported"
"""The version of a DAG that is known only from its history. Parsing its file adds a real one."""
_LONGEST_PATH = tables.Location.length


def old_dags(source: Source) -> dict[str, Old]:
    """A DAG that has runs but no row of its own counts as paused."""
    with_runs = source.rows(select(source.table("dag_run").c.dag_id).distinct())
    found = [*({**row, "is_paused": True} for row in with_runs), *source.all_rows("dag")]
    return {row["dag_id"]: row for row in found if row["dag_id"]}


def hold_dags(source: Source, store: Store, dags: Collection[Old], report: Report) -> None:
    """Leave every DAG paused, so that an import which is interrupted makes nothing run."""
    for row in dags:
        last = _last_interval(source, row["dag_id"])
        with store.planning() as db:
            is_known = catalog.find(db, row["dag_id"]) is not None
            if not is_known:
                _add_stand_in(db, row, _latest_tasks(source, row["dag_id"]), store.clock())
            record = catalog.get(db, row["dag_id"])
            catalog.set_paused(db, [record.dag_id], True)
            if last and last.start >= (record.last_interval_start or last.start):
                catalog.advance_schedule(db, record, last, None)
        (report.already_here if is_known else report.imported)["DAGs"] += 1


def release_dags(store: Store, dags: Collection[Old]) -> None:
    """Unpause those that were not paused in Airflow. A sub-DAG follows its parent."""
    running = [row["dag_id"] for row in dags if not (row["is_paused"] or row.get("root_dag_id"))]
    with store.intervening() as db:
        catalog.set_paused(db, running, False)


def _last_interval(source: Source, dag_id: str) -> Interval | None:
    """Before Airflow 3, a schedule also goes on from the latest run of a backfill."""
    table = source.table("dag_run")
    run = table.c
    is_automatic: ColumnElement[bool]
    if source.major == 1:
        is_automatic = ~func.coalesce(run.external_trigger, False) | run.run_id.like("scheduled%")
    else:
        is_automatic = run.run_type.in_(["scheduled", *["backfill"] * (source.major == 2)])
    query = source.select(table).where(run.dag_id == dag_id, is_automatic)
    query = query.where(run.execution_date.is_not(None)).order_by(run.execution_date.desc())
    for row in list(source.rows(query.limit(1))):
        start, end = row.get("data_interval_start"), row.get("data_interval_end")
        return Interval(start or row["execution_date"], end or row["execution_date"])
    return None


def _latest_tasks(source: Source, dag_id: str) -> tuple[TaskSpec, ...]:
    run, ti = source.table("dag_run").c, source.table("task_instance").c
    latest = select(run[source.run_key]).where(run.dag_id == dag_id).order_by(run.id.desc())
    in_latest = ti[source.run_key] == latest.limit(1).scalar_subquery()
    rows = source.rows(select(ti.task_id, ti.operator).where(ti.dag_id == dag_id, in_latest))
    operators = {row["task_id"]: row["operator"] or "" for row in rows}
    return tuple(TaskSpec(task_id=name, operator=operators[name]) for name in sorted(operators))


def _add_stand_in(db: Db, row: Old, tasks: tuple[TaskSpec, ...], now: datetime) -> None:
    spec = DagSpec(dag_id=row["dag_id"], tasks=tasks, parent_dag_id=row.get("root_dag_id"))
    version = {"dag_id": spec.dag_id, "dag_hash": _STAND_IN}
    summary = {
        "root_dag_id": spec.parent_dag_id,
        "is_subdag": spec.parent_dag_id is not None,
        "is_paused": True,
        "is_active": False,
        "fileloc": (row.get("fileloc") or "")[:_LONGEST_PATH],
        "last_parsed_time": now,
        "spec_digest": _STAND_IN,
        "owners": row.get("owners") or "",
        "description": row.get("description"),
        "max_active_runs": spec.max_active_runs,
        "max_active_tasks": spec.max_active_tasks,
    }
    db.execute(insert(tables.dag), version | summary)
    text = {"source_hash": _STAND_IN, "created_at": now, "spec": to_json(spec).decode()}
    db.execute(insert(tables.dag_version), version | text)
