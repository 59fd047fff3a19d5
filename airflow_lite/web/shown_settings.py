"""The settings in force, without their secrets, for the pages and the API."""

from typing import Any, NamedTuple

from airflow_lite.config.example import options_by_section
from airflow_lite.config.option import Option
from airflow_lite.core.masking import MASK
from airflow_lite.web.auth.permissions import Refused
from airflow_lite.web.context import settings


class Setting(NamedTuple):
    option: Option[Any]
    value: str
    origin: str


def shown_settings() -> dict[str, list[Setting]]:
    if not settings().expose_config:
        raise Refused("[webserver] expose_config keeps the configuration private.")
    return {name: [*map(_setting, each)] for name, each in options_by_section().items()}


def _setting(option: Option[Any]) -> Setting:
    source = settings().source
    keys = [(section, key + end) for section, key in option.places for end in ("", "_cmd")]
    lookups = {"environment": source.from_environment, source.path.name: source.from_file}
    origin = next((name for name, find in lookups.items() if any(find(*k) for k in keys)), "")
    return Setting(
        option, MASK if option.is_secret else option.text(source, settings().home), origin
    )
