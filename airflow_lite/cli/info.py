"""`info`."""

import os
import platform
import sys
from collections.abc import Iterator
from importlib.metadata import distributions
from pathlib import Path

import click

from airflow_lite import __version__
from airflow_lite.cli import options
from airflow_lite.cli.deployment import checked_settings
from airflow_lite.cli.output import show
from airflow_lite.config.settings import Settings
from airflow_lite.core.masking import MASK
from airflow_lite.store.engine import database_url

_LIBRARIES = ("sqlalchemy", "pendulum", "jinja2", "flask", "croniter", "psycopg")


@click.command()
@click.option("--anonymize", is_flag=True, help="Hide the user's folder and the database's host.")
@options.output_option
@options.refused("--file-io", reason="Nothing is uploaded. Redirect the output to a file.")
def info(anonymize: bool, output: str) -> None:
    """Describe this installation, as a bug report needs."""
    facts = _facts(checked_settings(), anonymize)
    own_folder = str(Path.home()) + os.sep
    rows = (
        {"key": key, "value": str(value).replace(own_folder, "~/") if anonymize else value}
        for key, value in facts
    )
    show(rows, output)


def _facts(settings: Settings, anonymize: bool) -> Iterator[tuple[str, object]]:
    url = database_url(settings.sql_alchemy_conn).set(query={})  # A query may hold a password.
    if anonymize and url.host:
        url = url.set(username="user", host=MASK)
    yield "version", __version__
    yield "executor", settings.executor
    yield "sql_alchemy_conn", url.render_as_string(hide_password=True)
    yield "airflow_home", settings.home
    yield "config_file", settings.source.path
    for name in ("dags_folder", "plugins_folder", "base_log_folder", "default_timezone"):
        yield name, getattr(settings, name)
    yield "system", platform.platform()
    yield "cpus", os.cpu_count()
    yield "python_version", platform.python_version()
    yield "python_location", sys.executable
    for name, version in sorted({(each.name.lower(), each.version) for each in distributions()}):
        if name in _LIBRARIES or name.startswith("apache-airflow"):
            yield name, version
