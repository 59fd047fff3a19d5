"""When the runs of a DAG are due."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from functools import cached_property
from itertools import islice
from typing import Any, Literal

from pendulum import DateTime

from airflow_lite.core.clock import plain_utc, utcnow
from airflow_lite.core.schedules import Cadence, Intervals, Ticks
from airflow_lite.sdk.built_in_timetables import timetable_for
from airflow_lite.sdk.enums import NOTSET
from airflow_lite.sdk.node import TaskNode
from airflow_lite.sdk.timetables import DagRunInfo, DataInterval, TimeRestriction, Timetable
from airflow_lite.sdk.timezone import convert_to_utc

_INSTANT = timedelta(microseconds=1)


class DagSchedule:
    task_dict: dict[str, TaskNode]
    start_date: datetime | None
    end_date: datetime | None
    catchup: bool
    schedule: Any
    timezone: Any
    era: Literal[2, 3]

    @cached_property
    def timetable(self) -> Timetable:
        return timetable_for(self.schedule_interval, self.timezone, self.era)

    @property
    def schedule_interval(self) -> Any:
        if self.schedule is NOTSET:
            return timedelta(days=1) if self.era == 2 else None
        return self.schedule

    @schedule_interval.setter
    def schedule_interval(self, schedule: Any) -> None:
        self.schedule = schedule
        vars(self).pop("timetable", None)

    @property
    def normalized_schedule_interval(self) -> Any:
        schedule = self.schedule_interval
        if not isinstance(schedule, str):
            return schedule
        from airflow_lite.core.cron import PRESETS  # Most files never need croniter.

        return None if schedule == "@once" else PRESETS.get(schedule, schedule)

    @property
    def dataset_triggers(self) -> Any:
        return self.timetable.dataset_condition

    def time_restriction(self) -> TimeRestriction:
        """Return the dates within which any task may run."""
        tasks = self.task_dict.values()
        starts = [date for date in (self.start_date, *(t.start_date for t in tasks)) if date]
        ends = [task.end_date for task in tasks if task.end_date]
        latest = self.end_date or (max(ends) if ends and len(ends) == len(tasks) else None)
        earliest = min(starts, default=None)
        return TimeRestriction(convert_to_utc(earliest), convert_to_utc(latest), self.catchup)

    def next_dagrun_info(self, last_automated_dagrun: Any, *, restricted: bool = True) -> Any:
        if isinstance(last_automated_dagrun, datetime):
            last_automated_dagrun = self.infer_automated_data_interval(last_automated_dagrun)
        return self.timetable.next_dagrun_info(
            last_automated_data_interval=last_automated_dagrun,
            restriction=self.time_restriction()
            if restricted
            else TimeRestriction(None, None, True),
        )

    def iter_dagrun_infos_between(
        self, earliest: datetime | None, latest: datetime, *, align: bool = True
    ) -> Iterator[DagRunInfo]:
        """Without `align`, a shorter interval comes first if `earliest` is between two runs."""
        first = convert_to_utc(earliest) or self.time_restriction().earliest
        if first and not align:
            info = next(self.iter_dagrun_infos_between(first, latest), None)
            if info is None or info.logical_date != first:
                end = info.data_interval.start if info else convert_to_utc(latest)
                yield DagRunInfo.interval(first, end)
        restriction, last = TimeRestriction(first, convert_to_utc(latest), True), None
        while info := self.timetable.next_dagrun_info(
            last_automated_data_interval=last, restriction=restriction
        ):
            start = info.data_interval.start
            if start > convert_to_utc(latest) or (last and start <= last.start):
                return
            yield info
            last = info.data_interval

    def get_run_dates(self, start_date: datetime, end_date: datetime | None = None) -> list[Any]:
        infos = self.iter_dagrun_infos_between(start_date, end_date or utcnow())
        return [info.logical_date for info in infos]

    def date_range(self, start_date: datetime, num: int | None = None, end_date: Any = None) -> Any:
        if num is None:
            return self.get_run_dates(start_date, end_date)
        infos = self.iter_dagrun_infos_between(start_date, datetime(9000, 1, 1, tzinfo=UTC))
        return [info.logical_date for info in islice(infos, num)]

    def normalize_schedule(self, dttm: datetime) -> Any:
        """Return the first logical date at or after `dttm`."""
        return next(iter(self.date_range(dttm, num=1)), dttm)

    def infer_automated_data_interval(self, logical_date: datetime) -> DataInterval:
        start = convert_to_utc(logical_date)
        cadence = getattr(self.timetable.core_schedule(), "cadence", None)
        return DataInterval(
            start, convert_to_utc(cadence.after(plain_utc(start))) if cadence else start
        )

    def get_run_data_interval(self, run: Any) -> DataInterval:
        return DataInterval(run.data_interval_start, run.data_interval_end)

    def following_schedule(self, dttm: datetime) -> DateTime | None:
        moment = plain_utc(convert_to_utc(dttm))
        if cadences := self._cadences():
            return convert_to_utc(min(cadence.after(moment) for cadence in cadences))
        if not self.timetable.periodic:
            return None
        restriction = TimeRestriction(convert_to_utc(dttm) + _INSTANT, None, True)
        info = self.timetable.next_dagrun_info(
            last_automated_data_interval=None, restriction=restriction
        )
        return convert_to_utc(info.data_interval[0]) if isinstance(info, DagRunInfo) else None

    def previous_schedule(self, dttm: datetime) -> DateTime | None:
        moment = plain_utc(convert_to_utc(dttm))
        ticks = (cadence.before(moment) for cadence in self._cadences())
        return convert_to_utc(max(ticks, default=None))

    def _cadences(self) -> tuple[Cadence, ...]:
        schedule = self.timetable.core_schedule()
        if isinstance(schedule, Intervals):
            return (schedule.cadence,)
        return schedule.cadences if isinstance(schedule, Ticks) else ()
