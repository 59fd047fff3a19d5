"""The moments that operators compare."""

from collections.abc import Iterable
from datetime import datetime, tzinfo
from typing import Any

from airflow_lite.core.clock import utcnow
from airflow_lite.sdk import timezone
from airflow_lite.sdk.enums import WeekDay

WeekDays = str | WeekDay | Iterable[str | WeekDay]


def logical_moment(context: Any) -> datetime:
    """A run that was triggered with Airflow 3's defaults may have no logical date."""
    moment: datetime = (
        context.get("logical_date") or context.get("execution_date") or context["dag_run"].run_after
    )
    return moment


def now_or_logical(context: Any, use_logical_date: bool) -> datetime:
    return logical_moment(context) if use_logical_date else utcnow()


def zone_of(task: Any) -> tzinfo:
    zone: tzinfo = task.dag.timezone if task.has_dag() else timezone.utc
    return zone
