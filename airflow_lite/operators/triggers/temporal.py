"""Triggers that fire at a moment."""

from collections.abc import AsyncIterator
from datetime import datetime, timedelta

import pendulum

from airflow_lite.core.clock import plain_utc, utcnow
from airflow_lite.operators.triggers.base import FieldTrigger, TaskSuccessEvent, TriggerEvent

_LONGEST_SLEEP = 600
"""The loop's clock stands still while the machine is suspended, and the wall clock can be set."""


class DateTimeTrigger(FieldTrigger):
    fields = ("moment", "end_from_trigger")

    def __init__(self, moment: datetime, *, end_from_trigger: bool = False) -> None:
        super().__init__()
        if not isinstance(moment, datetime):
            raise TypeError(f"moment must be a datetime, not {moment!r}.")
        if moment.tzinfo is None:
            raise ValueError(f"moment needs a time zone, and {moment} has none.")
        self.moment = pendulum.instance(plain_utc(moment))
        self.end_from_trigger = end_from_trigger

    async def run(self) -> AsyncIterator[TriggerEvent]:
        import asyncio  # Tasks build triggers, and only the triggerer runs them.

        while (left := self.moment.timestamp() - utcnow().timestamp()) > 0:
            await asyncio.sleep(min(left, _LONGEST_SLEEP))
        yield TaskSuccessEvent() if self.end_from_trigger else TriggerEvent(self.moment)


class TimeDeltaTrigger(DateTimeTrigger):
    """It is stored as its moment, so a restart of the triggerer does not start the wait anew."""

    def __init__(self, delta: timedelta, *, end_from_trigger: bool = False) -> None:
        super().__init__(utcnow() + delta, end_from_trigger=end_from_trigger)
