"""Airflow's own timetables, as faces of `core.schedules`."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from datetime import UTC, datetime, timedelta
from functools import cached_property, partial
from types import SimpleNamespace
from typing import Any

from pendulum import DateTime

from airflow_lite.config.settings import current_settings
from airflow_lite.core import schedules
from airflow_lite.core.clock import plain_utc, utcnow
from airflow_lite.sdk.datasets import BaseDataset, DatasetAll
from airflow_lite.sdk.exceptions import AirflowTimetableInvalid
from airflow_lite.sdk.timetables import (
    DagRunInfo,
    DataInterval,
    TimeRestriction,
    Timetable,
    core_interval,
    data_interval,
)
from airflow_lite.sdk.timezone import convert_to_utc, parse_timezone, zone_of

_STEPS = {
    "after": "_get_next",
    "before": "_get_prev",
    "at_or_after": "_align_to_next",
    "at_or_before": "_align_to_prev",
    "latest_tick": "_align_to_prev",
}
"""Airflow's name for each method of a cadence."""


class _BuiltIn(Timetable):
    _schedule: schedules.Schedule = schedules.Unscheduled()
    _summary = "None"

    @property
    def summary(self) -> str:
        return self._summary

    def core_schedule(self) -> schedules.Schedule | None:
        return None if self.is_custom else self._schedule

    def infer_manual_data_interval(self, *, run_after: DateTime) -> DataInterval:
        return data_interval(self._schedule.manual_interval(plain_utc(run_after)))

    def next_dagrun_info(
        self, *, last_automated_data_interval: DataInterval | None, restriction: TimeRestriction
    ) -> DagRunInfo | None:
        last = core_interval(last_automated_data_interval) if last_automated_data_interval else None
        earliest, latest = (moment and plain_utc(moment) for moment in restriction[:2])
        window = schedules.Window(earliest, latest, restriction.catchup)
        slot = self._schedule.next_slot(last, window, utcnow())
        if slot is None:
            return None
        return DagRunInfo(convert_to_utc(slot.run_after), data_interval(slot.interval))


class NullTimetable(_BuiltIn):
    periodic = can_be_scheduled = False


class OnceTimetable(_BuiltIn):
    periodic = False
    _schedule, _summary = schedules.Once(), "@once"


class ContinuousTimetable(_BuiltIn):
    periodic = False
    active_runs_limit = 1
    _schedule, _summary = schedules.Continuous(), "@continuous"


class _Stepping(_BuiltIn):
    """The underscored names are those that users' subclasses of Airflow's call and override."""

    _steps: schedules.Cadence

    def _get_next(self, current: datetime) -> DateTime:
        return convert_to_utc(self._steps.after(plain_utc(current)))

    def _get_prev(self, current: datetime) -> DateTime:
        return convert_to_utc(self._steps.before(plain_utc(current)))

    def _align_to_next(self, current: datetime) -> DateTime:
        following = self._get_next(current)
        return convert_to_utc(current) if self._get_prev(following) == current else following

    def _align_to_prev(self, current: datetime) -> DateTime:
        previous = self._get_prev(current)
        return convert_to_utc(current) if self._get_next(previous) == current else previous

    def _cadence(self) -> Any:
        overrides = (getattr(type(self), n) is not getattr(_Stepping, n) for n in _STEPS.values())
        if not (self.is_custom and any(overrides)):
            return self._steps
        return SimpleNamespace(**{ours: partial(self._step, n) for ours, n in _STEPS.items()})

    def _step(self, method: str, moment: datetime) -> datetime:
        return plain_utc(getattr(self, method)(convert_to_utc(moment)))


class _OnCron(_Stepping):
    def __init__(self, cron: str, timezone: Any) -> None:
        self._steps = schedules.Cron(cron.strip(), zone_of(timezone))
        self._expression = self._summary = cron
        self._timezone = parse_timezone(self._steps.zone)


class CronDataIntervalTimetable(_OnCron):
    def __init__(self, cron: str, timezone: Any) -> None:
        super().__init__(cron, timezone)
        self._schedule = schedules.Intervals(self._cadence())


class _AtCronTicks(_BuiltIn):
    _cadences: tuple[schedules.Cron, ...]
    _span: schedules.Delta
    _grace: bool | timedelta

    @cached_property
    def _schedule(self) -> schedules.Schedule:  # type: ignore[override]
        return schedules.Ticks(self._cadences, self._span, self._first_within())

    def _first_within(self) -> float | None:
        """By default, a DAG with no start date runs for a past tick only if that was just now."""
        if isinstance(self._grace, timedelta):
            return self._grace.total_seconds()
        if self._grace:
            return None
        tick = self._cadences[0].after(datetime(2000, 1, 1, tzinfo=UTC))
        return max((self._cadences[0].after(tick) - tick).total_seconds() / 10, 300)


class CronTriggerTimetable(_AtCronTicks, _OnCron):
    def __init__(
        self,
        cron: str,
        *,
        timezone: Any,
        interval: Any = timedelta(),
        run_immediately: bool | timedelta = False,
    ) -> None:
        super().__init__(cron, timezone)
        self._cadences = (self._cadence(),)
        self._span, self._grace = _delta(interval), run_immediately


