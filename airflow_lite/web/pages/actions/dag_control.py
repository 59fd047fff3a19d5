"""Pausing and deleting a DAG, and notes on runs and task instances."""

from flask import Blueprint, flash, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from airflow_lite.operations import dags, run_records
from airflow_lite.store.reports import dags as reports
from airflow_lite.store.reports import history
from airflow_lite.web import arguments
from airflow_lite.web.auth.guard import actor, requires_dag
from airflow_lite.web.auth.permissions import DELETE, EDIT
from airflow_lite.web.context import db, store
from airflow_lite.web.pages.dag.subject import Subject
from airflow_lite.web.pages.dag.task import named_instance
from airflow_lite.web.pages.forms import form_page

blueprint = Blueprint("dag_control", __name__)
MANY_RUNS = 3
MOST_COUNTED = 1000


@blueprint.post("/dags/<dag_id>/pause")
@requires_dag(EDIT)
def pause(dag_id: str) -> ResponseReturnValue:
    dags.set_paused(store(), [dag_id], True, by=actor())
    return redirect(arguments.next_address())


@blueprint.post("/dags/<dag_id>/unpause")
@requires_dag(EDIT)
def unpause(dag_id: str) -> ResponseReturnValue:
    due = dags.count_due_runs(store(), db(), dag_id, most=MOST_COUNTED)
    if due >= MANY_RUNS and not arguments.flag("confirmed"):
        return render_template(
            "actions/unpause.html", subject=Subject(dag_id), due=due, is_more=due == MOST_COUNTED
        )
    dags.set_paused(store(), [dag_id], False, by=actor())
    return redirect(arguments.next_address())


@blueprint.route("/dags/<dag_id>/delete", methods=["GET", "POST"])
@requires_dag(DELETE)
def delete(dag_id: str) -> ResponseReturnValue:
    def submit() -> str:
        dags.delete(store(), dag_id, by=actor())
        flash(f"Deleted the history of {dag_id}.")
        return url_for("home.dag_list")

    run_count = reports.run_counts(db(), [dag_id])[dag_id].total()
    return form_page("actions/delete.html", submit, subject=Subject(dag_id), run_count=run_count)


@blueprint.route("/dags/<dag_id>/note", methods=["GET", "POST"])
@requires_dag(EDIT)
def note(dag_id: str) -> ResponseReturnValue:
    subject = Subject(dag_id)
    run = subject.required_run
    instance = named_instance(subject) if subject.task_id else None

    def submit() -> str:
        run_records.set_note(store(), run, instance, arguments.text("note"), by=actor())
        return arguments.next_address()

    current = instance.note if instance else history.run_note(db(), run.id)
    return form_page(
        "actions/note.html", submit, target=subject.task_id or run.run_id, note=current
    )
