"""Branches that depend on the clock or the calendar."""

from datetime import datetime, time, timedelta
from typing import Any

from airflow_lite.core.clock import utcnow
from airflow_lite.operators.branch import BaseBranchOperator
from airflow_lite.operators.moments import WeekDays, now_or_logical, zone_of
from airflow_lite.operators.skipping import Branches
from airflow_lite.sdk.enums import WeekDay
from airflow_lite.sdk.exceptions import AirflowException

Bound = datetime | time | None


class LatestOnlyOperator(BaseBranchOperator):
    """Skips its direct downstream tasks unless the run is the latest that is due, or manual."""

    ui_color = "#e9ffdb"

    def choose_branch(self, context: Any) -> Branches:
        if self._is_latest(context["dag"], context["dag_run"]):
            return sorted(self.downstream_task_ids)
        self.log.info("This is not the latest run.")
        return []

    @staticmethod
    def _is_latest(dag: Any, run: Any) -> bool:
        if run.external_trigger or run.data_interval_end is None:
            return True
        following = dag.next_dagrun_info(dag.get_run_data_interval(run), restricted=False)
        return following is None or run.data_interval_end < utcnow() <= following.data_interval.end


class _EitherBranch(BaseBranchOperator):
    def __init__(
        self,
        *,
        follow_task_ids_if_true: Branches,
        follow_task_ids_if_false: Branches,
        use_task_logical_date: bool = False,
        use_task_execution_date: bool = False,
        use_task_execution_day: bool = False,
        **kwargs: Any,
    ) -> None:
        """The `use_task_execution_` arguments are older spellings."""
        super().__init__(**kwargs)
        self.follow_task_ids_if_true = follow_task_ids_if_true
        self.follow_task_ids_if_false = follow_task_ids_if_false
        self.use_task_logical_date = (
            use_task_logical_date or use_task_execution_date or use_task_execution_day
        )

    def _holds_at(self, moment: datetime) -> bool:
        raise NotImplementedError

    def choose_branch(self, context: Any) -> Branches:
        moment = now_or_logical(context, self.use_task_logical_date).astimezone(zone_of(self))
        if self._holds_at(moment):
            return self.follow_task_ids_if_true
        return self.follow_task_ids_if_false


class BranchDayOfWeekOperator(_EitherBranch):
    def __init__(self, *, week_day: WeekDays, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.week_day = week_day
        self._days = WeekDay.validate_week_day(week_day)

    def _holds_at(self, moment: datetime) -> bool:
        return moment.isoweekday() in self._days


class BranchDateTimeOperator(_EitherBranch):
    """Both bounds are included. Those without a zone are in the DAG's."""

    def __init__(self, *, target_lower: Bound, target_upper: Bound, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        if target_lower is None and target_upper is None:
            raise AirflowException(f"Give task {self.task_id!r} target_lower or target_upper.")
        self.target_lower = target_lower
        self.target_upper = target_upper

    def _holds_at(self, moment: datetime) -> bool:
        lower, upper = _on_day(moment, self.target_lower), _on_day(moment, self.target_upper)
        if lower and upper and upper < lower and isinstance(self.target_upper, time):
            # The span runs over midnight, so the moment may be in yesterday's or in today's.
            if isinstance(self.target_lower, time) and moment <= upper:
                return True
            upper += timedelta(days=1)
        return (lower or moment) <= moment <= (upper or moment)


def _on_day(day: datetime, bound: Bound) -> datetime | None:
    if bound is None:
        return None
    moment = datetime.combine(day.date(), bound) if isinstance(bound, time) else bound
    return moment if moment.tzinfo else moment.replace(tzinfo=day.tzinfo)
