"""Puts the Flask application together."""

import hashlib
from datetime import timedelta
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from flask import Flask
from flask_bootstrap import Bootstrap5
from flask_wtf.csrf import CSRFProtect
from werkzeug.middleware.dispatcher import DispatcherMiddleware
from werkzeug.middleware.proxy_fix import ProxyFix
from werkzeug.utils import redirect

from airflow_lite.config.keys import generated_key
from airflow_lite.config.settings import Settings
from airflow_lite.core.limits import LARGEST_REQUEST
from airflow_lite.store.database import Store
from airflow_lite.web import context, responses, templating
from airflow_lite.web.api import app as api
from airflow_lite.web.auth import guard, sessions
from airflow_lite.web.pages import account, browse, datasets, health, home, old_addresses, workers
from airflow_lite.web.pages.actions import answer, backfill, dag_control, rerun, trigger
from airflow_lite.web.pages.admin import configuration, connections, pools, users, variables
from airflow_lite.web.pages.dag import calendar, code, details, gantt, graph, grid, task, trends

_PAGES = (
    *(account, browse, datasets, health, home, old_addresses, workers),
    *(calendar, code, details, gantt, graph, grid, task, trends),
    *(answer, backfill, dag_control, rerun, trigger),
    *(configuration, connections, pools, users, variables),
)


def create_app(store: Store) -> Flask:
    app = Flask(__name__, static_url_path=f"/static/{_static_version()}")
    app.config.update(_config(store.settings))
    app.url_map.strict_slashes = False
    context.install(app, store)
    responses.install(app)
    sessions.install(app)
    app.before_request(guard.enforce)
    CSRFProtect(app)
    Bootstrap5(app)
    templating.install(app)
    for module in _PAGES:
        app.register_blueprint(module.blueprint)
    app.wsgi_app = api.in_front_of(app, store)  # type: ignore[method-assign]
    _mount(app, store.settings)
    return app


def path_prefix(settings: Settings) -> str:
    return urlsplit(settings.base_url).path


def _config(settings: Settings) -> dict[str, Any]:
    is_https = bool(settings.web_ssl_cert) or settings.base_url.startswith("https:")
    return {
        "SECRET_KEY": settings.secret_key or generated_key(settings.home, "secret"),
        "SESSION_COOKIE_NAME": "airflow_lite_session",
        "SESSION_COOKIE_PATH": path_prefix(settings) or "/",
        "SESSION_COOKIE_SAMESITE": "Lax",
        "SESSION_COOKIE_SECURE": settings.cookie_secure or is_https,
        "SESSION_REFRESH_EACH_REQUEST": False,
        "PERMANENT_SESSION_LIFETIME": timedelta(minutes=settings.session_lifetime_minutes),
        "WTF_CSRF_TIME_LIMIT": None,  # A token lasts as long as its session.
        "MAX_CONTENT_LENGTH": LARGEST_REQUEST,
        "MAX_FORM_MEMORY_SIZE": LARGEST_REQUEST,
        "SEND_FILE_MAX_AGE_DEFAULT": timedelta(days=1),
    }


def _mount(app: Flask, settings: Settings) -> None:
    served: Any = app.wsgi_app
    if prefix := path_prefix(settings):
        served = DispatcherMiddleware(redirect(f"{prefix}/"), {prefix: served})
    if settings.enable_proxy_fix:
        served = ProxyFix(served, x_for=1, x_proto=1, x_host=1, x_port=1, x_prefix=1)
    app.wsgi_app = served  # type: ignore[method-assign]


def _static_version() -> str:
    """It is part of each file's address, so browsers may keep the files until an upgrade."""
    files = sorted(Path(__file__).with_name("static").rglob("*.*"))
    return hashlib.blake2b(b"".join(map(Path.read_bytes, files)), digest_size=4).hexdigest()
