"""Starting a run, with a form made from the DAG's Params."""

from typing import Any

from flask import Blueprint, flash, request
from flask.typing import ResponseReturnValue

from airflow_lite.core.json_text import parse_object
from airflow_lite.core.requests import TriggerRun
from airflow_lite.operations import dags
from airflow_lite.operations.trigger import trigger as trigger_run
from airflow_lite.web import arguments
from airflow_lite.web.auth.guard import actor, requires_dag
from airflow_lite.web.auth.permissions import EDIT
from airflow_lite.web.context import db, masker, store
from airflow_lite.web.hidden_values import restore
from airflow_lite.web.pages.actions.dag_control import MANY_RUNS, MOST_COUNTED
from airflow_lite.web.pages.actions.param_fields import ParamField
from airflow_lite.web.pages.dag.subject import Subject
from airflow_lite.web.pages.forms import form_page
from airflow_lite.web.templating import run_url

blueprint = Blueprint("trigger", __name__)


@blueprint.route("/dags/<dag_id>/trigger", methods=["GET", "POST"])
@requires_dag(EDIT)
def show(dag_id: str) -> ResponseReturnValue:
    """With a `dag_run_id`, the form begins with the conf of that run."""
    subject = Subject(dag_id)
    earlier = subject.named_run.conf if "dag_run_id" in request.args and subject.named_run else {}
    fields = [
        ParamField(name, param, earlier.get(name, param.default), masker())
        for name, param in subject.spec.params.items()
    ]
    others = {name: value for name, value in earlier.items() if name not in subject.spec.params}

    def submit() -> str:
        conf = _from_fields(fields) | restore(
            parse_object(arguments.text("conf"), "The conf"), others, masker()
        )
        date = arguments.moment("logical_date")
        wanted = TriggerRun(dag_id, arguments.text("run_id") or None, date, conf=conf)
        run = trigger_run(store(), wanted, by=actor())
        if arguments.flag("unpause"):
            dags.set_paused(store(), [dag_id], False, by=actor())
        flash(f"Triggered {run.run_id}.")
        return run_url(dag_id, run.run_id)

    is_paused = subject.dag.is_paused
    due = dags.count_due_runs(store(), db(), dag_id, most=MOST_COUNTED) if is_paused else 0
    return form_page(
        "actions/trigger.html",
        submit,
        subject=subject,
        fields=fields,
        others=others,
        due=due,
        is_many=due >= MANY_RUNS,
    )


def _from_fields(fields: list[ParamField]) -> dict[str, Any]:
    """A param that has no default and was left empty stays out, and the error then says so."""
    if not arguments.flag("has_params"):
        return {}
    # A secret default is not copied into the conf.
    given = (f for f in fields if not f.keeps_hidden_default(request.form))
    values = ((field, field.read(request.form)) for field in given)
    return {f.name: value for f, value in values if value is not None or f.param.has_default}
