"""`/health`, in Airflow's format."""

from typing import Any

from flask import Blueprint

from airflow_lite.store import jobs
from airflow_lite.store.database import Unavailable
from airflow_lite.web.auth.guard import public
from airflow_lite.web.context import db, store

blueprint = Blueprint("health", __name__)


@blueprint.get("/health")
@public
def health() -> dict[str, Any]:
    """As in Airflow, the status code is 200 whatever the answer says."""
    try:
        leader, database = jobs.live_leader(store(), db()), "healthy"
    except Unavailable:
        leader, database = None, "unhealthy"
    return {
        "metadatabase": {"status": database},
        "scheduler": {
            "status": "healthy" if leader else "unhealthy",
            "latest_scheduler_heartbeat": leader.latest_heartbeat.isoformat() if leader else None,
        },
        # The scheduler does their work, and Airflow also answers null when it runs none.
        "triggerer": {"status": None, "latest_triggerer_heartbeat": None},
        "dag_processor": {"status": None, "latest_dag_processor_heartbeat": None},
    }
