"""Runs the trigger of one deferral until it fires."""

import asyncio
from collections.abc import Callable
from contextlib import aclosing
from typing import Any

from msgspec.structs import replace

from airflow_lite.core.launch import Deferral
from airflow_lite.core.records import InstanceRecord
from airflow_lite.operators.triggers.base import BaseTaskEndEvent
from airflow_lite.sdk.logging_mixin import task_log
from airflow_lite.sdk.masking import masker
from airflow_lite.sdk.module_loading import import_string
from airflow_lite.sdk.operator import RESUME_ENDED
from airflow_lite.sdk.task_instance import TaskInstance
from airflow_lite.sdk.xcom_codec import decode, encode


class Firing:
    def __init__(self, deferral: Deferral, instance: InstanceRecord) -> None:
        self._deferral, self._instance = deferral, instance
        self._trigger: Any = None
        self._is_given_up = self._is_overruled = False

    def give_up(self, *, is_overruled: bool) -> None:
        """Say that the cancellation to come is ours, and whether a clear or a mark caused it."""
        self._is_given_up, self._is_overruled = True, is_overruled

    async def run(self, on_end: Callable[[Deferral], None]) -> None:
        """Report the deferral with its event or its error, and then let the trigger clean up."""
        try:
            on_end(self._with_event(await self._first_event()))
        except BaseException as error:
            if not self._is_given_up:
                task_log.exception("The trigger %s failed.", self._deferral.trigger_class)
                reason = masker().text(f"The trigger failed: {type(error).__name__}: {error}")
                on_end(replace(self._deferral, error=reason))
        await self._clean_up()

    async def _first_event(self) -> Any:
        # An import can take seconds, which the other triggers must not wait for.
        kind = await asyncio.to_thread(import_string, self._deferral.trigger_class)
        self._trigger = kind(**decode(self._deferral.trigger_kwargs))
        self._trigger.task_instance = TaskInstance.of(self._instance)
        vars(self._trigger).setdefault("task_id", self._instance.task_id)
        self._trigger.trigger_id = self._instance.id
        events = self._trigger.run()
        if not hasattr(events, "aclose"):
            raise TypeError("run() must be an async generator, which yields a TriggerEvent.")
        async with aclosing(events):
            async for event in events:
                return event
        raise RuntimeError("run() ended without yielding a TriggerEvent.")

    def _with_event(self, event: Any) -> Deferral:
        if isinstance(event, BaseTaskEndEvent):
            ending = encode({"state": event.payload, "xcoms": event.xcoms or {}})
            return replace(self._deferral, method=RESUME_ENDED, method_kwargs="{}", event=ending)
        return replace(self._deferral, event=encode(event.payload))

    async def _clean_up(self) -> None:
        if self._trigger is None:
            return
        for step in ("on_kill", "cleanup") if self._is_overruled else ("cleanup",):
            try:
                await getattr(self._trigger, step)()
            except Exception:
                task_log.exception("The trigger's %s failed.", step)
