"""Leads the addresses of Airflow 1.10 and 2 to their pages, so bookmarks and old emails work."""

from functools import partial

from flask import Blueprint, redirect, url_for
from flask.typing import ResponseReturnValue

from airflow_lite.web.arguments import query, text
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


def _to_dag_page(page: str, **more: str) -> ResponseReturnValue:
    if not (dag_id := text("dag_id")):
        return redirect(url_for("home.dag_list"))
    address = f"{url_for('grid.default', dag_id=dag_id)}/{page}?{query(dag_id=None, **more)}"
    return redirect(address.removesuffix("?"))


def _to_list(endpoint: str) -> ResponseReturnValue:
    return redirect(url_for(endpoint))


for _name in (*_OF_A_DAG, *_TABS):
    _tab = {"tab": _TABS[_name]} if _name in _TABS else {}
    _view = signed_in(partial(_to_dag_page, _OF_A_DAG.get(_name, "task"), **_tab))
    for _path in (f"/{_name}", f"/admin/airflow/{_name}"):
        blueprint.add_url_rule(_path, _name, _view)
for _path, _endpoint in _LISTS.items():
    blueprint.add_url_rule(
        _path, _endpoint.replace(".", "_"), signed_in(partial(_to_list, _endpoint))
    )
