"""What a timetable is asked, and what it answers. Users may write their own."""

from __future__ import annotations

from typing import Any, NamedTuple

from pendulum import DateTime

from airflow_lite.core import schedules
from airflow_lite.core.clock import plain_utc
from airflow_lite.sdk.datasets import BaseDataset
from airflow_lite.sdk.timezone import convert_to_utc


class DataInterval(NamedTuple):
    start: DateTime
    end: DateTime

    @classmethod
    def exact(cls, at: DateTime) -> DataInterval:
        return cls(at, at)


class TimeRestriction(NamedTuple):
    earliest: DateTime | None
    latest: DateTime | None
    catchup: bool


class DagRunInfo(NamedTuple):
    run_after: DateTime
    data_interval: DataInterval

    @classmethod
    def exact(cls, at: DateTime) -> DagRunInfo:
        return cls(at, DataInterval.exact(at))

    @classmethod
    def interval(cls, start: DateTime, end: DateTime) -> DagRunInfo:
        return cls(end, DataInterval(start, end))

    @property
    def logical_date(self) -> DateTime:
        return self.data_interval.start


def data_interval(interval: Any) -> DataInterval:
    return DataInterval(convert_to_utc(interval.start), convert_to_utc(interval.end))


def core_interval(interval: Any) -> schedules.Interval:
    return schedules.Interval(plain_utc(interval.start), plain_utc(interval.end))


class Timetable:
    description: str = ""
    periodic = True
    can_be_scheduled = True
    active_runs_limit: int | None = None
    dataset_condition: BaseDataset | None = None

    @property
    def summary(self) -> str:
        return type(self).__name__

    def serialize(self) -> dict[str, Any]:
        return {}

    @classmethod
    def deserialize(cls, data: dict[str, Any]) -> Timetable:
        return cls()

    def validate(self) -> None:
        """Raise `AirflowTimetableInvalid` if the arguments make no sense."""

    def infer_manual_data_interval(self, *, run_after: DateTime) -> DataInterval:
        raise NotImplementedError(f"{self.summary} must define infer_manual_data_interval.")

    def next_dagrun_info(
        self, *, last_automated_data_interval: DataInterval | None, restriction: TimeRestriction
    ) -> DagRunInfo | None:
        raise NotImplementedError(f"{self.summary} must define next_dagrun_info.")

    @property
    def is_custom(self) -> bool:
        return type(self).__module__ != "airflow_lite.sdk.built_in_timetables"

    def core_schedule(self) -> schedules.Schedule | None:
        """Return the rules as data, or None if only running this object's code can tell."""
        return None
