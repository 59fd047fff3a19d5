"""When each try of a run waited and ran."""

from flask import Blueprint, render_template

from airflow_lite.store.reports import history
from airflow_lite.web import arguments
from airflow_lite.web.auth.guard import requires_dag
from airflow_lite.web.auth.permissions import READ
from airflow_lite.web.context import db, store
from airflow_lite.web.drawing.timeline import Scale, critical_path, lanes_of
from airflow_lite.web.pages.dag.panel import panel_of
from airflow_lite.web.pages.dag.subject import Subject

blueprint = Blueprint("gantt", __name__)
_LANES_A_PAGE = 200


@blueprint.get("/dags/<dag_id>/gantt")
@requires_dag(READ)
def show(dag_id: str) -> str:
    subject, lanes = Subject(dag_id), []
    if run := subject.run:
        ended = history.ended_tries(db(), run.id)
        lanes = lanes_of(history.timeline(db(), run.id), ended, store().clock())
    critical = critical_path(subject.graph, lanes)
    listed = [lane for lane in lanes if lane in critical] if arguments.flag("critical") else lanes
    return render_template(
        "dag/gantt.html",
        subject=subject,
        listing=arguments.page(_LANES_A_PAGE).cut(listed),
        scale=Scale.covering(lanes) if lanes else None,
        critical=critical,
        panel=panel_of(subject) if subject.item or arguments.text("tab") else None,
    )
