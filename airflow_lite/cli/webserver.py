"""`webserver`."""

import click

from airflow_lite.cli.daemon import service
from airflow_lite.cli.deployment import open_store, serve_user_code
from airflow_lite.cli.options import ignored, refused
from airflow_lite.cli.setting_options import hostname_option, overrides, port_option
from airflow_lite.sdk.plugins import plugins
from airflow_lite.web import plugin_pages
from airflow_lite.web.app import create_app
from airflow_lite.web.auth import users
from airflow_lite.web.server import serve


@click.command()
@port_option
@hostname_option
@overrides("webserver.workers", "-w", "--workers", type=click.IntRange(min=1))
@overrides(
    "webserver.web_server_worker_timeout", "-t", "--worker-timeout", type=click.IntRange(min=0)
)
@overrides("webserver.access_logfile", "-A", "--access-logfile")
@overrides("webserver.error_logfile", "-E", "--error-logfile")
@overrides("webserver.web_server_ssl_cert", "--ssl-cert")
@overrides("webserver.web_server_ssl_key", "--ssl-key")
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
