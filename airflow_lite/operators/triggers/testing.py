"""Triggers that end at once, for trying out deferrable operators."""

from collections.abc import AsyncIterator

from airflow_lite.operators.triggers.base import FieldTrigger, TriggerEvent


class SuccessTrigger(FieldTrigger):
    fields = ()

    async def run(self) -> AsyncIterator[TriggerEvent]:
        yield TriggerEvent(True)


class FailureTrigger(FieldTrigger):
    fields = ()

    async def run(self) -> AsyncIterator[TriggerEvent]:
        raise ValueError("FailureTrigger fails on purpose.")
        yield  # Makes this a generator.
