"""Options that stand in for [webserver] settings."""

import os
from collections.abc import Callable
from typing import Any

import click

from airflow_lite.config.source import variable_name


def overrides(key: str, *names: str, kind: Any = str) -> Callable[[Any], Any]:
    def apply(ctx: click.Context, parameter: click.Parameter, value: object) -> None:
        if value is not None:  # In the environment, so that the configuration page agrees.
            os.environ[variable_name("webserver", key)] = str(value)

    text = f"Use this instead of [webserver] {key}."
    return click.option(*names, type=kind, expose_value=False, callback=apply, help=text)


port_option = overrides("web_server_port", "-p", "--port", kind=click.IntRange(0, 65535))
hostname_option = overrides("web_server_host", "-H", "--hostname")
