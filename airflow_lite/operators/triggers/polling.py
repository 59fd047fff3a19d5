"""The base of triggers that repeat a check which may block."""

from collections.abc import AsyncIterator, Callable
from typing import Any

from airflow_lite.operators.triggers.base import FieldTrigger, TriggerEvent


class PollingTrigger(FieldTrigger):
    async def poll(self, check: Callable[[], Any], interval: float) -> AsyncIterator[TriggerEvent]:
        """Fire with the first true result of `check`."""
        import asyncio  # Tasks build triggers, and only the triggerer runs them.

        while not (payload := await asyncio.to_thread(check)):
            await asyncio.sleep(interval)
        yield TriggerEvent(payload)
