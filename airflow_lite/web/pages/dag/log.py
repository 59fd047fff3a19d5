"""Chooses the try, and the part of its log, that the address asks for."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from airflow_lite.core.errors import NotFound
from airflow_lite.core.states import TaskState
from airflow_lite.store.instances import TryRecord
from airflow_lite.web import arguments, log_files
from airflow_lite.web.context import store
from airflow_lite.web.log_files import Line, Window
from airflow_lite.worker.log_mirror import local_copy

_HAS_FAILED = (TaskState.FAILED, TaskState.UP_FOR_RETRY)
_LARGEST_FILE = 2**62


@dataclass
class LogView:
    attempt: TryRecord
    problem: str | None = None
    """Why there is no file."""
    size: int = 0
    window: Window | None = None
    focus: int | None = None
    """The offset of the line to scroll to. With None the view follows the end."""
    matches: list[Line] | None = None
    more_matches_from: int | None = None


def chosen_try(tries: Sequence[TryRecord]) -> TryRecord:
    number = arguments.whole("try_number")
    for each in reversed(tries):
        if number in (None, each.try_number):
            return each
    raise NotFound(f"This task instance has no try {number or 'yet'}.")


def log_view(tries: Sequence[TryRecord]) -> LogView | None:
    if not tries:
        return None
    view = LogView(chosen_try(tries))
    try:
        path = local_copy(store(), view.attempt)
    except NotFound as error:
        return LogView(view.attempt, str(error))
    view.size = size = path.stat().st_size
    start, end, focus = (_offset(name, size) for name in ("log_from", "log_to", "log_at"))
    if wanted := arguments.text("log_search"):
        found = [*islice(log_files.search(path, wanted, start or 0), log_files.MOST_MATCHES + 1)]
        view.matches = found[: log_files.MOST_MATCHES]
        view.more_matches_from = found[-1].offset if found != view.matches else None
    elif start is not None:
        view.window, view.focus = log_files.after(path, start), start
    else:
        if focus is None and end is None and view.attempt.state in _HAS_FAILED:
            focus = log_files.last_error(path, size)
        if focus is None:
            view.window = log_files.before(path, size if end is None else end)
        else:
            view.window = log_files.around(path, focus)
            view.focus = max((n.offset for n in view.window.lines if n.offset <= focus), default=0)
    return view


def _offset(name: str, size: int) -> int | None:
    given = arguments.whole(name, most=_LARGEST_FILE)
    return None if given is None else min(given, size)
