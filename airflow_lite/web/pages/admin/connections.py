"""Connections. A password goes in and never comes out."""

from flask import Blueprint, flash, render_template, request, url_for
from flask.typing import ResponseReturnValue

from airflow_lite.config.installed_providers import connection_types, read_installed
from airflow_lite.core.errors import UserError
from airflow_lite.core.limits import LONGEST_NAME
from airflow_lite.core.records import ConnectionRecord
from airflow_lite.operations import configure
from airflow_lite.store.reports import admin
from airflow_lite.web import arguments
from airflow_lite.web.auth.guard import actor, requires
from airflow_lite.web.auth.permissions import CONNECTIONS, CREATE, DELETE, EDIT, READ
from airflow_lite.web.context import db, masker, store
from airflow_lite.web.hidden_values import hide_extra, restore_extra
from airflow_lite.web.pages.admin.deletion import delete_page
from airflow_lite.web.pages.forms import form_page

blueprint = Blueprint("connections", __name__, url_prefix="/connection")
_TEXTS = ("conn_type", "description", "host", "schema", "login")


@blueprint.get("/list/")
@requires(READ, CONNECTIONS)
def show() -> str:
    listing = admin.connections(db(), arguments.text("search"), arguments.page())
    return render_template("admin/connections.html", listing=listing)


@blueprint.route("/add", methods=["GET", "POST"])
@requires(CREATE, CONNECTIONS)
def add() -> ResponseReturnValue:
    return _form(ConnectionRecord(conn_id=""))


@blueprint.route("/edit", methods=["GET", "POST"])
@requires(EDIT, CONNECTIONS)
def edit() -> ResponseReturnValue:
    return _form(configure.CONNECTIONS.get(store(), db(), request.args.get("name", "")))


@blueprint.route("/delete", methods=["GET", "POST"])
@requires(DELETE, CONNECTIONS)
def delete() -> ResponseReturnValue:
    return delete_page("Connection", configure.CONNECTIONS.delete)


def _form(stored: ConnectionRecord) -> ResponseReturnValue:
    def submit() -> str:
        record = _sent(stored)
        configure.CONNECTIONS.put(
            store(), [record], "overwrite" if stored.conn_id else "fail", by=actor()
        )
        flash(f"Saved the Connection {record.conn_id}.")
        return url_for(".show")

    extra = hide_extra(stored.extra or "", masker())
    shown = {name: getattr(stored, name) for name in ("conn_id", "port", *_TEXTS)}
    return form_page(
        "admin/connection.html",
        submit,
        stored=shown,
        extra=extra,
        has_password=bool(stored.password),
        types=connection_types(read_installed()),  # Afresh, so a new provider needs no restart.
    )


def _sent(stored: ConnectionRecord) -> ConnectionRecord:
    if not 0 < len(arguments.text("conn_type")) <= LONGEST_NAME:
        raise UserError("A Connection needs a type, such as postgres or http.")
    kept_password = None if arguments.flag("remove_password") else stored.password
    return ConnectionRecord(
        conn_id=stored.conn_id or arguments.text("conn_id"),
        password=request.form.get("password") or kept_password,
        port=arguments.whole("port", most=65535),
        extra=restore_extra(arguments.text("extra"), stored.extra, masker()) or None,
        **{name: arguments.text(name) or None for name in _TEXTS},
    )
