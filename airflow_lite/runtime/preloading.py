"""Imports libraries ahead of the fork, as long as they survive one."""

import importlib
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NoReturn

from airflow_lite.config.installed_providers import MODULE_PREFIX, installed
from airflow_lite.core.states import TaskState
from airflow_lite.runtime.footprint import descriptors
from airflow_lite.runtime.loader import Loader
from airflow_lite.sdk.backend import use_backend

_FORK_SAFE_THREADS = {"jemalloc_bg_thd"}


def first_unfit(libraries: tuple[str, ...], loader: Loader) -> str | None:
    """Import the libraries in order, and stop at one that each process has to import itself."""
    questions: list[object] = []

    def refuse(request: Any) -> NoReturn:
        questions.append(request)
        raise RuntimeError("A template has no database.")

    use_backend(refuse)
    open_files, threads = descriptors(), _threads()
    own_files = len(loader.sources.read)
    for name in libraries:
        try:
            importlib.import_module(name)
        except BaseException:
            return name
        is_fresh_each_time = questions or len(loader.sources.read) > own_files
        if is_fresh_each_time or descriptors() != open_files or _keeps_threads(threads):
            return name
    if any(name.startswith(MODULE_PREFIX) for name in libraries):
        installed()  # Or each task would list them again to find a hook.
    # `logging` asks this of each argument. Importing has emptied the cache of the answers.
    for kind in (str, int, float, list, tuple, type(None), TaskState):
        issubclass(kind, Mapping)
    return None


def _threads() -> list[str]:
    names = (path.read_text().strip() for path in Path("/proc/self/task").glob("*/comm"))
    return [name for name in names if name not in _FORK_SAFE_THREADS]


def _keeps_threads(before: list[str]) -> bool:
    if len(_threads()) == len(before):
        return False
    # Libraries that prepare for a fork, as NumPy's OpenBLAS does, end their threads at one.
    if not (pid := os.fork()):
        os._exit(0)
    os.waitpid(pid, 0)
    return len(_threads()) > len(before)
