"""The one door from user code to the metadata database."""

from collections.abc import Callable, Coroutine
from importlib import import_module
from typing import Any, cast

from airflow_lite.core.requests import Answer, Backend, Request

_backend: Backend | None = None


def use_backend(backend: Backend | None) -> Backend | None:
    """Send all requests to `backend` from now on, and return the previous one."""
    global _backend
    previous, _backend = _backend, backend
    return previous


def ask(request: Request[Answer]) -> Answer:
    """Outside a task's process, as in a script or a test, this opens the database itself."""
    global _backend
    if _backend is None:
        _backend = import_module("airflow_lite.operations.answers").direct_backend()
    return cast("Answer", _backend(request))


def awaitable(name: str) -> Callable[..., Coroutine[Any, Any, Any]]:
    """Return the async twin of a method that waits for an answer."""

    async def method(self: Any, *args: Any, **kwargs: Any) -> Any:
        import asyncio  # Only async tasks pay for it.

        return await asyncio.to_thread(getattr(self, name), *args, **kwargs)

    return method
