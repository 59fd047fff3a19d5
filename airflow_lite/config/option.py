"""One declared setting, and the kinds of value that settings have."""

import math
import os
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, Generic, Self, TypeVar, overload
from zoneinfo import ZoneInfo, available_timezones

from airflow_lite.config.source import Source, output_of
from airflow_lite.core.errors import UserError, suggestion

Value = TypeVar("Value")


class Option(Generic[Value]):
    """An attribute of `Settings` that reads itself on first use.

    `places` are "section.key" names: ours first, then those of other Airflow versions.
    """

    def __init__(
        self,
        places: str,
        parse: Callable[[str], Value],
        default: str,
        doc: str,
        *,
        is_secret: bool = False,
    ) -> None:
        self.places = [(s, k) for s, _, k in (place.partition(".") for place in places.split())]
        self.section, self.key = self.places[0]
        self.parse, self.default, self.doc, self.is_secret = parse, default, doc, is_secret

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __str__(self) -> str:
        return f"[{self.section}] {self.key}"

    @overload
    def __get__(self, settings: None, owner: type) -> Self: ...
    @overload
    def __get__(self, settings: object, owner: type) -> Value: ...
    def __get__(self, settings: Any, owner: type) -> Self | Value:
        if settings is None:
            return self
        text = self.text(settings.source, settings.home)
        try:
            value = self.parse(text)
        except ValueError as error:
            shown = "" if self.is_secret else f" = {text}"
            raise UserError(f"The setting {self}{shown} is not valid: {error}") from None
        vars(settings)[self.name] = value
        return value

    def given(self, source: Source) -> str | None:
        """Return what the user set, in any of the places, or None."""
        for lookup in (source.from_environment, source.from_file):
            for section, key in self.places:
                if (text := lookup(section, key)) is not None:
                    return text
                if self.is_secret and (command := lookup(section, f"{key}_cmd")):
                    return output_of(command, str(self))
        return None

    def text(self, source: Source, home: Path) -> str:
        text = self.given(source)
        # An empty value is the default, as in the file that Airflow generates.
        return (text or self.default).strip().replace("{AIRFLOW_HOME}", str(home))


def optional(text: str) -> str | None:
    return text or None


def boolean(text: str) -> bool:
    word = text.partition("#")[0].strip().lower()
    if word not in ("true", "t", "1", "yes", "on", "false", "f", "0", "no", "off"):
        raise ValueError("use True or False.")
    return word in ("true", "t", "1", "yes", "on")


def optional_boolean(text: str) -> bool | None:
    return boolean(text) if text else None


def whole_number(text: str) -> int:
    if not (digits := text.partition("#")[0].strip()).isdecimal():
        raise ValueError("use a whole number, 0 or more.")
    return int(digits)


def seconds(text: str) -> float:
    with suppress(ValueError):
        if math.isfinite(number := float(text.partition("#")[0])):
            return number
    raise ValueError("use a number of seconds.")


def pattern(text: str) -> str:
    try:
        return re.compile(text).pattern
    except (re.error, OverflowError) as error:
        raise ValueError(f"it is not a regular expression: {error}.") from None


def log_line_format(text: str) -> str:
    import logging

    try:
        logging.Formatter(text).format(logging.LogRecord("", 0, "", 0, "", None, None))
    except (ValueError, TypeError) as error:
        raise ValueError(f"{error}. Use the fields of Python's logging module.") from None
    return text


def words(text: str) -> list[str]:
    return [word.strip() for word in text.split(",") if word.strip()]


def patterns(text: str) -> list[str]:
    return [pattern(word) for word in words(text)]


def json_object(text: str) -> dict[str, Any]:
    import json

    if not isinstance(value := json.loads(text or "{}"), dict):
        raise ValueError('use a JSON object, such as {"key": "value"}.')
    return value


def expanded(text: str) -> str:
    return os.path.expanduser(os.path.expandvars(text))


def folder(text: str) -> Path:
    return Path(os.path.abspath(expanded(text)))


def one_of(*choices: str) -> Callable[[str], str]:
    def parse(text: str) -> str:
        if text.lower() not in choices:
            raise ValueError(f"use one of {', '.join(choices)}.{suggestion(text, choices)}")
        return text.lower()

    return parse


def time_zone(text: str) -> str | int:
    """Return an IANA name, or a fixed offset for a server whose zone has no name."""
    if text.lower() == "utc":
        return "UTC"
    if text.lower() == "system":
        from pendulum.tz import Timezone, get_local_timezone

        local = get_local_timezone()
        return local.name if isinstance(local, Timezone) else local.offset
    try:
        return ZoneInfo(text).key
    except (KeyError, ValueError, OSError):
        nearest = suggestion(text, available_timezones())
        raise ValueError(f"use utc, system or a name such as Asia/Shanghai.{nearest}") from None
