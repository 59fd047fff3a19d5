"""Workers, queues and their load."""

from flask import Blueprint, render_template

from airflow_lite.store import workers
from airflow_lite.web.auth.guard import requires
from airflow_lite.web.auth.permissions import POOLS, READ
from airflow_lite.web.context import db, settings, store

blueprint = Blueprint("workers", __name__)
_LATE_SECONDS = 15


@blueprint.get("/workers")
@requires(READ, POOLS)
def show() -> str:
    known = workers.all_workers(store(), db())
    silent = [each for each in known if each.silence.total_seconds() > _LATE_SECONDS]
    return render_template(
        "workers.html",
        workers=known,
        silent=silent,
        queues=workers.queues(db(), known),
        served=[name for each in known if each not in silent for name in each.queues],
        needs_workers=settings().executor.endswith("CeleryExecutor"),
    )
