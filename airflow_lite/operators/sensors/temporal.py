"""Sensors that wait for a moment or a day."""

import time as clock
from collections.abc import Sequence
from datetime import datetime, time, timedelta
from typing import Any

from airflow_lite.config.settings import current_settings
from airflow_lite.core.clock import plain_utc, utcnow
from airflow_lite.operators.moments import WeekDays, logical_moment, now_or_logical, zone_of
from airflow_lite.operators.sensors.base import BaseSensorOperator, is_deferrable
from airflow_lite.operators.triggers.temporal import DateTimeTrigger
from airflow_lite.sdk.enums import WeekDay
from airflow_lite.sdk.timezone import as_moment


class _MomentSensor(BaseSensorOperator):
    """`start_from_trigger` defers as `deferrable` does; `trigger_kwargs` can give its moment."""

    always_defers = False

    def __init__(
        self,
        *,
        deferrable: bool | None = None,
        start_from_trigger: bool = False,
        end_from_trigger: bool = False,
        trigger_kwargs: dict[str, Any] | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.deferrable = self.always_defers or start_from_trigger or is_deferrable(deferrable)
        self.end_from_trigger = end_from_trigger
        self.trigger_kwargs = trigger_kwargs if start_from_trigger else None

    def _target(self, context: Any) -> datetime:
        raise NotImplementedError

    def poke(self, context: Any) -> bool:
        target = self._target(context)
        self.log.info("Waiting until %s", target)
        return utcnow() >= target

    def execute(self, context: Any) -> Any:
        if not self.deferrable:
            return super().execute(context)
        arguments = {"moment": self._target(context), "end_from_trigger": self.end_from_trigger}
        trigger = DateTimeTrigger(**arguments | (self.trigger_kwargs or {}))  # type: ignore[arg-type]
        if trigger.moment > utcnow():
            # The default timeout does not cut short a wait for a moment that is weeks away.
            timeout = None if self.timeout == current_settings().sensor_timeout else self.timeout
            self.defer(trigger=trigger, method_name="execute_complete", timeout=timeout)
        return None

    def execute_complete(self, context: Any, event: Any = None) -> None:
        """The moment has come."""


class DateTimeSensor(_MomentSensor):
    template_fields: Sequence[str] = ("target_time",)

    def __init__(self, *, target_time: str | datetime, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.target_time = (
            target_time.isoformat() if isinstance(target_time, datetime) else target_time
        )

    def _target(self, context: Any) -> datetime:
        return as_moment(self.target_time, "target_time")


class DateTimeSensorAsync(DateTimeSensor):
    always_defers = True


class TimeSensor(_MomentSensor):
    """Waits for a time of today, in the DAG's zone unless the time has its own."""

    def __init__(self, target_time: time, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.target_time = target_time

    def _target(self, context: Any) -> datetime:
        zone = self.target_time.tzinfo or zone_of(self)
        return plain_utc(datetime.combine(utcnow().astimezone(zone).date(), self.target_time, zone))


class TimeSensorAsync(TimeSensor):
    always_defers = True


class TimeDeltaSensor(_MomentSensor):
    """Waits until `delta` after the end of the run's interval."""

    template_fields: Sequence[str] = ("delta",)

    def __init__(self, delta: timedelta, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.delta = delta

    def _target(self, context: Any) -> datetime:
        return (context.get("data_interval_end") or logical_moment(context)) + self.delta


class TimeDeltaSensorAsync(TimeDeltaSensor):
    always_defers = True


class WaitSensor(_MomentSensor):
    """Waits for a time, counted from its own start. A number is minutes."""

    template_fields: Sequence[str] = ("time_to_wait",)

    def __init__(self, time_to_wait: timedelta | float | str, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.time_to_wait = time_to_wait

    def _target(self, context: Any) -> datetime:
        wait = self.time_to_wait
        return utcnow() + (wait if isinstance(wait, timedelta) else timedelta(minutes=float(wait)))

    def execute(self, context: Any) -> None:
        if self.deferrable:
            super().execute(context)
        else:
            clock.sleep(max((self._target(context) - utcnow()).total_seconds(), 0))


class DayOfWeekSensor(BaseSensorOperator):
    def __init__(
        self,
        week_day: WeekDays,
        use_task_logical_date: bool = False,
        use_task_execution_day: bool = False,
        **kwargs: Any,
    ) -> None:
        """`use_task_execution_day` is the older spelling."""
        super().__init__(**kwargs)
        self.week_day = week_day
        self.use_task_logical_date = use_task_logical_date or use_task_execution_day
        self._days = WeekDay.validate_week_day(week_day)

    def poke(self, context: Any) -> bool:
        day = WeekDay(now_or_logical(context, self.use_task_logical_date).isoweekday())
        self.log.info("It is %s in UTC. Waiting for %s", day.name, self.week_day)
        return day in self._days
