"""Notes which libraries a template could import for a DAG file.

Those are the ones that the file imports, and the providers that are imported on its behalf: by an
old import path, or while a task runs and looks up the hook of a Connection.
"""

import os
import sys
from types import FrameType

from airflow_lite.config.installed_providers import MODULE_PREFIX
from airflow_lite.core.launch import TOKEN_VARIABLE
from airflow_lite.runtime.origins import is_library, is_local
from airflow_lite.sdk.context import ENV_VAR_FORMAT_PREFIX

_IMPORT_SYSTEM = ("importlib", "_frozen_importlib")


class ImportWatch:
    """A finder that finds nothing. Python asks it about each module that is not loaded yet."""

    def __init__(self) -> None:
        self.preloaded: tuple[str, ...] = ()
        self.asked: list[str] = []
        self._only_providers = True
        self.take_baseline()

    def take_baseline(self) -> None:
        self._environment, self._path = _environment(), list(sys.path)

    def watch(self, *, only_providers: bool) -> None:
        """Start afresh. What a task's own code imports, other tasks may never need."""
        self.asked.clear()
        self._only_providers = only_providers
        if self not in sys.meta_path:
            sys.meta_path.insert(0, self)

    def find_spec(self, name: str, path: object, target: object = None) -> None:
        importer = _importer(sys._getframe(1))
        is_users = not self._only_providers and is_local(importer.f_code.co_filename)
        if (is_users or _is_for_a_provider(name, importer)) and self._is_untouched():
            self.asked.append(name)

    def libraries(self) -> tuple[str, ...]:
        return (*self.preloaded, *filter(is_library, self.asked))

    def _is_untouched(self) -> bool:
        # A library may read the environment as it loads, and an earlier path may shadow it.
        return sys.path[: len(self._path)] == self._path and _environment() == self._environment


def _environment() -> dict[str, str]:
    ours = (TOKEN_VARIABLE, ENV_VAR_FORMAT_PREFIX)
    return {name: value for name, value in os.environ.items() if not name.startswith(ours)}


def _importer(frame: FrameType) -> FrameType:
    while frame.f_back and frame.f_globals.get("__name__", "").startswith(_IMPORT_SYSTEM):
        frame = frame.f_back
    return frame


def _is_for_a_provider(name: str, importer: FrameType) -> bool:
    if importer.f_globals.get("__name__", "").startswith(MODULE_PREFIX):
        return importer.f_code.co_name != "<module>"  # The rest comes with the provider's module.
    # Some of our own modules are loaded only when a hook first needs them.
    is_ours = name.startswith("airflow_lite.") and f"{MODULE_PREFIX}common" in sys.modules
    return is_ours or name.startswith(MODULE_PREFIX)
