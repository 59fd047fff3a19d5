"""The wall clock and time zones."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

Clock = Callable[[], datetime]

Zone = str | int
"""An IANA name, or a fixed offset from UTC in seconds."""


def utcnow() -> datetime:
    return datetime.now(UTC)


def zone_info(zone: Zone) -> tzinfo:
    if isinstance(zone, int):
        return timezone(timedelta(seconds=zone))
    return UTC if zone == "UTC" else ZoneInfo(zone)


def plain_utc(moment: datetime) -> datetime:
    """Return an aware moment in UTC as a standard `datetime`, also if it is pendulum's."""
    utc = moment.astimezone(UTC)
    return datetime.combine(utc.date(), utc.time(), UTC)
