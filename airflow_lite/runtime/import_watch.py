"""Notes which libraries a DAG file imports that a template could import for it."""

import os
import sys
from types import FrameType

from airflow_lite.core.launch import TOKEN_VARIABLE
from airflow_lite.runtime.origins import is_local


class ImportWatch:
    """A finder that finds nothing. Python asks it about each module that is not loaded yet."""

    def __init__(self) -> None:
        self.preloaded: tuple[str, ...] = ()
        self._asked: list[str] = []
        self.take_baseline()

    def take_baseline(self) -> None:
        self._environment, self._path = _environment(), list(sys.path)

    def __enter__(self) -> None:
        self._asked.clear()
        sys.meta_path.insert(0, self)

    def __exit__(self, *_: object) -> None:
        sys.meta_path[:] = [finder for finder in sys.meta_path if finder is not self]

    def find_spec(self, name: str, path: object, target: object = None) -> None:
        if _is_imported_by_user(sys._getframe(1)) and self._is_untouched():
            self._asked.append(name)

    def libraries(self) -> tuple[str, ...]:
        return (*self.preloaded, *filter(_is_library, self._asked))

    def _is_untouched(self) -> bool:
        # A library may read the environment as it loads, and an earlier path may shadow it.
        return sys.path[: len(self._path)] == self._path and _environment() == self._environment


def _environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name != TOKEN_VARIABLE}


def _is_imported_by_user(frame: FrameType) -> bool:
    while frame.f_back and frame.f_code.co_filename.startswith("<frozen importlib"):
        frame = frame.f_back
    return is_local(frame.f_code.co_filename)


def _is_library(name: str) -> bool:
    if name not in sys.modules:
        return False
    attributes = vars(sys.modules[name])
    places = [attributes.get("__file__"), *attributes.get("__path__", ())]
    return not any(place and is_local(place) for place in places)
