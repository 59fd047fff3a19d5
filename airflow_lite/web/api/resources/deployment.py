"""The deployment itself: its health, version and settings, and this API's document."""

from typing import Any

from flask import request
from msgspec import Struct

from airflow_lite import __version__
from airflow_lite.core.errors import NotFound, suggestion
from airflow_lite.web.api import openapi
from airflow_lite.web.api.endpoints import PREFIX, endpoint
from airflow_lite.web.api.shapes import Sent
from airflow_lite.web.auth.guard import public, requires
from airflow_lite.web.auth.permissions import CONFIGURATION, READ
from airflow_lite.web.pages.health import health
from airflow_lite.web.shown_settings import shown_settings

_SPOKEN_VERSION = "2.11.2"


class Version(Struct):
    version: str
    git_version: str


class Setting(Struct):
    key: str
    value: str


class Section(Struct):
    name: str
    options: list[Setting]


class Config(Struct):
    sections: list[Section]


class ConfigQuery(Sent):
    section: str | None = None


@endpoint("GET /health", public)
def get_health() -> dict[str, dict[str, str | None]]:
    """Say whether the database and the scheduler work. The status code is 200 either way."""
    return health()


@endpoint("GET /version", public)
def get_version() -> Version:
    """Name the Airflow whose API this is, since tools choose by it, and our own release."""
    return Version(_SPOKEN_VERSION, f"airflow-lite {__version__}")


@endpoint("GET /openapi.json", public)
def get_openapi() -> dict[str, Any]:
    """Get this document."""
    return openapi.document() | {"servers": [{"url": request.script_root + PREFIX}]}


@endpoint("GET /config", requires(READ, CONFIGURATION))
def get_config(query: ConfigQuery) -> Config:
    """Get the settings in force, without their secrets."""
    names = shown_settings() if query.section is None else [query.section]
    return Config([Section(name, _section(name)) for name in names])


@endpoint("GET /config/section/{section}/option/{option}", requires(READ, CONFIGURATION))
def get_value(section: str, option: str) -> Config:
    """Get one setting."""
    known = {each.key: each for each in _section(section)}
    if option not in known:
        raise NotFound(f"There is no setting [{section}] {option}.{suggestion(option, known)}")
    return Config([Section(section, [known[option]])])


def _section(name: str) -> list[Setting]:
    sections = shown_settings()
    if name not in sections:
        raise NotFound(f"There is no section [{name}].{suggestion(name, sections)}")
    return [Setting(each.option.key, each.value) for each in sections[name]]
