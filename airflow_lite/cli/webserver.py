"""`webserver`."""

import os
from collections.abc import Callable
from typing import Any

import click

from airflow_lite.cli.daemon import service
from airflow_lite.cli.deployment import open_store, serve_user_code
from airflow_lite.cli.options import ignored, refused
from airflow_lite.config.source import variable_name
from airflow_lite.sdk.plugins import plugins
from airflow_lite.web import plugin_pages
from airflow_lite.web.app import create_app
from airflow_lite.web.auth import users
from airflow_lite.web.server import serve


def _overrides(key: str, *names: str, kind: Any = str) -> Callable[[Any], Any]:
    def apply(ctx: click.Context, parameter: click.Parameter, value: object) -> None:
        if value is not None:  # In the environment, so that the configuration page agrees.
            os.environ[variable_name("webserver", key)] = str(value)

    text = f"Use this instead of [webserver] {key}."
    return click.option(*names, type=kind, expose_value=False, callback=apply, help=text)


port_option = _overrides("web_server_port", "-p", "--port", kind=click.IntRange(0, 65535))
hostname_option = _overrides("web_server_host", "-H", "--hostname")


@click.command()
@port_option
@hostname_option
@_overrides("workers", "-w", "--workers", kind=click.IntRange(min=1))
@_overrides("web_server_worker_timeout", "-t", "--worker-timeout", kind=click.IntRange(min=0))
@_overrides("access_logfile", "-A", "--access-logfile")
@_overrides("error_logfile", "-E", "--error-logfile")
@_overrides("web_server_ssl_cert", "--ssl-cert")
@_overrides("web_server_ssl_key", "--ssl-key")
@ignored("-k", "--workerclass", is_flag=False)
@refused("-L", "--access-logformat", is_flag=False, reason="The log has the combined format.")
@refused("-d", "--debug", reason="Errors are logged with their traceback.")
@service("webserver")
def webserver() -> None:
    """Serve the web interface, until SIGTERM or Ctrl-C."""
    store = open_store()
    app = create_app(store)
    serve_user_code(store)
    plugin_pages.install(app, plugins())

    def announce(address: str) -> None:
        lines = [f"The web interface is at {address}"]
        if password := users.create_first_admin(store):
            lines.append(f"Sign in with username: {users.FIRST_ADMIN}  password: {password}")
            lines.append("The password is not stored, and is shown only now.")
        else:
            lines.append("Sign in as before. To set a password: airflow-lite users reset-password")
        click.echo("\n".join(lines))

    serve(app, store, announce)
