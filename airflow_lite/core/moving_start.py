"""Tells when a start date such as `datetime.now()` keeps a schedule from ever firing."""

from datetime import datetime, timedelta
from itertools import islice

from airflow_lite.core.errors import UserError
from airflow_lite.core.schedules import Ticks
from airflow_lite.core.spec import DagSpec

_BETWEEN_PARSES = timedelta(seconds=30)
_SLOTS_TRIED = 8
"""A cron expression's intervals can differ in length, and only the long ones be lost."""


def outruns_schedule(spec: DagSpec, now: datetime) -> bool:
    """Say whether the start date will have passed each run's date before that run is due.

    A date that was typed, or made by `days_ago`, has no seconds. One from the clock stays the
    same distance from it at each parse.
    """
    start = spec.window.earliest
    if start is None or not (start.second or start.microsecond) or spec.parent_dag_id:
        return False
    lead = now - start + _BETWEEN_PARSES
    try:
        slots = list(islice(spec.schedule.slots(None, spec.window, now), _SLOTS_TRIED))
    except (UserError, OverflowError, ValueError):  # The scheduler reports a schedule that ends so.
        return False
    is_dated_by_end = isinstance(spec.schedule, Ticks)
    return bool(slots) and all(
        slot.run_after - (slot.interval.end if is_dated_by_end else slot.interval.start) > lead
        for slot in slots
    )
