"""The OpenAPI document, made from the declarations that validate requests."""

import inspect
from collections import defaultdict
from functools import cache
from types import NoneType, UnionType
from typing import Any, get_args

import msgspec
from flask import Response

from airflow_lite import __version__
from airflow_lite.web.api.endpoints import ENDPOINTS, Endpoint
from airflow_lite.web.api.replies import PROBLEM, Problem
from airflow_lite.web.api.shapes import Partial

Schema = dict[str, Any]
_SCHEMES = {name: {"type": "http", "scheme": name} for name in ("basic", "bearer")}
_TOO_LONG = {
    "description": "The address is too long. The HTTP server says so before the API sees it.",
    "content": {"text/html": {}},
}


@cache
def document() -> Schema:
    kinds = [Problem, *(kind for each in ENDPOINTS for kind in _kinds(each))]
    schemas, components = msgspec.json.schema_components(
        kinds, ref_template="#/components/schemas/{name}"
    )
    by_kind = dict(zip(kinds, schemas, strict=True))
    for kind in set(kinds):
        if isinstance(kind, type) and issubclass(kind, Partial):
            del components[kind.__name__]["required"]
    paths: dict[str, Schema] = defaultdict(dict)
    for each in ENDPOINTS:
        paths[each.path.replace("*", "")][each.method.lower()] = _operation(
            each, by_kind, components
        )
    for each in ENDPOINTS:
        if "query" in each.types:  # Its fields have become parameters.
            components.pop(each.types["query"].__name__, None)
    return {
        "openapi": "3.1.0",
        "info": {"title": "airflow-lite", "version": __version__},
        "security": [{name: []} for name in _SCHEMES],
        "paths": paths,
        "components": {"schemas": components, "securitySchemes": _SCHEMES},
    }


def _kinds(endpoint: Endpoint) -> list[Any]:
    taken = (kind for name, kind in endpoint.types.items() if name != "return")
    return [*taken, *_replies(endpoint)]


def _replies(endpoint: Endpoint) -> list[Any]:
    """Return the types of its JSON replies. A `Response` is how it answers in text."""
    kind = endpoint.types["return"]
    options = get_args(kind) if isinstance(kind, UnionType) else [kind]
    return [each for each in options if each not in (Response, NoneType)]


def _operation(endpoint: Endpoint, schemas: dict[Any, Schema], components: Schema) -> Schema:
    types = endpoint.types
    summary, _, description = inspect.cleandoc(endpoint.handler.__doc__ or "").partition("\n\n")
    parameters = [
        {"name": name, "in": "path", "required": True, "schema": schemas[types[name]]}
        for name in endpoint.path_parts
    ]
    if "query" in types:
        parameters += _query_parameters(components[types["query"].__name__])
    operation: Schema = {
        "operationId": endpoint.name,
        "tags": [endpoint.handler.__module__.rpartition(".")[2]],
        "summary": summary,
        "parameters": parameters,
        "responses": {
            str(endpoint.usual_status): _success(endpoint, schemas),
            "414": _TOO_LONG,
            "default": {
                "description": "An error.",
                "content": {PROBLEM: {"schema": schemas[Problem]}},
            },
        },
    }
    if description:
        operation["description"] = description
    if endpoint.is_public:
        operation["security"] = []
    if "body" in types:
        content = {"application/json": {"schema": schemas[types["body"]]}}
        operation["requestBody"] = {"required": True, "content": content}
    return operation


def _query_parameters(query: Schema) -> list[Schema]:
    return [
        {
            "name": name,
            "in": "query",
            "required": name in query["required"],
            "schema": _given(field),
        }
        for name, field in query["properties"].items()
    ]


def _given(field: Schema) -> Schema:
    """A query cannot say null, only leave a parameter out."""
    options: list[Schema] = [each for each in field.get("anyOf", ()) if each != {"type": "null"}]
    return options[0] if len(options) == 1 else field


def _success(endpoint: Endpoint, schemas: dict[Any, Schema]) -> Schema:
    if not (options := [schemas[kind] for kind in _replies(endpoint)]):
        return {"description": "Done."}
    schema = {"anyOf": options} if options[1:] else options[0]
    content = {media: {"schema": {"type": "string"}} for media in endpoint.media_types}
    return {
        "description": "Done.",
        "content": content | {"application/json": {"schema": schema}},
    }
