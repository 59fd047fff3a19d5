"""Running tasks that are far past their usual time. Only the latest runs are read."""

from collections import defaultdict
from collections.abc import Collection
from datetime import datetime, timedelta
from statistics import median
from typing import NamedTuple

from sqlalchemy import func, select

from airflow_lite.core.states import TaskState
from airflow_lite.store.database import Db
from airflow_lite.store.instances import ti
from airflow_lite.store.reports.dags import recent_runs
from airflow_lite.store.reports.planning import unindexed

_RUNS_COMPARED = 20
_FEWEST_SAMPLES = 3
_TIMES_THE_USUAL = 3
_LEAST_EXCESS = timedelta(minutes=1)


class Overdue(NamedTuple):
    dag_id: str
    dag_run_id: int
    run_id: str
    task_id: str
    map_index: int
    taken: timedelta
    usual: timedelta


def overdue(db: Db, dag_ids: Collection[str], now: datetime) -> dict[str, list[Overdue]]:
    """Return them by DAG, the longest running first."""
    query = select(ti.dag_id, ti.dag_run_id, ti.run_id, ti.task_id, ti.map_index, ti.start_date)
    query = query.where(ti.state == TaskState.RUNNING, ti.dag_id.in_(dag_ids))
    running = defaultdict(list)
    for row in db.execute(query.where(ti.start_date < now - _LEAST_EXCESS).order_by(ti.start_date)):
        running[row.dag_id].append(row)
    found = defaultdict(list)
    for dag_id, rows in running.items():
        usual_of = _usual_times(db, dag_id, {row.task_id for row in rows})
        for row in rows:
            taken, usual = now - row.start_date, usual_of.get(row.task_id)
            if usual is not None and taken > max(usual * _TIMES_THE_USUAL, usual + _LEAST_EXCESS):
                found[dag_id].append(Overdue._make((*row[:-1], taken, usual)))
    return found


def _usual_times(db: Db, dag_id: str, task_ids: Collection[str]) -> dict[str, timedelta]:
    """Return each task's median. Of a mapped task, each run's slowest instance counts."""
    run_ids = [run.id for run in recent_runs(db, dag_id, _RUNS_COMPARED)]
    has_succeeded = unindexed(ti.state) == TaskState.SUCCESS
    query = select(ti.task_id, func.max(ti.duration)).group_by(ti.dag_run_id, ti.task_id)
    query = query.where(ti.dag_run_id.in_(run_ids), ti.task_id.in_(task_ids), has_succeeded)
    samples = defaultdict(list)
    for task_id, seconds in db.execute(query.where(ti.duration.is_not(None))):
        samples[task_id].append(seconds)
    return {
        task_id: timedelta(seconds=median(seconds))
        for task_id, seconds in samples.items()
        if len(seconds) >= _FEWEST_SAMPLES
    }
