"""Every view declares who may call it. One that declares nothing is refused to everyone."""

from collections.abc import Callable
from typing import Any, TypeVar

from flask import current_app, g, request
from werkzeug.exceptions import Unauthorized

from airflow_lite.web.auth.permissions import Access, Refused
from airflow_lite.web.auth.sessions import current_account
from airflow_lite.web.context import db

View = TypeVar("View", bound=Callable[..., Any])
_OWN_FILES = ("static", "bootstrap.static")


def access() -> Access:
    """Return the rights of whoever sent this request, who must have signed in."""
    if "access" not in g:
        if (account := current_account()) is None:
            raise Unauthorized
        g.access = Access(db(), account)
    rights: Access = g.access
    return rights


def actor() -> str:
    return access().account.username


def _guarded_by(check: Callable[[], object]) -> Callable[[View], View]:
    def declare(view: View) -> View:
        view.check_access = check  # type: ignore[attr-defined]
        return view

    return declare


def public(view: View) -> View:
    return _guarded_by(lambda: None)(view)


def signed_in(view: View) -> View:
    """For a view that asks `access()` itself which DAGs it may show or change."""
    return _guarded_by(access)(view)


def requires(action: str, resource: str) -> Callable[[View], View]:
    return _guarded_by(lambda: access().require(action, resource))


def requires_dag(action: str) -> Callable[[View], View]:
    """For a view with a `dag_id` in its path."""
    return _guarded_by(lambda: access().require_dags(action, [(request.view_args or {})["dag_id"]]))


def enforce() -> None:
    """Runs before each request."""
    if request.endpoint is None or request.endpoint in _OWN_FILES:
        return
    check = getattr(current_app.view_functions[request.endpoint], "check_access", None)
    if check is None:
        access()
        raise Refused("This page does not say who may see it, so no one may.")
    check()
