"""Airflow's functions with which a task triggers or clears others."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from typing import Any

from airflow_lite.compat.sessions import release
from airflow_lite.core.clock import utcnow
from airflow_lite.core.requests import ClearInstances
from airflow_lite.operators.trigger_dag_run import start_run
from airflow_lite.sdk.backend import ask
from airflow_lite.sdk.dag_run import DagRun, stored_date


def trigger_dag(
    dag_id: str,
    run_id: str | None = None,
    conf: dict[str, Any] | str | None = None,
    execution_date: datetime | None = None,
    replace_microseconds: bool = True,
    logical_date: datetime | None = None,
) -> DagRun:
    date = stored_date(execution_date or logical_date or utcnow())
    date = date.replace(microsecond=0) if replace_microseconds else date
    return DagRun(start_run(dag_id, run_id, date, conf))


def clear_task_instances(
    tis: Iterable[Any],
    session: Any = None,
    activate_dag_runs: bool | None = None,
    dag: Any = None,
    dag_run_state: Any = "queued",
) -> None:
    """The runs are always queued again, since nothing would run in one that has ended."""
    if activate_dag_runs is False or dag_run_state is False:
        raise ValueError("clear_task_instances always reopens the runs: drop dag_run_state=False.")
    indexes = defaultdict(list)
    for ti in tis:
        indexes[ti.dag_id, ti.run_id, ti.map_index].append(ti.task_id)
    release(session)
    for (dag_id, run_id, index), task_ids in indexes.items():
        ask(ClearInstances(dag_id, [run_id], task_ids, map_indexes=[index]))
    if session is not None:
        session.expire_all()
