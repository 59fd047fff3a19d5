"""Serves this machine's task logs to the webserver, which signs each request."""

import hashlib
import hmac
import logging
import shutil
import socket
import threading
import time
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from socketserver import ThreadingTCPServer
from typing import Any
from urllib.parse import parse_qsl, quote, unquote, urlsplit

from airflow_lite.config.keys import generated_key
from airflow_lite.config.settings import Settings
from airflow_lite.core.errors import UserError
from airflow_lite.store.database import Store

log = logging.getLogger(__name__)

_VALID_SECONDS = 300
"""Also how far the clock of a worker may be ahead of the webserver's."""


def local_log(settings: Settings, log_path: str) -> Path | None:
    """Return a log of this machine if it exists. No path or link leads out of the folder."""
    with suppress(OSError, RuntimeError, ValueError):
        path = (settings.base_log_folder / log_path).resolve()
        if path.is_relative_to(settings.base_log_folder.resolve()) and path.is_file():
            return path
    return None


def signed_request(settings: Settings, log_path: str, offset: int) -> tuple[str, dict[str, str]]:
    """Return the target and the headers that fetch one log from an offset."""
    expires = str(int(time.time() + _VALID_SECONDS))
    proof = f"{expires} {_signature(settings, log_path, expires)}"
    return f"/log/{quote(log_path)}?offset={offset}", {"Authorization": proof}


def _signature(settings: Settings, log_path: str, expires: str) -> str:
    key = settings.secret_key or generated_key(settings.home, "secret")
    message = f"task log\n{expires}\n{log_path}".encode()
    return hmac.new(key.encode(), message, hashlib.sha256).hexdigest()


class LogServer(ThreadingTCPServer):
    allow_reuse_address = daemon_threads = True

    def __init__(self, store: Store) -> None:
        self.settings = store.settings
        host = self.settings.log_server_host or _address_towards_database(store)
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        try:
            super().__init__((host, self.settings.log_server_port), _Handler)
        except OSError:  # Another supervisor here has the port. Readers look ours up.
            try:
                super().__init__((host, 0), _Handler)
            except OSError as error:
                raise UserError(
                    f"Logs cannot be served on {host}: {error.strerror}. "
                    "Check [logging] worker_log_server_host."
                ) from None
        name = socket.gethostname() if host in ("0.0.0.0", "::") else host
        self.address = f"{f'[{name}]' if ':' in name else name}:{self.server_address[1]}"
        threading.Thread(target=self.serve_forever, args=[3600], daemon=True).start()

    def handle_error(self, request: Any, client_address: Any) -> None:
        log.debug("A request for a log has failed.", exc_info=True)


class _Handler(BaseHTTPRequestHandler):
    server: LogServer
    timeout = 10

    def do_GET(self) -> None:
        settings, target = self.server.settings, urlsplit(self.path)
        log_path = unquote(target.path.removeprefix("/log/"))
        offset = dict(parse_qsl(target.query)).get("offset", "0")
        if not self._is_signed(log_path):
            return self.send_error(HTTPStatus.FORBIDDEN)
        if not offset.isdecimal():
            return self.send_error(HTTPStatus.BAD_REQUEST)
        if (path := local_log(settings, log_path)) is None:
            return self.send_error(HTTPStatus.NOT_FOUND)
        with open(path, "rb") as file:
            file.seek(int(offset))
            self.send_response(HTTPStatus.OK)
            self.send_header("Content-Type", "text/plain; charset=utf-8")
            self.end_headers()
            return shutil.copyfileobj(file, self.wfile)

    def log_message(self, format: str, *args: Any) -> None:
        log.debug(format, *args)

    def _is_signed(self, log_path: str) -> bool:
        expires, _, given = self.headers.get("Authorization", "").partition(" ")
        wanted = _signature(self.server.settings, log_path, expires)
        return hmac.compare_digest(given.encode(), wanted.encode()) and int(expires) > time.time()


def _address_towards_database(store: Store) -> str:
    """The network that the machines share is the one on which they reach their database."""
    assert store.server
    host, port = store.url.host or "127.0.0.1", store.url.port or store.server.default_port
    with suppress(OSError):
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_DGRAM)[0]
        with socket.socket(family, socket.SOCK_DGRAM) as probe:
            probe.connect(address)  # This only looks up the route.
            return str(probe.getsockname()[0])
    return "127.0.0.1"
