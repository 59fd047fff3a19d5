"""A task instance on a page of its own, its hover card, and its log as a file."""

from flask import Blueprint, Response, render_template, send_file
from werkzeug.utils import secure_filename

from airflow_lite.core.errors import NotFound, UserError
from airflow_lite.store import instances
from airflow_lite.store.database import Row
from airflow_lite.store.reports import history
from airflow_lite.web.auth.guard import requires_dag
from airflow_lite.web.auth.permissions import READ
from airflow_lite.web.context import db, store
from airflow_lite.web.pages.dag.log import chosen_try
from airflow_lite.web.pages.dag.panel import panel_of, state_counts
from airflow_lite.web.pages.dag.subject import Subject
from airflow_lite.worker.log_mirror import local_copy

blueprint = Blueprint("task", __name__)


@blueprint.get("/dags/<dag_id>/task")
@requires_dag(READ)
def show(dag_id: str) -> str:
    subject = Subject(dag_id)
    if (panel := panel_of(subject)) is None:
        raise UserError("This address needs a task_id or a dag_run_id.")
    return render_template("dag/task.html", subject=subject, panel=panel)


@blueprint.get("/dags/<dag_id>/card")
@requires_dag(READ)
def card(dag_id: str) -> str:
    subject = Subject(dag_id)
    run, item = subject.run, subject.item
    instance = history.instance(db(), run.id, item.id, subject.map_index) if run and item else None
    counts, start, end = None, None, None
    if run and item and not instance:
        counts, wanted = state_counts(run, item), set(item.task_ids)
        rows = [r for r in history.measures(db(), [run.id], wanted) if r.task_id in wanted]
        start = min((row.start_date for row in rows if row.start_date), default=None)
        end = max((row.end_date for row in rows if row.end_date), default=None)
    return render_template(
        "dag/card.html", run=run, item=item, instance=instance, counts=counts, start=start, end=end
    )


@blueprint.get("/dags/<dag_id>/log")
@requires_dag(READ)
def download_log(dag_id: str) -> Response:
    instance = named_instance(Subject(dag_id))
    attempt = chosen_try(instances.tries(db(), instance.id))
    path = local_copy(store(), attempt)
    name = secure_filename(f"{dag_id}-{instance.task_id}-try{attempt.try_number}.log")
    response = send_file(path, "text/plain", as_attachment=True, download_name=name, max_age=0)
    response.headers["Cache-Control"] = "no-store"
    return response


def named_instance(subject: Subject) -> Row:
    run = subject.run
    if run and (found := history.instance(db(), run.id, subject.task_id, subject.map_index)):
        return found
    raise NotFound(f"That run has no such instance of the task {subject.task_id!r}.")
