"""Runs, task instances, SLA misses and the audit log, across DAGs."""

from collections.abc import Callable

from flask import Blueprint, render_template

from airflow_lite.core.states import RunState, RunType, TaskState
from airflow_lite.store.database import Db
from airflow_lite.store.reports import browse
from airflow_lite.store.reports.paging import Listing, Page
from airflow_lite.web import arguments
from airflow_lite.web.auth.guard import access, requires, signed_in
from airflow_lite.web.auth.permissions import AUDIT_LOG, READ
from airflow_lite.web.context import db

blueprint = Blueprint("browse", __name__)
_TEXTS = ("dag_id", "run_id", "task_id", "state", "run_type", "pool", "event", "owner")


@blueprint.get("/dagrun/list/")
@signed_in
def runs() -> str:
    return _list("runs", browse.runs, states=list(RunState), run_types=list(RunType))


@blueprint.get("/taskinstance/list/")
@signed_in
def instances() -> str:
    return _list("instances", browse.task_instances, states=[*TaskState, browse.NO_STATE])


@blueprint.get("/slamiss/list/")
@signed_in
def sla_misses() -> str:
    return _list("sla_misses", browse.sla_misses)


@blueprint.get("/log/list/")
@requires(READ, AUDIT_LOG)
def audit_log() -> str:
    return _list("audit_log", browse.audit_log)


def _list(name: str, read: Callable[[Db, browse.Filter, Page], Listing], **shown: object) -> str:
    wanted = browse.Filter(
        visible=access().dags(),
        earliest=arguments.moment("earliest"),
        latest=arguments.moment("latest"),
        **{field: arguments.text(field) for field in _TEXTS},
    )
    listing = read(db(), wanted, arguments.page())
    return render_template(f"browse/{name}.html", listing=listing, **shown)
