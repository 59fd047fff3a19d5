"""Declares an endpoint: its address, who may call it, and what it takes and gives."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar, get_type_hints

from airflow_lite.web.auth.guard import public

PREFIX = "/api/v1"
Handler = TypeVar("Handler", bound=Callable[..., Any])
Guard = Callable[[Any], Any]
"""One of the decorators that the pages use, from `auth.guard`."""


@dataclass(frozen=True)
class Endpoint:
    """A handler takes the path's parts by name, and the structs `query` and `body`."""

    method: str
    path: str
    """A last part such as {uri*} may contain slashes."""
    guard: Guard
    handler: Callable[..., Any]
    name: str
    media_types: tuple[str, ...]
    status: int | None

    @cached_property
    def types(self) -> dict[str, Any]:
        return get_type_hints(self.handler, include_extras=True)

    @property
    def path_parts(self) -> list[str]:
        return [name for name in self.types if f"{{{name}}}" in self.path.replace("*", "")]

    @property
    def is_public(self) -> bool:
        return self.guard is public

    @property
    def usual_status(self) -> int:
        return self.status or (204 if self.types["return"] is type(None) else 200)


ENDPOINTS: list[Endpoint] = []


def endpoint(
    address: str,
    guard: Guard,
    *,
    name: str = "",
    also_text: bool = False,
    status: int | None = None,
) -> Callable[[Handler], Handler]:
    """`address` is a method and a path. `name` tells apart the addresses of one handler."""

    def declare(handler: Handler) -> Handler:
        method, path = address.split()
        media = ("application/json", "text/plain") if also_text else ("application/json",)
        ENDPOINTS.append(
            Endpoint(method, path, guard, handler, name or handler.__name__, media, status)
        )
        return handler

    return declare
