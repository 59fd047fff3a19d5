"""Adds plugins' blueprints and menu links. This is the only user code that the webserver runs."""

import functools
import logging
from collections.abc import Callable
from typing import Any

from flask import Flask, Response, make_response, request

from airflow_lite.sdk.plugins import MenuLink, Plugins
from airflow_lite.web.app import path_prefix
from airflow_lite.web.auth.guard import access, signed_in
from airflow_lite.web.auth.permissions import EDIT, PLUGINS, READ
from airflow_lite.web.markup import is_link

log = logging.getLogger(__name__)

# They were written for Airflow, which lets a page use inline scripts and other sites' files.
_CONTENT_POLICY = "frame-ancestors 'none'"
_READING = ("GET", "HEAD", "OPTIONS")


def install(app: Flask, plugins: Plugins) -> None:
    ours = set(app.view_functions)
    for blueprint in plugins.offered("flask_blueprints"):
        try:
            app.register_blueprint(blueprint)
        except Exception as error:  # One plugin's fault must not take the pages away.
            log.error("The plugin blueprint %r cannot be added: %s", blueprint, error)
    for endpoint in app.view_functions.keys() - ours:
        app.view_functions[endpoint] = _guarded(app.view_functions[endpoint])
    prefix = path_prefix(app.extensions["store"].settings)
    links = (_under(prefix, link) for link in plugins.menu_links())
    app.extensions["menu_links"] = [link for link in links if is_link(link.href)]


def _guarded(view: Callable[..., Any]) -> Callable[..., Response]:
    @signed_in
    @functools.wraps(view)
    def guarded(**arguments: Any) -> Response:
        access().require(READ if request.method in _READING else EDIT, PLUGINS)
        response = make_response(view(**arguments))
        response.headers.setdefault("Content-Security-Policy", _CONTENT_POLICY)
        return response

    return guarded


def _under(prefix: str, link: MenuLink) -> MenuLink:
    is_ours = str(link.href).startswith("/") and not link.href.startswith(f"{prefix}/")
    return link._replace(href=prefix + link.href) if is_ours else link
