"""The objects that every try uses, so that a spare process can copy their pages while it waits.

Using an object writes to its reference count. In a fork, the first write to each page stops the
process while the page is copied, and that is most of the time that a short task takes.
"""

import gc
import sys
from collections.abc import Callable
from types import CodeType, FrameType, FunctionType
from typing import Any

_objects: list[object] = []


def learn_from(work: Callable[[], object]) -> None:
    scopes: dict[CodeType, dict[str, Any]] = {}
    kinds: set[type] = set()

    def note(frame: FrameType, event: str, _: object) -> None:
        if event == "return":
            scopes[frame.f_code] = frame.f_globals
            kinds.update(map(type, frame.f_locals.values()))

    sys.setprofile(note)
    try:
        work()
    finally:
        sys.setprofile(None)
    _objects[:] = [
        *scopes,
        *kinds,
        *(scope.get(name) for code, scope in scopes.items() for name in code.co_names),
        *(f for f in gc.get_objects() if type(f) is FunctionType and f.__code__ in scopes),
    ]


def touch() -> None:
    """Count a reference to each object. Unlike running code, that can have no effect."""
    _objects.copy()