class MultipleCronTriggerTimetable(_AtCronTicks):
    def __init__(
        self,
        *crons: str,
        timezone: Any,
        interval: Any = timedelta(),
        run_immediately: bool | timedelta = False,
    ) -> None:
        if not crons:
            raise ValueError("MultipleCronTriggerTimetable needs at least one cron expression.")
        self._cadences = tuple(schedules.Cron(cron, zone_of(timezone)) for cron in crons)
        self._span, self._grace = _delta(interval), run_immediately
        self._summary = ", ".join(crons)


class DeltaDataIntervalTimetable(_Stepping):
    def __init__(self, delta: Any) -> None:
        self._delta, self._summary = delta, str(delta)
        self._steps = _period(delta)
        self._schedule = schedules.Intervals(self._cadence())


class DeltaTriggerTimetable(_BuiltIn):
    def __init__(self, delta: Any, *, interval: Any = timedelta()) -> None:
        self._delta, self._summary = delta, str(delta)
        self._schedule = schedules.Ticks((_period(delta),), _delta(interval))


class EventsTimetable(_BuiltIn):
    def __init__(
        self,
        event_dates: Iterable[datetime],
        restrict_to_events: bool = False,
        presorted: bool = False,
        description: str | None = None,
    ) -> None:
        self.event_dates = sorted(map(convert_to_utc, event_dates))
        self._schedule = schedules.Events(
            tuple(map(plain_utc, self.event_dates)), restrict_to_events
        )
        self.description = self._summary = description or f"{len(self.event_dates)} events"


class DatasetTriggeredTimetable(NullTimetable):
    _summary = "Dataset"

    def __init__(self, datasets: Any = None, *, assets: Any = None) -> None:
        given = assets if datasets is None else datasets
        self.dataset_condition = given if isinstance(given, BaseDataset) else DatasetAll(*given)


class DatasetOrTimeSchedule(DatasetTriggeredTimetable):
    can_be_scheduled = True

    def __init__(self, *, timetable: Timetable, datasets: Any = None, assets: Any = None) -> None:
        super().__init__(datasets, assets=assets)
        self.timetable, self.periodic = timetable, timetable.periodic
        self._summary = f"Dataset or {timetable.summary}"

    @property
    def is_custom(self) -> bool:
        return super().is_custom or self.timetable.is_custom

    def core_schedule(self) -> schedules.Schedule | None:
        return None if self.is_custom else self.timetable.core_schedule()

    def infer_manual_data_interval(self, **arguments: Any) -> DataInterval:
        return self.timetable.infer_manual_data_interval(**arguments)

    def next_dagrun_info(self, **arguments: Any) -> DagRunInfo | None:
        return self.timetable.next_dagrun_info(**arguments)


_WITHOUT_PERIOD = {"@once": OnceTimetable, "@continuous": ContinuousTimetable}


def timetable_for(schedule: Any, timezone: Any, era: int) -> Timetable:
    """Return the timetable that a DAG's `schedule` argument stands for."""
    if schedule is None or isinstance(schedule, Timetable):
        return schedule or NullTimetable()
    covers_intervals = current_settings().create_cron_data_intervals
    if isinstance(schedule, str):
        if schedule in _WITHOUT_PERIOD:
            return _WITHOUT_PERIOD[schedule]()
        if era == 2 if covers_intervals is None else covers_intervals:
            return CronDataIntervalTimetable(schedule, timezone)
        return CronTriggerTimetable(schedule, timezone=timezone)
    if isinstance(schedule, BaseDataset | Collection):
        return DatasetTriggeredTimetable(schedule) if schedule else NullTimetable()
    return DeltaDataIntervalTimetable(schedule) if era == 2 else DeltaTriggerTimetable(schedule)


def _delta(delta: Any) -> schedules.Delta:
    if isinstance(delta, timedelta):
        return schedules.Delta(delta.total_seconds())
    if not hasattr(delta, "leapdays"):  # A relativedelta, told without importing dateutil.
        raise AirflowTimetableInvalid(
            f"{delta!r} is not a schedule. Give a cron expression, a timedelta, a timetable, "
            "datasets or None."
        )
    amounts = ("years", "months", "days", "leapdays", "hours", "minutes", "seconds", "microseconds")
    fixed = ("year", "month", "day", "hour", "minute", "second", "microsecond")
    parts = {name: value for name in amounts if (value := getattr(delta, name))}
    parts |= {name: value for name in fixed if (value := getattr(delta, name)) is not None}
    if delta.weekday is not None:
        parts["weekday"] = [delta.weekday.weekday, delta.weekday.n]
    return schedules.Delta(relative=parts)


def _period(delta: Any) -> schedules.Delta:
    period, anytime = _delta(delta), datetime(2000, 1, 1)
    if period.after(anytime) <= anytime:
        raise AirflowTimetableInvalid(f"A schedule must move forward, and {delta!r} does not.")
    return period
