"""The loop that every sensor shares."""

import random
import time
from datetime import timedelta
from typing import Any, NoReturn, TypeVar

from airflow_lite.config.settings import current_settings
from airflow_lite.core.clock import utcnow
from airflow_lite.operators.skipping import SkipMixin
from airflow_lite.sdk.exceptions import (
    AirflowException,
    AirflowFailException,
    AirflowRescheduleException,
    AirflowSensorTimeout,
    AirflowSkipException,
    AirflowTaskTimeout,
    TaskDeferralTimeout,
)
from airflow_lite.sdk.operator import BaseOperator

Duration = timedelta | float

_MOST_DOUBLINGS = 24


class PokeReturnValue:
    """What `poke` returns to give the sensor a result."""

    def __init__(self, is_done: bool, xcom_value: Any = None) -> None:
        self.is_done = is_done
        self.xcom_value = xcom_value

    def __bool__(self) -> bool:
        return bool(self.is_done)


def _seconds(name: str, duration: Duration) -> float:
    seconds = duration.total_seconds() if isinstance(duration, timedelta) else duration
    if not isinstance(seconds, int | float) or seconds < 0:
        raise AirflowException(f"{name} must be a timedelta or seconds, 0 or more: {duration!r}")
    return seconds


def is_deferrable(given: bool | None) -> bool:
    return current_settings().default_deferrable if given is None else given


class BaseSensorOperator(BaseOperator, SkipMixin):
    """Calls `poke` until it returns something true.

    In `reschedule` mode the process ends between pokes, so the sensor holds no slot.
    """

    ui_color = "#e6f1f2"
    valid_modes = ["poke", "reschedule"]

    def __init__(
        self,
        *,
        poke_interval: Duration = 60,
        timeout: Duration | None = None,
        soft_fail: bool = False,
        mode: str = "poke",
        exponential_backoff: bool = False,
        max_wait: Duration | None = None,
        silent_fail: bool = False,
        never_fail: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        if mode not in self.valid_modes:
            raise AirflowException(
                f"The mode of sensor {self.task_id!r} must be poke or reschedule, not {mode!r}."
            )
        if soft_fail and never_fail:
            raise ValueError(f"Give sensor {self.task_id!r} soft_fail or never_fail, not both.")
        self.poke_interval = _seconds("poke_interval", poke_interval)
        self.timeout = _seconds(
            "timeout", current_settings().sensor_timeout if timeout is None else timeout
        )
        self.soft_fail = soft_fail
        self.mode = mode
        self.exponential_backoff = exponential_backoff
        self.max_wait = timedelta(seconds=_seconds("max_wait", max_wait)) if max_wait else None
        self.silent_fail = silent_fail
        self.never_fail = never_fail

    @property
    def reschedule(self) -> bool:
        return self.mode == "reschedule"

    def poke(self, context: Any) -> Any:
        raise AirflowException(f"{type(self).__name__} must define poke(self, context).")

    def execute(self, context: Any) -> Any:
        waited_before, pokes = self._earlier_pokes(context)
        start = time.monotonic() - waited_before
        while not (result := self._guarded_poke(context)):
            pokes += 1
            if (waited := time.monotonic() - start) > self.timeout:
                self._give_up(
                    AirflowSensorTimeout(
                        f"Sensor has timed out: it waited {waited:.1f} seconds, "
                        f"and its timeout is {self.timeout:g}."
                    )
                )
            pause = self._pause_after(pokes)
            if self.reschedule:
                raise AirflowRescheduleException(utcnow() + timedelta(seconds=pause))
            time.sleep(pause)
        return result.xcom_value if isinstance(result, PokeReturnValue) else None

    def _earlier_pokes(self, context: Any) -> tuple[float, int]:
        """Return the seconds waited and the pokes made in earlier processes."""
        launch = getattr(context.get("ti"), "launch", None) if self.reschedule and context else None
        if launch is None or launch.first_start_date is None:
            return 0, 0
        return (utcnow() - launch.first_start_date).total_seconds(), launch.resumptions

    def _guarded_poke(self, context: Any) -> Any:
        try:
            return self.poke(context)
        except (AirflowSensorTimeout, AirflowTaskTimeout, AirflowFailException) as error:
            self._skip_if_soft(error)
            raise
        except (AirflowSkipException, AirflowRescheduleException):
            raise
        except Exception as error:
            if self.silent_fail:
                self.log.exception("The poke failed, and silent_fail counts that as not yet.")
                return False
            if self.never_fail:
                self._skip_if_soft(error)
            raise

    def _skip_if_soft(self, error: BaseException) -> None:
        if self.soft_fail or self.never_fail:
            option = "soft_fail" if self.soft_fail else "never_fail"
            raise AirflowSkipException(f"Skipped because of {option}. {error}") from error

    def _give_up(self, error: BaseException) -> NoReturn:
        self._skip_if_soft(error)
        raise error

    def _pause_after(self, pokes: int) -> float:
        if not self.exponential_backoff:
            return self.poke_interval
        # The jitter keeps sensors that started together from poking together.
        least = max(self.poke_interval * 2.0 ** min(pokes - 2, _MOST_DOUBLINGS), 1)
        pause = random.uniform(least, 2 * least)
        return min(pause, self.max_wait.total_seconds()) if self.max_wait else pause

    def resume_execution(
        self, next_method: str, next_kwargs: dict[str, Any] | None, context: Any
    ) -> Any:
        try:
            return super().resume_execution(next_method, next_kwargs, context)
        except TaskDeferralTimeout as error:
            self._give_up(AirflowSensorTimeout(*error.args))
        except (AirflowSkipException, AirflowRescheduleException):
            raise
        except AirflowException as error:
            self._skip_if_soft(error)
            raise


Sensor = TypeVar("Sensor", bound=type[BaseSensorOperator])


def poke_mode_only(cls: Sensor) -> Sensor:
    """Mark a sensor that keeps state between pokes, which a reschedule would lose."""
    if not issubclass(cls, BaseSensorOperator):
        raise TypeError(f"poke_mode_only is for sensors, and {cls.__name__} is none.")

    def set_mode(self: BaseSensorOperator, mode: str) -> None:
        if mode != "poke":
            raise ValueError(f"{cls.__name__} works only with mode='poke', not {mode!r}.")

    cls.mode = property(lambda self: "poke", set_mode)  # type: ignore[assignment]
    return cls
