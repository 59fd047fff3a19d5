"""Making the runs of a range of dates."""

from flask import Blueprint, flash, request, url_for
from flask.typing import ResponseReturnValue

from airflow_lite.core.errors import UserError
from airflow_lite.core.json_text import parse_object
from airflow_lite.core.schedules import Slot
from airflow_lite.core.wording import counted
from airflow_lite.operations.backfill import Backfill, backfill, slots_between
from airflow_lite.store.reports import history
from airflow_lite.web import arguments
from airflow_lite.web.auth.guard import actor, requires_dag
from airflow_lite.web.auth.permissions import EDIT
from airflow_lite.web.context import db, store
from airflow_lite.web.pages.dag.subject import Subject
from airflow_lite.web.pages.forms import form_page

blueprint = Blueprint("backfill", __name__)
_EXISTING = {
    "keep": "Leave what has run",
    "rerun_failed": "Rerun failed tasks",
    "reset": "Rerun everything",
}


@blueprint.route("/dags/<dag_id>/backfill", methods=["GET", "POST"])
@requires_dag(EDIT)
def show(dag_id: str) -> ResponseReturnValue:
    subject = Subject(dag_id)
    try:
        slots, problem = _slots(subject), None
    except UserError as error:
        slots, problem = [], str(error)

    def submit() -> str:
        if problem:
            raise UserError(problem)
        existing = arguments.choice("existing", _EXISTING, "keep")
        wanted = Backfill(
            dag_id=dag_id,
            slots=slots,
            task_ids=request.form.getlist("tasks") or None,
            conf=parse_object(arguments.text("conf"), "The conf"),
            reset=existing == "reset",
            rerun_failed=existing == "rerun_failed",
            backwards=arguments.flag("backwards"),
        )
        made = backfill(store(), wanted, by=actor())
        flash(f"The backfill covers {counted(len(made), 'run')}.")
        return url_for("grid.show", dag_id=dag_id, dag_run_id=made[-1].run_id)

    dates = [slot.interval.start for slot in slots]
    return form_page(
        "actions/backfill.html",
        submit,
        subject=subject,
        dates=dates,
        existing_count=history.count_dated(db(), dag_id, dates),
        problem=problem,
        existing=_EXISTING,
    )


def _slots(subject: Subject) -> list[Slot]:
    start, end = arguments.moment("start"), arguments.moment("end")
    if not (start and end):
        raise UserError("Choose the first and the last logical date.")
    if not (slots := slots_between(subject.spec, start, end, store().clock())):
        raise UserError("The schedule has no run in that range.")
    return slots
