"""Keeps asset watchers running, and turns each of their events into an update of the asset."""

import asyncio
import logging
import threading
from contextlib import aclosing, suppress
from typing import Any

from airflow_lite.core.launch import DatasetUpdate
from airflow_lite.core.spec import WatcherSpec
from airflow_lite.sdk.module_loading import import_string
from airflow_lite.sdk.xcom_codec import decode, serialize
from airflow_lite.store import datasets
from airflow_lite.store.database import Store, Unavailable

_RESTART_SECONDS = 1
_LONGEST_RESTART_SECONDS = 60

log = logging.getLogger(__name__)


class Watching:
    """One watcher, with a thread and a loop of its own, so that it can hold up nothing else."""

    def __init__(self, store: Store, watcher: WatcherSpec) -> None:
        self._store, self._watcher = store, watcher
        self._loop = asyncio.new_event_loop()
        self._task = self._loop.create_task(self._watch_for_good())
        self._thread = threading.Thread(target=self._serve, name=watcher.name, daemon=True)
        self._thread.start()

    @property
    def is_over(self) -> bool:
        return not self._thread.is_alive()

    def stop(self) -> None:
        with suppress(RuntimeError):  # Its loop has closed already.
            self._loop.call_soon_threadsafe(self._task.cancel)

    def _serve(self) -> None:
        with suppress(asyncio.CancelledError):
            self._loop.run_until_complete(self._task)
        self._loop.close()

    async def _watch_for_good(self) -> None:
        pause = _RESTART_SECONDS
        while True:
            try:
                await self._watch()
                pause = _RESTART_SECONDS
            except (Exception, SystemExit):
                log.exception("The watcher %r of %s failed.", self._watcher.name, self._watcher.uri)
                pause = min(2 * pause, _LONGEST_RESTART_SECONDS)
            await asyncio.sleep(pause)

    async def _watch(self) -> None:
        kind = import_string(self._watcher.trigger_class)
        trigger = kind(**decode(self._watcher.trigger_kwargs))
        try:
            async with aclosing(trigger.run()) as events:
                async for event in events:
                    # Stored before the trigger goes on, which may then acknowledge its message.
                    await self._publish(event.payload)
        finally:
            await trigger.cleanup()

    async def _publish(self, payload: Any) -> None:
        extra = {"from_trigger": True, "payload": serialize(payload)}
        update = DatasetUpdate(self._watcher.uri, extra, self._watcher.aliases)
        while True:
            with suppress(*Unavailable):
                with self._store.writing() as db:
                    datasets.publish(db, update, None, self._store.clock())
                self._store.ring()
                return
            await asyncio.sleep(_RESTART_SECONDS)
