"""The settings in force, without their secrets."""

from flask import Blueprint, render_template

from airflow_lite.web.auth.guard import requires
from airflow_lite.web.auth.permissions import CONFIGURATION, READ
from airflow_lite.web.shown_settings import shown_settings

blueprint = Blueprint("configuration", __name__)


@blueprint.get("/configuration")
@requires(READ, CONFIGURATION)
def show() -> str:
    return render_template(
        "admin/configuration.html", sections=dict(sorted(shown_settings().items()))
    )
