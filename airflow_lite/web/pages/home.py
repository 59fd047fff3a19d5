"""The list of DAGs."""

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from airflow_lite.store import catalog
from airflow_lite.store.reports import dags
from airflow_lite.store.reports.overdue import overdue
from airflow_lite.web import arguments
from airflow_lite.web.auth.guard import access, signed_in
from airflow_lite.web.context import db, store

blueprint = Blueprint("home", __name__)
_RECENT_RUNS = 10


@blueprint.get("/")
@signed_in
def index() -> ResponseReturnValue:
    return redirect(url_for(".dag_list"))


@blueprint.get("/home")
@signed_in
def dag_list() -> str:
    tags = [tag for tag in request.args.getlist("tags") if tag]
    wanted = dags.DagFilter(visible=access().dags(), search=arguments.text("search"), tags=tags)
    status = arguments.choice("status", dags.STATUSES, "all")
    order = arguments.choice("sort", dags.ORDERS, "dag_id")
    listing = dags.listing(db(), wanted, status, order, arguments.page())
    dag_ids = [row.dag_id for row in listing.rows]
    recent = {dag_id: dags.recent_runs(db(), dag_id, _RECENT_RUNS) for dag_id in dag_ids}
    return render_template(
        "home.html",
        listing=listing,
        wanted=wanted,
        status=status,
        order=order,
        status_counts=dags.status_counts(db(), wanted),
        all_tags=dags.all_tags(db(), wanted.visible),
        tags=dags.tags_of(db(), dag_ids),
        recent=recent,
        overdue=overdue(db(), dag_ids, store().clock()),
        run_counts=dags.run_counts(db(), dag_ids),
        task_counts=dags.task_counts(db(), dag_ids, [r[0].id for r in recent.values() if r]),
        failures=[f for f in catalog.import_failures(db()) if access().may_read_file(f.filename)],
    )
