"""Deadline alerts: a callback for a run that has not ended by a certain time."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

import msgspec
from msgspec.structs import replace

from airflow_lite.core.clock import plain_utc
from airflow_lite.core.launch import Callback
from airflow_lite.core.spec import DeadlineSpec
from airflow_lite.sdk.module_loading import import_string
from airflow_lite.sdk.notifier import BaseNotifier
from airflow_lite.sdk.timezone import convert_to_utc

_RUNS_AVERAGED = 10


class DeadlineReference:
    """What a deadline is counted from."""

    DAGRUN_LOGICAL_DATE = DeadlineSpec("logical_date")
    DAGRUN_QUEUED_AT = DeadlineSpec("queued")

    @staticmethod
    def FIXED_DATETIME(dt: datetime) -> DeadlineSpec:
        return DeadlineSpec("fixed", moment=plain_utc(convert_to_utc(dt)))

    @staticmethod
    def AVERAGE_RUNTIME(max_runs: int = 0, min_runs: int | None = None) -> DeadlineSpec:
        most = max_runs or _RUNS_AVERAGED
        least = most if min_runs is None else min_runs
        if not 1 <= least <= most:
            raise ValueError(f"min_runs must be from 1 to max_runs ({most}), not {least}.")
        return DeadlineSpec("average", most_runs=most, least_runs=least)


class SyncCallback:
    """A function, a notifier class or the dotted path of either. It gets a process of its own."""

    def __init__(
        self, callback_callable: Callable[..., Any] | str, kwargs: dict[str, Any] | None = None
    ) -> None:
        if not (callable(callback_callable) or isinstance(callback_callable, str)):
            raise TypeError(f"A callback is a function or its path, not {callback_callable!r}.")
        self.callback_callable, self.kwargs = callback_callable, kwargs or {}

    def call(self, context: dict[str, Any]) -> None:
        target = self.callback_callable
        function = import_string(target) if isinstance(target, str) else target
        if isinstance(function, type) and issubclass(function, BaseNotifier):
            function(**self.kwargs)(context)
            return
        parameters = inspect.signature(function).parameters.values()
        takes_context = any(p.name == "context" or p.kind is p.VAR_KEYWORD for p in parameters)
        result = function(**self.kwargs | ({"context": context} if takes_context else {}))
        if inspect.iscoroutine(result):
            import asyncio  # Only async functions pay for it.

            asyncio.run(result)


class AsyncCallback(SyncCallback):
    pass


@dataclass
class DeadlineAlert:
    reference: DeadlineSpec
    interval: timedelta
    callback: SyncCallback
    name: str | None = None

    def __post_init__(self) -> None:
        for name, kind, wanted in (
            ("reference", DeadlineSpec, "one of DeadlineReference's"),
            ("interval", timedelta, "a timedelta"),
            ("callback", SyncCallback, "an AsyncCallback or a SyncCallback"),
        ):
            if not isinstance(value := getattr(self, name), kind):
                raise TypeError(f"A deadline's {name} must be {wanted}, not {value!r}.")

    def spec(self) -> DeadlineSpec:
        return replace(self.reference, interval=timedelta(seconds=self.interval.total_seconds()))

    def report(self, missed: Callback) -> None:
        run = msgspec.structs.asdict(missed.run)
        run |= {"dag_run_id": missed.run.run_id, "logical_date": missed.run.execution_date}
        deadline = {"name": self.name, "deadline_time": missed.deadline and missed.deadline[1]}
        self.callback.call({"dag_run": run, "deadline": deadline})
