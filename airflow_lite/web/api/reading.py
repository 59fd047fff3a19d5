"""Turns the parts of a request into the types that its endpoint declares."""

from datetime import UTC
from functools import cache
from typing import Any

import msgspec
from flask import request
from msgspec import inspect

from airflow_lite.core.errors import UserError
from airflow_lite.core.json_text import parse_object
from airflow_lite.web import arguments
from airflow_lite.web.api.endpoints import Endpoint

_MAY_HOLD_COMMAS = {"tags"}
_DEEPEST = 100


def arguments_for(endpoint: Endpoint, path: dict[str, str]) -> dict[str, Any]:
    types = endpoint.types
    found = {name: _convert(text, types[name], f"The {name}") for name, text in path.items()}
    if kind := types.get("query"):
        found["query"] = _convert(_with_dates(_query(kind), kind), kind, "The query")
    elif request.args:
        raise UserError(f"This endpoint takes no query, but has {next(iter(request.args))!r}.")
    if "body" in types:
        body = _with_dates(_body(), types["body"])
        found["body"] = _convert(body, types["body"], "The body", strict=True)
    return found


def _query(kind: Any) -> dict[str, Any]:
    """A list is given by repeating its name, or with commas."""
    lists, query = _fields_holding(kind, inspect.ListType), dict[str, Any]()
    for name, texts in request.args.lists():
        if name not in _MAY_HOLD_COMMAS and name in lists:
            texts = [part.strip() for text in texts for part in text.split(",") if part.strip()]
        query[name] = texts if name in lists else texts[-1]
    return query


def _body() -> dict[str, Any]:
    # A browser that remembers a password would send it with another site's form, which is no JSON.
    if not request.is_json:
        raise UserError("Send a JSON object, with the header Content-Type: application/json.")
    body = parse_object(request.get_data(), "The body")
    _require_storable(body, _DEEPEST)
    return body


def _require_storable(value: Any, depth: int) -> None:
    if not depth:
        raise UserError(f"The body is nested more than {_DEEPEST} levels deep.")
    if isinstance(value, str) and "\0" in value:
        raise UserError("The body cannot contain a NUL character.")
    if isinstance(value, dict | list):
        for item in [*value, *value.values()] if isinstance(value, dict) else value:
            _require_storable(item, depth - 1)


def _with_dates(given: Any, kind: Any) -> dict[str, Any]:
    """A date may lack its time or its zone, which is then UTC."""
    dates = _fields_holding(kind, inspect.DateTimeType)
    return {
        name: arguments.parse_moment(value, UTC)
        if name in dates and isinstance(value, str)
        else value
        for name, value in given.items()
    }


@cache
def _fields_holding(kind: Any, wanted: type) -> set[str]:
    struct = inspect.type_info(kind)
    assert isinstance(struct, inspect.StructType)
    return {
        field.encode_name
        for field in struct.fields
        if any(isinstance(each, wanted) for each in getattr(field.type, "types", [field.type]))
    }


def _convert(given: Any, kind: Any, what: str, *, strict: bool = False) -> Any:
    try:
        return msgspec.convert(given, kind, strict=strict)
    except msgspec.ValidationError as error:
        raise UserError(f"{what} is not valid: {error}.") from None
