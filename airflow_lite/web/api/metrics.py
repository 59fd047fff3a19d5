"""`/metrics`, for Prometheus. All are read from the database, so every webserver says the same."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from flask import Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from prometheus_client.metrics_core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from airflow_lite.core.states import RunState
from airflow_lite.store import catalog, jobs, pools
from airflow_lite.store.reports import figures
from airflow_lite.web.auth.guard import requires
from airflow_lite.web.auth.permissions import DAGS, READ
from airflow_lite.web.context import db, store


@requires(READ, DAGS)
def scrape() -> Response:
    return Response(generate_latest(_Deployment()), content_type=CONTENT_TYPE_LATEST)


class _Deployment(Collector):
    def collect(self) -> Iterable[Metric]:
        return (*_overall(), *_of_dags(), *_of_pools())


def _overall() -> Iterator[Metric]:
    is_up = jobs.live_leader(store(), db()) is not None
    yield _gauge("scheduler_up", "1 if a scheduler is at work.", "", [[is_up]])
    broken = len(catalog.import_failures(db()))
    yield _gauge("import_errors", "DAG files that do not load.", "", [[broken]])
    under_way = figures.instances_under_way(db()).items()
    yield _gauge("task_instances", "Task instances that are under way.", "state", under_way)


def _of_dags() -> Iterator[Metric]:
    dags = catalog.all_dags(db())
    paused = ((dag.dag_id, dag.is_paused) for dag in dags)
    yield _gauge("dag_paused", "1 if the DAG is paused.", "dag_id", paused)
    due = (
        (d.dag_id, d.next_dagrun_create_after.timestamp())
        for d in dags
        if d.next_dagrun_create_after
    )
    yield _gauge("dag_next_run_timestamp_seconds", "When the next run is due.", "dag_id", due)
    yield _gauge("dag_runs", "Queued and running runs.", "dag_id state", figures.active_runs(db()))
    latest = [
        (dag_id, state, start or end, end)
        for state in (RunState.SUCCESS, RunState.FAILED)
        for dag_id, start, end in figures.latest_runs(db(), state)
        if end
    ]
    ends = ((dag_id, state, end.timestamp()) for dag_id, state, _, end in latest)
    yield _gauge("dag_last_run_timestamp_seconds", "When it ended.", "dag_id state", ends)
    lengths = (
        (dag_id, state, (end - start).total_seconds()) for dag_id, state, start, end in latest
    )
    yield _gauge("dag_last_run_duration_seconds", "How long it took.", "dag_id state", lengths)


def _of_pools() -> Iterator[Metric]:
    known = pools.all_pools(db())
    yield _gauge("pool_slots", "Its size; -1 is no limit.", "pool", (p[:2] for p in known))
    uses = figures.pool_use(db(), known)
    rows = ((use.pool.pool, *taken) for use in uses for taken in use.slots.items())
    yield _gauge("pool_task_slots", "Slots that tasks hold or wait for.", "pool state", rows)


def _gauge(name: str, meaning: str, labels: str, rows: Iterable[Sequence[Any]]) -> Metric:
    """Each row is the values of the labels, and then the number."""
    gauge = GaugeMetricFamily(f"airflow_{name}", meaning, labels=labels.split())
    for *values, number in rows:
        gauge.add_metric([str(value) for value in values], float(number))
    return gauge
