"""Variables, with import and export. Those with a sensitive name are never shown."""

import json
from typing import get_args

from flask import Blueprint, Response, flash, render_template, request, url_for
from flask.typing import ResponseReturnValue

from airflow_lite.core.errors import UserError
from airflow_lite.core.json_text import parse_object
from airflow_lite.core.wording import counted
from airflow_lite.operations import configure
from airflow_lite.operations.variable_files import exported, imported
from airflow_lite.store import audit, variables
from airflow_lite.store.reports import admin
from airflow_lite.store.variables import VariableRecord
from airflow_lite.web import arguments
from airflow_lite.web.auth.guard import access, actor, requires
from airflow_lite.web.auth.permissions import CREATE, DELETE, EDIT, READ, VARIABLES
from airflow_lite.web.context import db, masker, store
from airflow_lite.web.hidden_values import hide_variable, restore_variable
from airflow_lite.web.pages.admin.deletion import delete_page
from airflow_lite.web.pages.forms import form_page

blueprint = Blueprint("variables", __name__, url_prefix="/variable")
_IF_EXISTS = {name: name for name in get_args(configure.IfExists)}


@blueprint.get("/list/")
@requires(READ, VARIABLES)
def show() -> str:
    listing = admin.variables(db(), arguments.text("search"), arguments.page())
    values = {row.key: _listed_value(row.key) for row in listing.rows}
    return render_template("admin/variables.html", listing=listing, values=values)


@blueprint.route("/add", methods=["GET", "POST"])
@requires(CREATE, VARIABLES)
def add() -> ResponseReturnValue:
    return _form(VariableRecord("", ""))


@blueprint.route("/edit", methods=["GET", "POST"])
@requires(EDIT, VARIABLES)
def edit() -> ResponseReturnValue:
    return _form(_stored(request.args.get("name", "")))


@blueprint.route("/delete", methods=["GET", "POST"])
@requires(DELETE, VARIABLES)
def delete() -> ResponseReturnValue:
    return delete_page("Variable", configure.VARIABLES.delete)


@blueprint.route("/import", methods=["GET", "POST"])
@requires(CREATE, VARIABLES)
def import_file() -> ResponseReturnValue:
    def submit() -> str:
        if_exists = _IF_EXISTS[arguments.choice("if_exists", _IF_EXISTS, "fail")]
        if if_exists == "overwrite":
            access().require(EDIT, VARIABLES)
        if not (file := request.files.get("file")):
            raise UserError("Choose a JSON file first.")
        entries = parse_object(file.read(), "The file", is_export=True)
        records = [imported(key, entry) for key, entry in entries.items()]
        skipped = configure.VARIABLES.put(store(), records, if_exists, by=actor())
        flash(
            f"Imported {counted(len(records) - len(skipped), 'Variable')}, skipped {len(skipped)}."
        )
        return url_for(".show")

    return form_page("admin/variables_import.html", submit)


@blueprint.route("/export", methods=["GET", "POST"])
@requires(READ, VARIABLES)
def export_file() -> ResponseReturnValue:
    if request.method != "POST":
        return render_template("admin/variables_export.html")
    with_secrets = arguments.flag("with_secrets")
    records = variables.all_variables(db(), store().cipher)
    records = [each for each in records if with_secrets or _shown(each) == each.value]
    with store().writing() as writer:
        event = "variable.export_with_secrets" if with_secrets else "variable.export"
        audit.record(writer, event, actor(), store().clock(), count=len(records))
    text = json.dumps(
        {each.key: exported(each.value) for each in records}, indent=4, ensure_ascii=False
    )
    headers = {"Content-Disposition": "attachment; filename=variables.json"}
    return Response(text, mimetype="application/json", headers=headers)


def _stored(key: str) -> VariableRecord:
    return configure.VARIABLES.get(store(), db(), key)


def _shown(record: VariableRecord) -> str:
    return hide_variable(record.key, record.value, masker())


def _listed_value(key: str) -> str:
    try:
        return _shown(_stored(key))
    except UserError as error:  # One value under another key must not hide the rest.
        return str(error)


def _form(stored: VariableRecord) -> ResponseReturnValue:
    def submit() -> str:
        key = stored.key or arguments.text("key")
        sent = request.form.get("value", "").replace("\r\n", "\n")
        value = restore_variable(key, sent, stored.value if stored.key else None, masker())
        record = VariableRecord(key, value, arguments.text("description"))
        configure.VARIABLES.put(
            store(), [record], "overwrite" if stored.key else "fail", by=actor()
        )
        flash(f"Saved the Variable {key}.")
        return url_for(".show")

    return form_page("admin/variable.html", submit, stored=stored._replace(value=_shown(stored)))
