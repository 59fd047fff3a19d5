"""Hears from the file system that something below some folders has changed."""

import logging
import os
import threading
from collections.abc import Callable
from pathlib import Path

from airflow_lite.parsing.folder import SUFFIXES

log = logging.getLogger(__name__)

_QUIET_SECONDS = 0.05
"""A file is often written in several steps, and a deployment writes many files."""
_MOST_WAITS = 6


def watch_in_background(folders: list[Path], on_change: Callable[[], None]) -> None:
    """`on_change` is called in another thread, for as long as the process lives."""
    existing = [folder for folder in folders if folder.is_dir()]
    if existing:
        threading.Thread(target=_watch, args=(existing, on_change), daemon=True).start()


def _watch(folders: list[Path], on_change: Callable[[], None]) -> None:
    changed = threading.Event()
    try:
        _observe(folders, changed.set)
    except OSError as error:
        log.warning("Edits are noticed only every [scheduler] dag_dir_list_interval: %s", error)
    while changed.wait():
        for _ in range(_MOST_WAITS):
            changed.clear()
            if not changed.wait(_QUIET_SECONDS):
                break
        on_change()


def _observe(folders: list[Path], on_event: Callable[[], None]) -> None:
    from watchdog import events, observers  # Here, they are not in the way of the first parse.

    class Handler(events.FileSystemEventHandler):
        def on_any_event(self, event: events.FileSystemEvent) -> None:
            if any(map(_may_matter, filter(None, (event.src_path, event.dest_path)))):
                on_event()

    # Without this list, each file that a task opens would be reported.
    edits: list[type[events.FileSystemEvent]] = [
        *(events.FileCreatedEvent, events.FileDeletedEvent, events.FileMovedEvent),
        *(events.DirCreatedEvent, events.DirDeletedEvent, events.DirMovedEvent),
        *(events.FileModifiedEvent, events.FileAttribEvent),
    ]
    logging.getLogger("watchdog").setLevel(logging.WARNING)
    observer = observers.Observer()
    observer.start()
    for path in map(os.path.realpath, folders):
        observer.schedule(Handler(), path, recursive=True, event_filter=edits, follow_symlink=True)


def _may_matter(name: str | bytes) -> bool:
    """Python files, and what has no suffix: folders, links and .airflowignore."""
    path = os.fsdecode(name)
    return os.path.splitext(path)[1] in ("", *SUFFIXES) and "__pycache__" not in path
