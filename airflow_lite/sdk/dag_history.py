"""What a DAG can tell about its schedule and its runs."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import islice
from typing import Any

from pendulum import DateTime

from airflow_lite.core.clock import plain_utc, utcnow
from airflow_lite.core.requests import FindRuns, GetDag
from airflow_lite.core.states import RunState
from airflow_lite.sdk.backend import ask
from airflow_lite.sdk.dag_run import DagRun
from airflow_lite.sdk.node import TaskNode
from airflow_lite.sdk.timetables import DagRunInfo, DataInterval, TimeRestriction
from airflow_lite.sdk.timezone import convert_to_utc

_INSTANT = timedelta(microseconds=1)


class DagHistory:
    dag_id: str
    task_dict: dict[str, TaskNode]
    start_date: datetime | None
    end_date: datetime | None
    catchup: bool
    timetable: Any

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
        self, earliest: datetime | None, latest: datetime
    ) -> Iterator[DagRunInfo]:
        first = convert_to_utc(earliest) or self.time_restriction().earliest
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
        ticks: list[datetime]
        if ticks := [
            cadence.after(plain_utc(convert_to_utc(dttm))) for cadence in self._cadences()
        ]:
            return convert_to_utc(min(ticks))
        if not self.timetable.periodic:
            return None
        restriction = TimeRestriction(convert_to_utc(dttm) + _INSTANT, None, True)
        info = self.timetable.next_dagrun_info(
            last_automated_data_interval=None, restriction=restriction
        )
        return convert_to_utc(info.data_interval[0]) if isinstance(info, DagRunInfo) else None

    def previous_schedule(self, dttm: datetime) -> DateTime | None:
        ticks: list[datetime] = [
            cadence.before(plain_utc(convert_to_utc(dttm))) for cadence in self._cadences()
        ]
        return convert_to_utc(max(ticks)) if ticks else None

    def _cadences(self) -> tuple[Any, ...]:
        schedule = self.timetable.core_schedule()
        return (
            (schedule.cadence,)
            if hasattr(schedule, "cadence")
            else getattr(schedule, "cadences", ())
        )

    def get_dagrun(
        self, execution_date: Any = None, run_id: str | None = None, session: Any = None
    ) -> DagRun | None:
        if not (execution_date or run_id):
            raise TypeError("get_dagrun needs an execution_date or a run_id.")
        return next(iter(DagRun.find(self.dag_id, run_id, execution_date)), None)

    def get_dagruns_between(
        self, start_date: datetime, end_date: datetime, session: Any = None
    ) -> list[DagRun]:
        return DagRun.find(
            self.dag_id, execution_start_date=start_date, execution_end_date=end_date
        )

    def get_last_dagrun(
        self, session: Any = None, include_externally_triggered: bool = False
    ) -> DagRun | None:
        runs = ask(FindRuns(self.dag_id, limit=1 if include_externally_triggered else None))
        wanted = (run for run in runs if include_externally_triggered or not run.external_trigger)
        return next(map(DagRun, wanted), None)

    def get_latest_execution_date(self, session: Any = None) -> DateTime | None:
        run = self.get_last_dagrun(include_externally_triggered=True)
        return run.logical_date if run else None

    latest_execution_date = property(get_latest_execution_date)

    def has_dag_runs(self, session: Any = None, include_externally_triggered: bool = True) -> bool:
        return self.get_last_dagrun(session, include_externally_triggered) is not None

    def get_active_runs(self) -> list[Any]:
        return [run.logical_date for run in DagRun.find(self.dag_id, state=RunState.RUNNING)]

    def get_num_active_runs(
        self, external_trigger: bool | None = None, only_running: bool = True, session: Any = None
    ) -> int:
        states = [RunState.RUNNING] if only_running else [RunState.RUNNING, RunState.QUEUED]
        return len(DagRun.find(self.dag_id, state=states, external_trigger=external_trigger))

    def get_task_instances(
        self, start_date: Any = None, end_date: Any = None, state: Any = None, session: Any = None
    ) -> list[Any]:
        """Without `start_date`, look at the last 30 days."""
        runs = self.get_dagruns_between(start_date or utcnow() - timedelta(days=30), end_date)
        return [instance for run in runs for instance in run.get_task_instances(state)]

    def get_is_paused(self, session: Any = None) -> bool | None:
        record = ask(GetDag(self.dag_id))
        return record.is_paused if record else None

    is_paused = property(get_is_paused)

    def get_is_active(self, session: Any = None) -> bool | None:
        record = ask(GetDag(self.dag_id))
        return record.is_active if record else None
