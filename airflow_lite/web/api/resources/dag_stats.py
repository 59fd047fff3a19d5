"""How many runs DAGs have."""

from msgspec import Struct

from airflow_lite.core.states import RunState
from airflow_lite.store.reports import dags as reports
from airflow_lite.web.api.endpoints import endpoint
from airflow_lite.web.api.shapes import Names, Sent
from airflow_lite.web.api.subjects import readable
from airflow_lite.web.auth.guard import signed_in
from airflow_lite.web.context import db


class StatsQuery(Sent):
    dag_ids: Names


class StateCount(Struct):
    state: RunState
    count: int


class DagStats(Struct):
    dag_id: str
    stats: list[StateCount]


class DagStatsList(Struct):
    dags: list[DagStats]
    total_entries: int


@endpoint("GET /dagStats", signed_in)
def get_dag_stats(query: StatsQuery) -> DagStatsList:
    """Count the runs of some DAGs by state."""
    dag_ids = sorted(readable(query.dag_ids) or ())
    counts = reports.run_counts(db(), dag_ids)
    found = [DagStats(d, [StateCount(s, counts[d][s]) for s in RunState]) for d in dag_ids]
    return DagStatsList(found, len(found))
