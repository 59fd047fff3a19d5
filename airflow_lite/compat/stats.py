"""`Stats`: sends the metrics of tasks and providers to StatsD, if `[metrics] statsd_on` is set."""

import re
import time
from contextlib import ContextDecorator
from datetime import timedelta
from functools import cache
from typing import Any, Self

from airflow_lite.config.settings import current_settings
from airflow_lite.core.errors import UserError
from airflow_lite.sdk.logging_mixin import task_log

_VALID_NAME = re.compile(r"[\w./-]{1,250}", re.ASCII)
"""A colon, a bar or a line break would end the name, and begin a metric of its own."""


@cache
def _client() -> Any:
    try:
        from statsd import StatsClient
    except ImportError:
        raise UserError("[metrics] statsd_on needs `pip install 'airflow-lite[statsd]'`.") from None
    settings = current_settings()
    place = settings.statsd_host, settings.statsd_port
    return StatsClient(*place, settings.statsd_prefix, ipv6=settings.statsd_ipv6)


def _is_wanted(stat: str) -> bool:
    settings = current_settings()
    allowed, blocked = settings.metrics_allow_list, settings.metrics_block_list
    is_listed = any(re.search(entry, stat, re.IGNORECASE) for entry in allowed or blocked)
    return is_listed if allowed else not is_listed


def _send(kind: str, stat: str, *values: Any) -> None:
    if not (current_settings().statsd_on and _is_wanted(stat)):
        return
    if not _VALID_NAME.fullmatch(stat):
        task_log.warning("The metric %r is not sent. Use letters, digits and _ . - / only.", stat)
        return
    try:
        getattr(_client(), kind)(stat, *values)
    except OSError as error:  # The host's name does not resolve.
        task_log.warning("The metric %r is not sent: %s", stat, error)


# Plain StatsD has no tags, so they are dropped, as in Airflow.
def incr(stat: str, count: int = 1, rate: float = 1, *, tags: Any = None) -> None:
    _send("incr", stat, count, rate)


def decr(stat: str, count: int = 1, rate: float = 1, *, tags: Any = None) -> None:
    _send("decr", stat, count, rate)


def gauge(
    stat: str, value: float, rate: float = 1, delta: bool = False, *, tags: Any = None
) -> None:
    _send("gauge", stat, value, rate, delta)


def timing(stat: str, dt: float | timedelta, *, tags: Any = None) -> None:
    """A number is in milliseconds."""
    _send("timing", stat, dt)


class Timer(ContextDecorator):
    """Without a name it is only a stopwatch. `duration` is in milliseconds."""

    duration: float | None = None

    def __init__(self, stat: str | None = None, tags: Any = None) -> None:
        self._stat = stat

    def start(self) -> Self:
        self._started = time.perf_counter()
        return self

    def stop(self, send: bool = True) -> None:
        self.duration = 1000 * (time.perf_counter() - self._started)
        if send and self._stat:
            timing(self._stat, self.duration)

    __enter__ = start

    def __exit__(self, *_: object) -> None:
        self.stop()


class Stats:
    incr, decr = staticmethod(incr), staticmethod(decr)
    gauge, timing = staticmethod(gauge), staticmethod(timing)
    timer = Timer
