"""The life of a form: shown, sent, and shown again with its error if it is refused."""

from collections.abc import Callable
from typing import Any

from flask import redirect, render_template, request
from flask.typing import ResponseReturnValue

from airflow_lite.core.errors import UserError
from airflow_lite.web.responses import status_of


def form_page(template: str, submit: Callable[[], str], **shown: Any) -> ResponseReturnValue:
    """On POST call `submit`, which acts and returns the address to go to."""
    if request.method != "POST":
        return render_template(template, error=None, **shown)
    try:
        return redirect(submit())
    except UserError as error:
        return render_template(template, error=str(error), **shown), status_of(error)
