"""Dates as people type them."""

import re
from contextlib import suppress
from datetime import UTC, datetime

from airflow_lite.cli.deployment import checked_settings
from airflow_lite.core.clock import utcnow, zone_info
from airflow_lite.core.errors import UserError

_ISO = re.compile(r"\d{4}-?\d\d-?\d\d([Tt ].*)?")
_FORMS = "Write it like 2024-01-31, 20240131 or 2024-01-31T06:00:00+08:00."


def parse_date(text: str) -> datetime:
    """Return the moment in UTC. One that names no zone is in `[core] default_timezone`."""
    if text == "now":
        return utcnow()
    try:
        moment = _parse(text.strip())
        zone = moment.tzinfo or zone_info(checked_settings().default_timezone)
        return moment.replace(tzinfo=zone).astimezone(UTC)
    except (ValueError, OverflowError):
        raise UserError(f"{text!r} is not a date. {_FORMS}") from None


def _parse(text: str) -> datetime:
    if _ISO.fullmatch(text):
        with suppress(ValueError):
            return datetime.fromisoformat(text)
    from dateutil.parser import parse

    text = re.sub(r"(UTC|GMT)(?=[+-])", "", text)  # dateutil takes UTC+8 to be behind UTC.
    if re.search(r":[\d.]+\s+\d\d?:\d", text):
        raise ValueError("dateutil takes an offset that has lost its sign for the time")
    # Two readings differ if a part is missing, or if day and month could be either way round.
    starts_with_year = bool(re.match(r"\d{4}", text))
    one, other = (
        parse(text, default=default, dayfirst=is_day_first, tzinfos=_offset)
        for default, is_day_first in (
            (datetime.min.replace(year=2000), False),
            (datetime.min.replace(year=2004, month=3, day=2), not starts_with_year),
        )
    )
    if one != other:
        raise UserError(f"{text!r} could mean more than one date. {_FORMS}")
    if (numbers := re.match(r"\d{4}\D(\d+)\D", text)) and int(numbers[1]) != one.month:
        raise ValueError("dateutil takes a month above 12 for the day")
    return one


def _offset(name: str | None, seconds: int | None) -> int | None:
    if name and seconds is None:
        raise ValueError("abbreviations such as CST name several zones")
    return seconds
