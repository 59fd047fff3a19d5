"""`macros` in templates. Plugins add theirs as attributes of this module."""

import json
import time
import uuid
from collections.abc import Callable
from datetime import datetime, timedelta
from importlib import import_module
from random import random
from types import SimpleNamespace
from typing import Any

import pendulum

from airflow_lite.core.days import ds_add
from airflow_lite.sdk.plugins import plugins

__all__ = [
    "datetime",
    "datetime_diff_for_humans",
    "ds_add",
    "ds_format",
    "ds_format_locale",
    "json",
    "random",
    "time",
    "timedelta",
    "uuid",
]


def __getattr__(name: str) -> Any:
    if name in ("dateutil", "yaml"):  # Slow to import, and seldom used.
        return import_module(name)
    if name == "hive":
        return import_module("airflow.providers.apache.hive.macros.hive")
    if name.startswith("_"):
        raise AttributeError(name)
    if (of_plugin := plugins().namespace("macros", name)) is not None:
        return SimpleNamespace(**of_plugin)
    raise AttributeError(f"There is no macro {name!r}.{plugins().failures()}")


def ds_format(ds: str, input_format: str, output_format: str) -> str:
    return datetime.strptime(str(ds), input_format).strftime(output_format)


def ds_format_locale(ds: str, input_format: str, output_format: str, locale: Any = None) -> str:
    """`output_format` is a pattern of Babel's, which must be installed."""
    moment = datetime.strptime(str(ds), input_format)
    dates = import_module("babel.dates")
    return str(dates.format_datetime(moment, format=output_format, locale=locale or "en_US"))


def datetime_diff_for_humans(dt: datetime, since: Any = None) -> str:
    return pendulum.instance(dt).diff_for_humans(since)


def _formatted(pattern: str) -> Callable[[Any], str | None]:
    return lambda value: None if value is None else value.strftime(pattern)


FILTERS: dict[str, Callable[[Any], str | None]] = {
    "ds": _formatted("%Y-%m-%d"),
    "ds_nodash": _formatted("%Y%m%d"),
    "ts": lambda value: None if value is None else value.isoformat(),
    "ts_nodash": _formatted("%Y%m%dT%H%M%S"),
    "ts_nodash_with_tz": lambda value: (
        None if value is None else value.isoformat().replace("-", "").replace(":", "")
    ),
}
