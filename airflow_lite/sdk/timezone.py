"""`airflow.utils.timezone`. A date that names no zone is in `[core] default_timezone`."""

import datetime as dt
import re
from typing import Any, overload

import pendulum
from pendulum import DateTime, FixedTimezone, Timezone
from pendulum.tz.local_timezone import get_local_timezone

from airflow_lite.config.settings import current_settings
from airflow_lite.core.clock import Zone, utcnow

__all__ = ["UTC", "utc", "utcnow"]

utc = UTC = pendulum.UTC


class _ExecutionDate(DateTime):
    """Files from Airflow 1.10 give `format` the patterns of `strftime`, as pendulum 1 took them."""

    def format(self, fmt: str, locale: str | None = None, formatter: str | None = None) -> str:
        is_classic = formatter != "alternative" and re.search("%-?[A-Za-z]", fmt)
        return self.strftime(fmt) if is_classic else super().format(fmt, locale)

    def __repr__(self) -> str:
        return super().__repr__().replace(type(self).__name__, "DateTime")

    def __reduce_ex__(self, protocol: Any) -> Any:
        """The interpreter that unpickles it may not have airflow-lite."""
        return DateTime, super().__reduce_ex__(protocol)[1]


class _Pendulum1Day(int):
    """Sunday is 0. It still equals the constant of its name, such as `pendulum.SUNDAY`."""

    __hash__, __ne__ = int.__hash__, object.__ne__

    def __eq__(self, other: object) -> bool:
        return int(self) == ((other + 1) % 7 if isinstance(other, pendulum.WeekDay) else other)


class _Pendulum1Date(_ExecutionDate):
    def __str__(self) -> str:
        return self.isoformat()

    @property
    def day_of_week(self) -> Any:
        return _Pendulum1Day(self.isoweekday() % 7)


def as_execution_date(at: DateTime | None, is_airflow_1: bool) -> DateTime | None:
    kind = _Pendulum1Date if is_airflow_1 else _ExecutionDate
    return at and kind(
        at.year, at.month, at.day, at.hour, at.minute, at.second, at.microsecond, at.tzinfo
    )


def parse_timezone(name: str | int) -> Timezone | FixedTimezone:
    if isinstance(name, int):
        return FixedTimezone(name)
    return utc if name.lower() == "utc" else Timezone(name)


def default_timezone() -> Timezone | FixedTimezone:
    return parse_timezone(current_settings().default_timezone)


def local_timezone() -> Timezone | FixedTimezone:
    return get_local_timezone()


def zone_of(zone: str | int | dt.tzinfo) -> Zone:
    """Return the name of a zone from any library, or its offset if it has no name."""
    if isinstance(zone, str | int):
        zone = parse_timezone(zone)
    name = getattr(zone, "key", None) or getattr(zone, "zone", None)
    if not name and "zoneinfo/" in (path := getattr(zone, "_filename", "")):  # dateutil's
        name = path.rpartition("zoneinfo/")[2]
    if name:
        return str(name)
    offset = zone.utcoffset(dt.datetime(2000, 1, 1))
    return int(offset.total_seconds()) if offset else "UTC"


def is_localized(value: dt.datetime) -> bool:
    return value.utcoffset() is not None


def is_naive(value: dt.datetime) -> bool:
    return value.utcoffset() is None


def utc_epoch() -> dt.datetime:
    return dt.datetime(1970, 1, 1, tzinfo=utc)


@overload
def convert_to_utc(value: None) -> None: ...
@overload
def convert_to_utc(value: dt.datetime) -> DateTime: ...
def convert_to_utc(value: dt.datetime | None) -> DateTime | None:
    if value is None or (type(value) is DateTime and value.tzinfo is utc):
        return value
    if value.tzinfo is None:
        value = make_aware(value)
    # Much cheaper than pendulum's own conversions, and every try makes several.
    at = value if value.tzinfo is dt.UTC else dt.datetime.astimezone(_plain(value), dt.UTC)
    return DateTime(at.year, at.month, at.day, at.hour, at.minute, at.second, at.microsecond, utc)


def _plain(value: dt.datetime) -> dt.datetime:
    return dt.datetime.combine(dt.datetime.date(value), dt.datetime.timetz(value))


def make_aware(value: Any, timezone: Any = None) -> Any:
    """Of a wall time that daylight saving repeats, the second is meant."""
    if value is None:
        return None
    if is_localized(value):
        raise ValueError(f"make_aware needs a date without a time zone, and got {value}.")
    timezone = timezone or default_timezone()
    if hasattr(timezone, "localize"):  # pytz
        return timezone.localize(value)
    return value.replace(tzinfo=timezone, fold=0 if timezone is utc else 1)


def make_naive(value: dt.datetime, timezone: dt.tzinfo | None = None) -> dt.datetime:
    if is_naive(value):
        raise ValueError(f"make_naive needs a date with a time zone, and got {value}.")
    return _plain(value).astimezone(timezone or default_timezone()).replace(tzinfo=None)


def datetime(*args: Any, **kwargs: Any) -> dt.datetime:
    if len(args) < 8:
        kwargs.setdefault("tzinfo", default_timezone())
    return dt.datetime(*args, **kwargs)


def parse(string: str, timezone: Any = None, *, strict: bool = False) -> Any:
    return pendulum.parse(string, tz=timezone or default_timezone(), strict=strict)


@overload
def coerce_datetime(v: None, tz: dt.tzinfo | None = None) -> None: ...
@overload
def coerce_datetime(v: dt.datetime, tz: dt.tzinfo | None = None) -> DateTime: ...
def coerce_datetime(v: dt.datetime | None, tz: dt.tzinfo | None = None) -> DateTime | None:
    """Return an aware pendulum date, keeping the zone that `v` has."""
    if v is None:
        return None
    aware = v if v.tzinfo else make_aware(v, tz)
    if aware.tzinfo is dt.UTC or aware.tzinfo is utc:
        return convert_to_utc(aware)
    if isinstance(aware, DateTime):
        return aware
    zone = zone_of(aware.tzinfo or utc)  # Of dateutil's zones, pendulum keeps only the offset.
    return pendulum.instance(
        aware.astimezone(parse_timezone(zone)) if isinstance(zone, str) else aware
    )


def from_timestamp(timestamp: float, tz: Any = utc) -> DateTime:
    return pendulum.from_timestamp(timestamp).in_timezone(local_timezone() if tz == "local" else tz)


def as_moment(value: Any, name: str) -> DateTime:
    """Accept a date as DAG files give it: a datetime, a date or text. Its zone is kept."""
    if isinstance(value, str):
        value = parse(value)
    if isinstance(value, dt.datetime):
        return coerce_datetime(value)
    if isinstance(value, dt.date):
        return coerce_datetime(dt.datetime(value.year, value.month, value.day))
    raise TypeError(f"{name} must be a datetime, not {value!r}.")
