"""`airflow.utils.dates`."""

from datetime import datetime, timedelta
from typing import Any

from airflow_lite.core.clock import utcnow
from airflow_lite.core.schedules import Cron
from airflow_lite.sdk import timezone

_SECONDS_IN = {"seconds": 1, "minutes": 60, "hours": 3600, "days": 86400}


def days_ago(
    n: float, hour: int = 0, minute: int = 0, second: int = 0, microsecond: int = 0
) -> datetime:
    """Return midnight UTC, or the given time, `n` days before today."""
    today = utcnow().replace(hour=hour, minute=minute, second=second, microsecond=microsecond)
    return today - timedelta(days=n)


def parse_execution_date(execution_date_str: str) -> Any:
    return timezone.parse(execution_date_str)


def date_range(
    start_date: datetime,
    end_date: datetime | None = None,
    num: int | None = None,
    delta: Any = None,
) -> list[datetime]:
    """Step by a timedelta or a cron expression, to `end_date` or `num` times (back if negative)."""
    if not delta:
        return []
    if end_date and num:
        raise ValueError("date_range takes an end_date or a num, not both.")
    start = timezone.coerce_datetime(start_date)
    end = timezone.coerce_datetime(end_date or utcnow())
    dates: list[datetime] = []
    moment: datetime = start
    while len(dates) < abs(num) if num else moment <= end:
        dates.append(moment)
        moment = _step(moment, delta, backwards=(num or 0) < 0)
    return sorted(dates)


def _step(moment: datetime, delta: Any, *, backwards: bool) -> datetime:
    if not isinstance(delta, str):
        return moment - abs(delta) if backwards else moment + abs(delta)  # type: ignore[no-any-return]
    cron = Cron(delta, timezone.zone_of(moment.tzinfo or "UTC"))
    return (cron.before if backwards else cron.after)(moment).astimezone(moment.tzinfo)


def round_time(dt: datetime, delta: Any, start_date: datetime = datetime.min) -> datetime:
    """Return the nearest `start_date + n * delta`, or a cron expression's latest tick."""
    if isinstance(delta, str):
        return Cron(delta, timezone.zone_of(dt.tzinfo or "UTC")).at_or_before(
            timezone.coerce_datetime(dt)
        )
    start = start_date.replace(tzinfo=start_date.tzinfo or dt.tzinfo)
    return start + delta * max(int((dt - start) / delta + 0.5), 0)  # type: ignore[no-any-return]


def infer_time_unit(time_seconds_arr: list[float]) -> str:
    longest = max(time_seconds_arr, default=3 * 3600)
    return next((u for u in reversed(_SECONDS_IN) if longest > 2 * _SECONDS_IN[u]), "seconds")


def scale_time_units(time_seconds_arr: list[float], unit: str) -> list[float]:
    return [seconds / _SECONDS_IN[unit] for seconds in time_seconds_arr]
