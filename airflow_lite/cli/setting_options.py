"""Options that stand in for settings. They set the environment, so that child processes agree."""

import os
from collections.abc import Callable
from typing import Any

import click

from airflow_lite.config.source import variable_name


def overrides(
    place: str, *names: str, text: Callable[[Any], str] = str, **attributes: Any
) -> Callable[[Any], Any]:
    """`place` is "section.key", and `text` turns the option's value into the setting's."""
    section, _, key = place.partition(".")

    def apply(ctx: click.Context, parameter: click.Parameter, value: object) -> None:
        if value is not None and value is not False:
            os.environ[variable_name(section, key)] = text(value)

    attributes.setdefault("help", f"Use this instead of [{section}] {key}.")
    return click.option(*names, expose_value=False, callback=apply, **attributes)


port_option = overrides("webserver.web_server_port", "-p", "--port", type=click.IntRange(0, 65535))
hostname_option = overrides("webserver.web_server_host", "-H", "--hostname")
skip_serve_logs = overrides(
    "logging.serve_logs",
    "-s",
    "--skip-serve-logs",
    text=lambda _: "False",
    is_flag=True,
    help="Do not serve this machine's task logs to the webserver.",
)
