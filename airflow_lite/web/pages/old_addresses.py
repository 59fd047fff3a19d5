"""Leads the addresses of Airflow 1.10 and 2 to their pages, so bookmarks and old emails work."""

from flask import Blueprint, redirect, request, url_for
from flask.typing import ResponseReturnValue

from airflow_lite.web.arguments import moved_to, text
from airflow_lite.web.auth.guard import signed_in

blueprint = Blueprint("old_addresses", __name__)

_OF_A_DAG = {
    "tree": "grid",
    "grid": "grid",
    "graph": "graph",
    "gantt": "gantt",
    "duration": "duration",
    "tries": "tries",
    "landing_times": "landing-times",
    "calendar": "calendar",
    "code": "code",
    "dag_details": "details",
    "trigger": "trigger",
    "task": "task",
}
_TABS = {"log": "logs", "rendered": "rendered", "rendered-templates": "rendered", "xcom": "xcom"}
_LISTS = {
    "/admin/": "home.dag_list",
    "/admin/airflow/login": "account.login",
    "/admin/dagrun/": "browse.runs",
    "/admin/taskinstance/": "browse.instances",
    "/admin/slamiss/": "browse.sla_misses",
    "/admin/log/": "browse.audit_log",
    "/admin/connection/": "connections.show",
    "/admin/variable/": "variables.show",
    "/admin/pool/": "pools.show",
    "/admin/user/": "users.show",
    "/admin/configurationview/": "configuration.show",
}
_PAGE = f"<any({', '.join(map(repr, (*_OF_A_DAG, *_TABS)))}):page>"


@blueprint.get(f"/{_PAGE}")
@blueprint.get(f"/admin/airflow/{_PAGE}")
@signed_in
def to_dag_page(page: str) -> ResponseReturnValue:
    if not (dag_id := text("dag_id")):
        return redirect(url_for("home.dag_list"))
    tab = {"tab": _TABS[page]} if page in _TABS else {}
    path = f"{url_for('grid.default', dag_id=dag_id)}/{_OF_A_DAG.get(page, 'task')}"
    return redirect(moved_to(path, dag_id=None, **tab))


@signed_in
def to_list() -> ResponseReturnValue:
    return redirect(url_for(_LISTS[str(request.url_rule)]))


for _path in _LISTS:
    blueprint.add_url_rule(_path, view_func=to_list)
