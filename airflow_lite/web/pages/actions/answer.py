"""The tasks that wait for a person, and the form that answers one."""

from flask import Blueprint, flash, render_template, request, url_for
from flask.typing import ResponseReturnValue

from airflow_lite.core.errors import Conflict
from airflow_lite.core.json_text import parse_object
from airflow_lite.core.records import InstanceKey
from airflow_lite.operations.input_requests import give_answer, open_request, open_requests
from airflow_lite.web import arguments
from airflow_lite.web.auth.guard import access, actor, requires_dag, signed_in
from airflow_lite.web.auth.permissions import EDIT, READ
from airflow_lite.web.context import masker, store
from airflow_lite.web.pages.actions.param_fields import ParamField
from airflow_lite.web.pages.forms import form_page

blueprint = Blueprint("answer", __name__)


@blueprint.get("/required_actions")
@signed_in
def waiting() -> str:
    found = [one for one in open_requests(store()) if access().may_dag(READ, one.instance.dag_id)]
    return render_template("browse/required_actions.html", found=found)


@blueprint.route("/dags/<dag_id>/answer", methods=["GET", "POST"])
@requires_dag(EDIT)
def show(dag_id: str) -> ResponseReturnValue:
    """The address may fill the form in, with `option` and `params`."""
    index = request.args.get("map_index", -1, type=int)
    key = InstanceKey(dag_id, arguments.text("run_id"), arguments.text("task_id"), index)
    asked = open_request(store(), key)
    given = parse_object(request.args.get("params", ""), "params")
    fields = [
        ParamField(name, param, given.get(name, param.default), masker())
        for name, param in asked.request.params.items()
    ]
    asking = f"{asked.wait.try_number}.{asked.wait.resumptions}"

    def submit() -> str:
        if request.form.get("asking") != asking:
            raise Conflict("The task has asked anew since you opened this form. Read it again.")
        values = {field.name: field.read(request.form) for field in fields}
        give_answer(store(), asked, request.form.getlist("option"), values, by=actor())
        flash(f"Answered {asked.request.subject!r}.")
        return url_for(".waiting")

    chosen = request.values.getlist("option") or asked.request.defaults
    shown = {"question": asked.request, "asking": asking, "fields": fields, "chosen": chosen}
    return form_page("actions/answer.html", submit, **shown)
