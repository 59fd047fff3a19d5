"""Hears from the file system that something below some folders has changed."""

import logging
import os
import threading
from collections.abc import Callable
from pathlib import Path

from airflow_lite.parsing.folder import SUFFIXES

log = logging.getLogger(__name__)

_QUIET_MILLISECONDS = 50


def watch_in_background(folders: list[Path], on_change: Callable[[], None]) -> None:
    """`on_change` is called in another thread, for as long as the process lives."""
    existing = [folder for folder in folders if folder.is_dir()]
    if existing:
        threading.Thread(target=_watch, args=(existing, on_change), daemon=True).start()


def _watch(folders: list[Path], on_change: Callable[[], None]) -> None:
    from watchfiles import watch  # Here, its import is not in the way of the first parse.

    logging.getLogger("watchfiles").setLevel(logging.WARNING)
    try:
        for _ in watch(
            *folders,
            watch_filter=lambda _, path: _may_matter(path),
            step=_QUIET_MILLISECONDS,
            debounce=6 * _QUIET_MILLISECONDS,
            ignore_permission_denied=True,
        ):
            on_change()
    except (OSError, RuntimeError) as error:
        log.warning("Edits are noticed only every [scheduler] dag_dir_list_interval: %s", error)


def _may_matter(path: str) -> bool:
    """Python files, and what has no suffix: folders, links and .airflowignore."""
    return os.path.splitext(path)[1] in ("", *SUFFIXES) and "__pycache__" not in path
