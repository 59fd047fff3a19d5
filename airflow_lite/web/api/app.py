"""The API is an application of its own, so that no cookie or form ever reaches it."""

import re
from collections.abc import Callable
from importlib import import_module
from pkgutil import iter_modules
from typing import Any

from flask import Flask, Response, g, request
from werkzeug.exceptions import Unauthorized
from werkzeug.routing import BaseConverter

from airflow_lite.store.database import Store
from airflow_lite.web import context, responses
from airflow_lite.web.api import metrics, reading, replies, resources
from airflow_lite.web.api.endpoints import ENDPOINTS, PREFIX, Endpoint
from airflow_lite.web.auth import guard, tokens
from airflow_lite.web.auth.credentials import authenticate
from airflow_lite.web.auth.permissions import Access

_METRICS = "/metrics"


class _Rest(BaseConverter):
    """Unlike Werkzeug's `path`, it may begin with a slash, as a dataset's URI may."""

    regex, weight, part_isolating = ".+", 200, False


def in_front_of(pages: Flask, store: Store) -> Callable[..., Any]:
    """Return a WSGI application that hands the pages whatever is not the API's."""
    api, others = create_api(store), pages.wsgi_app
    api.config["MAX_CONTENT_LENGTH"] = pages.config["MAX_CONTENT_LENGTH"]

    def route(environ: dict[str, Any], start_response: Any) -> Any:
        path = environ.get("PATH_INFO", "")
        return (api if path.startswith("/api/") or path == _METRICS else others)(
            environ, start_response
        )

    return route


def create_api(store: Store) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.url_map.merge_slashes = app.url_map.strict_slashes = False
    app.url_map.converters["rest"] = _Rest
    context.install(app, store)
    responses.protect(app)
    replies.install(app)
    app.before_request(_identify)
    app.before_request(guard.enforce)
    for module in iter_modules(resources.__path__):
        import_module(f"{resources.__name__}.{module.name}")
    for each in ENDPOINTS:
        rule = re.sub(r"\{(\w+)\}", r"<\1>", re.sub(r"\{(\w+)\*\}", r"<rest:\1>", each.path))
        app.add_url_rule(PREFIX + rule, each.name, _view(each), methods=[each.method])
    app.add_url_rule(_METRICS, view_func=metrics.scrape)
    return app


def _view(endpoint: Endpoint) -> Any:
    def view(**path: str) -> Response:
        given = reading.arguments_for(endpoint, path)
        fields = getattr(given.get("query"), "fields", ())
        return replies.reply(endpoint.handler(**given), endpoint.usual_status, fields)

    return endpoint.guard(view)


def _identify() -> None:
    if request.endpoint is None or request.endpoint in {e.name for e in ENDPOINTS if e.is_public}:
        return
    sent, store, account = request.authorization, context.store(), None
    if sent and sent.type == "bearer":
        account = tokens.owner_of(store, context.db(), sent.token or "")
    elif sent and sent.type == "basic" and sent.username and sent.username.isprintable():
        account = authenticate(store, sent.username, sent.password or "", request.remote_addr or "")
    if account is None:
        raise Unauthorized
    g.access = Access(context.db(), account)
