"""Turns what a handler returns, or raises, into a response."""

import json
from collections.abc import Collection
from datetime import datetime
from http import HTTPStatus
from typing import Any

import msgspec
from flask import Flask, Response, request
from werkzeug.exceptions import HTTPException

from airflow_lite.core.errors import UserError, suggestion
from airflow_lite.store.database import Unavailable
from airflow_lite.web.api.endpoints import PREFIX
from airflow_lite.web.api.shapes import Partial
from airflow_lite.web.responses import TOO_LARGE, status_of

PROBLEM = "application/problem+json"
_DETAILS = {
    413: TOO_LARGE,
    401: "Send a user's name and password by basic authentication, or an API token as a bearer.",
    404: f"There is no endpoint at this address. {PREFIX}/openapi.json lists them.",
    500: "The webserver's log says more.",
}


class Problem(msgspec.Struct):
    """An error, in the form of RFC 7807."""

    type: str
    title: str
    status: int
    detail: str


def install(app: Flask) -> None:
    app.register_error_handler(UserError, lambda error: _problem(status_of(error), str(error)))
    app.register_error_handler(HTTPException, _http_error)
    for kind in Unavailable:
        app.register_error_handler(kind, lambda _: _problem(503, "The database cannot be reached."))


def reply(result: Any, status: int, fields: Collection[str] = ()) -> Response:
    if isinstance(result, Response):
        return result
    if result is None:
        empty = Response(status=status)
        del empty.headers["Content-Type"]
        return empty
    data = _chosen(result, fields) if fields else result
    plain = msgspec.to_builtins(data, builtin_types=[datetime])
    # msgspec would end a date with Z, which older scripts cannot parse.
    return Response(
        json.dumps(plain, default=datetime.isoformat), status, mimetype="application/json"
    )


def prefers_text() -> bool:
    return request.accept_mimetypes.best_match(["text/plain", "application/json"]) == "text/plain"


def _chosen(result: Any, fields: Collection[str]) -> Any:
    if isinstance(result, list):
        return [_chosen(item, fields) for item in result]
    if not isinstance(result, msgspec.Struct):
        return result
    whole = msgspec.structs.asdict(result)
    if not isinstance(result, Partial):
        return {name: _chosen(value, fields) for name, value in whole.items()}
    for name in sorted(set(fields) - whole.keys()):
        raise UserError(f"There is no field {name!r}.{suggestion(name, whole)}")
    return {name: whole[name] for name in fields}


def _http_error(error: HTTPException) -> Response:
    status = error.code or 500
    response = _problem(status, _DETAILS.get(status) or error.description or "")
    response.headers.extend(pair for pair in error.get_headers() if pair[0] == "Allow")
    if status == HTTPStatus.UNAUTHORIZED:
        response.headers["WWW-Authenticate"] = 'Basic realm="airflow-lite"'
    return response


def _problem(status: int, detail: str) -> Response:
    response = reply(Problem("about:blank", HTTPStatus(status).phrase, status, detail), status)
    response.mimetype = PROBLEM
    return response
