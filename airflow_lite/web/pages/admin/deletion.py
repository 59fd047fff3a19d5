"""The dialog that deletes one named thing."""

from collections.abc import Callable

from flask import flash, request, url_for
from flask.typing import ResponseReturnValue

from airflow_lite.web.auth.guard import actor
from airflow_lite.web.context import store
from airflow_lite.web.pages.forms import form_page


def delete_page(kind: str, delete: Callable[..., None]) -> ResponseReturnValue:
    name = request.args.get("name", "")

    def submit() -> str:
        delete(store(), name, by=actor())
        flash(f"Deleted the {kind} {name}.")
        return url_for(".show")

    return form_page("admin/delete.html", submit, kind=kind, name=name)
