"""Times, durations, states and schedules as people read them."""

import json
from collections.abc import Collection
from contextlib import suppress
from datetime import datetime, timedelta
from functools import lru_cache
from typing import Any

from cronsim import CronSim, CronSimError
from markupsafe import Markup

from airflow_lite.core.cron import PRESETS
from airflow_lite.core.states import TaskState
from airflow_lite.web.arguments import viewer_zone
from airflow_lite.web.context import store

BY_URGENCY = (
    TaskState.FAILED,
    TaskState.UPSTREAM_FAILED,
    TaskState.UP_FOR_RETRY,
    TaskState.RUNNING,
    TaskState.RESTARTING,
    TaskState.QUEUED,
    TaskState.SCHEDULED,
    TaskState.UP_FOR_RESCHEDULE,
    TaskState.DEFERRED,
    None,
    TaskState.SUCCESS,
    TaskState.SKIPPED,
    TaskState.REMOVED,
)
# SVG text cannot take a symbol from the style sheet, so these repeat those of theme.css.
_GLYPHS: dict[str | None, str] = {
    "failed": "\uf659",
    "upstream_failed": "\uf63c",
    "up_for_retry": "\uf116",
    "running": "\uf4f4",
    "restarting": "\uf130",
    "queued": "\uf41f",
    "scheduled": "\uf293",
    "up_for_reschedule": "\uf102",
    "deferred": "\uf4c3",
    None: "\uf584",
    "success": "\uf633",
    "skipped": "\uf55d",
    "removed": "\uf63b",
}
_UNITS = (("d", 86400), ("h", 3600), ("m", 60), ("s", 1))
_NOTHING = Markup('<span class="faint">\N{EN DASH}</span>')


def most_urgent(states: Collection[str | None]) -> TaskState | None:
    """Return the state that stands for a group or a mapped task."""
    return next((state for state in BY_URGENCY if state in states), None)


def state_name(state: str | None) -> str:
    return state.replace("_", " ") if state else "no status"


def glyph(state: str | None) -> str:
    return _GLYPHS[state]


def local(moment: datetime, form: str = "%Y-%m-%d %H:%M:%S") -> str:
    with suppress(OverflowError):  # A DAG may start at datetime.min, or end at datetime.max.
        moment = moment.astimezone(viewer_zone())
    return moment.strftime(form)


def when(moment: datetime | None) -> Markup:
    return _time(moment, local(moment), moment.isoformat()) if moment else _NOTHING


def ago(moment: datetime | None) -> Markup:
    if moment is None:
        return _NOTHING
    seconds = (store().clock() - moment).total_seconds()
    unit, size = next((each for each in _UNITS if abs(seconds) >= each[1]), _UNITS[-1])
    amount = f"{abs(seconds) // size:.0f}{unit}"
    return _time(moment, f"{amount} ago" if seconds >= 0 else f"in {amount}", local(moment))


def _time(moment: datetime, shown: str, title: str) -> Markup:
    return Markup('<time datetime="{}" title="{}">{}</time>').format(
        moment.isoformat(), title, shown
    )


def duration(length: float | timedelta | None, units: int = 2) -> str:
    if length is None:
        return "\N{EN DASH}"
    seconds = length.total_seconds() if isinstance(length, timedelta) else length
    if seconds < 1:
        return f"{seconds * 1000:.0f}ms" if seconds > 0 else "0s"
    if seconds < 60:
        return f"{seconds:.1f}".removesuffix(".0") + "s"
    parts: list[str] = []
    rest = round(seconds)
    for unit, size in _UNITS:
        count, rest = divmod(rest, size)
        if parts or count:
            parts.append(f"{count}{unit}" if count else "")
    return " ".join(filter(None, parts[:units]))


def elapsed(record: Any) -> float | None:
    """Return the seconds that a run or a try took or, if it is running, has taken so far."""
    is_running = record.state == TaskState.RUNNING
    end = store().clock() if is_running else record.end_date
    if record.state is None or not (record.start_date and end):
        return None
    return max(0.0, float((end - record.start_date).total_seconds()))


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, indent=2, ensure_ascii=False)


@lru_cache(maxsize=4096)
def schedule_in_words(summary: str | None) -> str:
    """Explain a schedule as its author wrote it. One that has no simpler form is unchanged."""
    summary = summary or "None"
    named = {"None": "Manual only", "@once": "Once", "@continuous": "Continuously"}
    if summary in named:
        return named[summary]
    if (delta := _parse_timedelta(summary)) is not None:
        return f"Every {duration(delta, units=len(_UNITS))}"
    expression = PRESETS.get(summary, summary)
    if len(expression.split()) != 5:  # The two libraries put a sixth field at opposite ends.
        return summary
    try:
        return CronSim(expression, datetime.min).explain().replace("minute of every hour", "minute")
    except CronSimError:
        return summary


def _parse_timedelta(text: str) -> timedelta | None:
    days, _, clock = text.rpartition(", ")
    try:
        hours, minutes, seconds = map(float, clock.split(":"))
        whole_days = int(days.split()[0]) if days else 0
    except ValueError:
        return None
    return timedelta(days=whole_days, hours=hours, minutes=minutes, seconds=seconds)
