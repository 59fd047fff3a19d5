"""Airflow's named constants."""

from collections.abc import Iterable
from enum import IntEnum, StrEnum
from typing import Any

from airflow_lite.core import states
from airflow_lite.core.states import RunState, TaskState


class ArgNotSet:
    """The type of `NOTSET`, the default of an argument for which None is a value."""

    def __repr__(self) -> str:
        return "NOTSET"

    def __reduce__(self) -> str:
        return "NOTSET"


NOTSET: Any = ArgNotSet()


def is_arg_set(value: object) -> bool:
    return not isinstance(value, ArgNotSet)


class _Choice(StrEnum):
    @classmethod
    def is_valid(cls, value: str) -> bool:
        return isinstance(value, str) and value in map(str.lower, cls.__members__)

    @classmethod
    def _missing_(cls, value: object) -> Any:
        """Finds a member by its older spelling."""
        return next((one for name, one in cls.__members__.items() if name.lower() == value), None)


class TriggerRule(_Choice):
    ALL_SUCCESS = "all_success"
    ALL_FAILED = "all_failed"
    ALL_DONE = "all_done"
    ALL_DONE_MIN_ONE_SUCCESS = "all_done_min_one_success"
    ALL_DONE_SETUP_SUCCESS = "all_done_setup_success"
    ALL_SKIPPED = "all_skipped"
    ONE_SUCCESS = "one_success"
    ONE_FAILED = "one_failed"
    ONE_DONE = "one_done"
    NONE_FAILED = "none_failed"
    NONE_SKIPPED = "none_skipped"
    NONE_FAILED_MIN_ONE_SUCCESS = "none_failed_min_one_success"
    ALWAYS = "always"
    NONE_FAILED_OR_SKIPPED = NONE_FAILED_MIN_ONE_SUCCESS
    DUMMY = ALWAYS

    @classmethod
    def all_triggers(cls) -> set[str]:
        return set(cls)


class WeightRule(_Choice):
    DOWNSTREAM = "downstream"
    UPSTREAM = "upstream"
    ABSOLUTE = "absolute"

    @classmethod
    def all_weight_rules(cls) -> set[str]:
        return set(cls)


class WeekDay(IntEnum):
    MONDAY = 1
    TUESDAY = 2
    WEDNESDAY = 3
    THURSDAY = 4
    FRIDAY = 5
    SATURDAY = 6
    SUNDAY = 7

    @classmethod
    def get_weekday_number(cls, week_day_str: str) -> "WeekDay":
        if week_day_str.upper() not in cls.__members__:
            raise AttributeError(f"{week_day_str!r} is not a day of the week, such as Monday.")
        return cls[week_day_str.upper()]

    @classmethod
    def convert(cls, day: "str | WeekDay") -> "WeekDay":
        return day if isinstance(day, WeekDay) else cls.get_weekday_number(day)

    @classmethod
    def validate_week_day(cls, week_day: "str | WeekDay | Iterable[str | WeekDay]") -> set[int]:
        days = [week_day] if isinstance(week_day, str | WeekDay) else week_day
        return {cls.convert(day) for day in days}


class _States(frozenset[TaskState | None]):
    def __call__(self) -> list[TaskState | None]:
        """In Airflow 1.10, `State.finished` was a method."""
        return list(self)


class State:
    """The states of tasks and runs in one namespace, as Airflow 1.10 had them."""

    NONE = None
    SCHEDULED = TaskState.SCHEDULED
    QUEUED = TaskState.QUEUED
    RUNNING = TaskState.RUNNING
    SUCCESS = TaskState.SUCCESS
    RESTARTING = TaskState.RESTARTING
    FAILED = TaskState.FAILED
    UP_FOR_RETRY = TaskState.UP_FOR_RETRY
    UP_FOR_RESCHEDULE = TaskState.UP_FOR_RESCHEDULE
    UPSTREAM_FAILED = TaskState.UPSTREAM_FAILED
    SKIPPED = TaskState.SKIPPED
    DEFERRED = TaskState.DEFERRED
    REMOVED = TaskState.REMOVED
    SHUTDOWN = "shutdown"
    """Old files compare with it. No task here ever has it."""

    task_states = (None, *TaskState)
    dag_states = tuple(RunState)
    finished = _States(states.FINISHED)
    unfinished = _States(frozenset(task_states) - finished)
    failed_states = states.FAILED
    success_states = states.SUCCEEDED
    finished_dr_states = frozenset(RunState) - states.ACTIVE_RUN
    unfinished_dr_states = states.ACTIVE_RUN

    state_color: dict[Any, str] = {
        NONE: "lightblue",
        SCHEDULED: "tan",
        QUEUED: "gray",
        RUNNING: "lime",
        SUCCESS: "green",
        RESTARTING: "violet",
        FAILED: "red",
        UP_FOR_RETRY: "gold",
        UP_FOR_RESCHEDULE: "turquoise",
        UPSTREAM_FAILED: "orange",
        SKIPPED: "hotpink",
        DEFERRED: "mediumpurple",
        REMOVED: "lightgrey",
    }
    """Callbacks colour their messages with these."""

    @classmethod
    def color(cls, state: str | None) -> str:
        return cls.state_color.get(state, "white")
