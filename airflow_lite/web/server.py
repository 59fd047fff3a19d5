"""Serves the application with gunicorn."""

import socket
import ssl
from collections.abc import Callable
from typing import Any

from flask import Flask
from gunicorn.app.base import BaseApplication

from airflow_lite.core.errors import UserError
from airflow_lite.store.database import Store
from airflow_lite.web.app import path_prefix

_THREADS = 4
_SECONDS_TO_FINISH = 3


class _Gunicorn(BaseApplication):  # type: ignore[misc]
    def __init__(self, app: Flask, options: dict[str, Any]) -> None:
        self._app, self._options = app, options
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._options.items():
            self.cfg.set(name, value)

    def load(self) -> Flask:
        return self._app


def serve(app: Flask, store: Store, on_listening: Callable[[str], None]) -> None:
    """Serve until SIGTERM or Ctrl-C. `on_listening` is given the address of the first page."""
    settings = store.settings
    if settings.web_ssl_cert or settings.web_ssl_key:
        _check_certificate(settings.web_ssl_cert, settings.web_ssl_key)
    listener = _listen(settings.web_server_host, settings.web_server_port)
    host, port = listener.getsockname()[:2]
    host = "localhost" if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    scheme = "https" if settings.web_ssl_cert else "http"
    for name in app.jinja_loader.list_templates() if app.jinja_loader else ():
        app.jinja_env.get_template(name)  # Compiled once here, and not on each worker's first use.
    on_listening(f"{scheme}://{host}:{port}{path_prefix(settings)}/")
    store.close()
    options = {
        "bind": f"fd://{listener.detach()}",
        "worker_class": "gthread",
        "workers": settings.web_workers or 1,
        "threads": _THREADS,
        "timeout": settings.web_worker_timeout,
        "graceful_timeout": _SECONDS_TO_FINISH,
        "certfile": settings.web_ssl_cert or None,
        "keyfile": settings.web_ssl_key or None,
        "accesslog": settings.web_access_logfile or None,
        "errorlog": settings.web_error_logfile,
        "loglevel": "warning",
        "limit_request_line": 8190,
        "control_socket_disable": True,
        "forwarded_allow_ips": "",  # [webserver] enable_proxy_fix decides whom to trust.
    }
    _Gunicorn(app, options).run()


def _listen(host: str, port: int) -> socket.socket:
    """Binding here gives one clear error, where gunicorn would retry for five seconds."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family)
    except (OSError, OverflowError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (while")[0]
        raise UserError(
            f"The webserver cannot listen on {host}:{port}: {cause}. Choose another with --port."
        ) from None


def _check_certificate(certificate: str, key: str) -> None:
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(certificate, key or None)
    except OSError as error:
        raise UserError(
            f"The certificate {certificate!r} and key {key!r} cannot be used: {error}. See "
            "[webserver] web_server_ssl_cert and web_server_ssl_key."
        ) from None
