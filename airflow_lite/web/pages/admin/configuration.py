"""The settings in force, without their secrets."""

from itertools import groupby
from typing import Any, NamedTuple

from flask import Blueprint, render_template

from airflow_lite.config.option import Option
from airflow_lite.config.settings import Settings
from airflow_lite.core.masking import MASK
from airflow_lite.web.auth.guard import requires
from airflow_lite.web.auth.permissions import CONFIGURATION, READ, Refused
from airflow_lite.web.context import settings

blueprint = Blueprint("configuration", __name__)


class Setting(NamedTuple):
    option: Option[Any]
    value: str
    origin: str


@blueprint.get("/configuration")
@requires(READ, CONFIGURATION)
def show() -> str:
    if not settings().expose_config:
        raise Refused("[webserver] expose_config keeps the configuration out of these pages.")
    options = sorted(Settings.options(), key=lambda option: option.section)
    sections = {
        name: [*map(_setting, each)] for name, each in groupby(options, lambda o: o.section)
    }
    return render_template("admin/configuration.html", sections=sections)


def _setting(option: Option[Any]) -> Setting:
    source = settings().source
    keys = [(section, key + end) for section, key in option.places for end in ("", "_cmd")]
    lookups = {"environment": source.from_environment, source.path.name: source.from_file}
    origin = next((name for name, find in lookups.items() if any(find(*k) for k in keys)), "")
    return Setting(
        option, MASK if option.is_secret else option.text(source, settings().home), origin
    )
