"""Event loops in threads, one for each class of trigger, so one that blocks holds up no other."""

import asyncio
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from airflow_lite.core.launch import Deferral
from airflow_lite.core.records import InstanceRecord
from airflow_lite.operators.triggers.firing import Firing
from airflow_lite.store.deferrals import Wait
from airflow_lite.triggerer.witness import LANES, Witness


@dataclass
class Watch:
    """One trigger at work."""

    wait: Wait
    instance: InstanceRecord
    deferral: Deferral
    log_path: str | None
    firing: Firing
    running: "Future[None] | None" = None
    is_over: bool = False
    """Its clean-up has run too."""


current_watch: ContextVar[Watch] = ContextVar("current_watch")


class Lane(asyncio.SelectorEventLoop):
    """A loop that knows whose step it is running, and since when."""

    step: tuple[Watch, float] | None = None

    def __init__(self, number: int, witness: Witness) -> None:
        self._number, self._marks = number, witness.running
        super().__init__()
        threading.Thread(target=self._run_for_good, name=f"lane-{number}", daemon=True).start()

    def _run_for_good(self) -> None:
        while True:
            with suppress(SystemExit, KeyboardInterrupt):  # Raised in a task of a trigger's own.
                self.run_forever()

    def call_soon(self, callback: Any, *args: Any, context: Any = None) -> asyncio.Handle:  # type: ignore[override]
        # Every step of every task comes through here, with the context of that task.
        return super().call_soon(self._timed, callback, args, context=context)

    def _timed(self, callback: Callable[..., Any], args: tuple[Any, ...]) -> None:
        if watch := current_watch.get(None):
            self.step, self._marks[self._number] = (watch, time.monotonic()), watch.wait.id
        try:
            callback(*args)
        finally:
            self.step, self._marks[self._number] = None, 0


class Lanes:
    def __init__(self, witness: Witness, on_end: Callable[[Watch, Deferral], None]) -> None:
        self._witness, self._on_end = witness, on_end
        self._numbers: dict[str, int] = {}
        self._lanes: dict[int, Lane] = {}

    def start(self, watch: Watch) -> None:
        number = self._numbers.setdefault(watch.deferral.trigger_class, len(self._numbers) % LANES)
        if number not in self._lanes:
            self._lanes[number] = Lane(number, self._witness)
        token = current_watch.set(watch)  # The new task takes a copy of our context.
        watch.running = asyncio.run_coroutine_threadsafe(self._run(watch), self._lanes[number])
        current_watch.reset(token)

    async def _run(self, watch: Watch) -> None:
        try:
            await watch.firing.run(lambda ended: self._on_end(watch, ended))
        finally:
            watch.is_over = True

    def blockers(self, seconds: float) -> list[Watch]:
        """Return the triggers that have kept their loop to themselves for that long."""
        steps = [step for lane in self._lanes.values() if (step := lane.step)]
        return [watch for watch, since in steps if time.monotonic() - since > seconds]
