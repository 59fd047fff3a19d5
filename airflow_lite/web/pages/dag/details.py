"""What a DAG's file says about it."""

from flask import Blueprint, render_template

from airflow_lite.store.reports import dags, relations
from airflow_lite.web.auth.guard import requires_dag
from airflow_lite.web.auth.permissions import READ
from airflow_lite.web.context import db
from airflow_lite.web.pages.dag.subject import Subject

blueprint = Blueprint("details", __name__)


@blueprint.get("/dags/<dag_id>/details")
@requires_dag(READ)
def show(dag_id: str) -> str:
    return render_template(
        "dag/details.html",
        subject=Subject(dag_id),
        run_counts=dags.run_counts(db(), [dag_id])[dag_id],
        updated=relations.waiting_uris(db(), dag_id),
    )
