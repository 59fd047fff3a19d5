"""Keeps a trigger running for each deferred task instance, and stores what they fire.

The database holds all the state, so a triggerer that is killed is replaced by starting another.
Of several, the oldest works and the others stand by.
"""

import faulthandler
import logging
import os
import select
import signal
import time
from collections import deque
from contextlib import closing, suppress

from msgspec.structs import replace

from airflow_lite.core.errors import UserError
from airflow_lite.core.launch import Deferral
from airflow_lite.core.spec import WatcherSpec
from airflow_lite.operations.answers import answer
from airflow_lite.operators.triggers.firing import Firing
from airflow_lite.sdk.backend import use_backend
from airflow_lite.store import deferrals, jobs, watchers
from airflow_lite.store.database import Store, Unavailable
from airflow_lite.store.deferrals import Wait
from airflow_lite.store.doorbell import Doorbell
from airflow_lite.triggerer.lanes import Lanes, Watch
from airflow_lite.triggerer.watching import Watching
from airflow_lite.triggerer.witness import Witness

_IDLE_SECONDS = 60
_CLEANUP_SECONDS = 3

log = logging.getLogger(__name__)


class Triggerer:
    def __init__(self, store: Store, *, ends_when_idle: bool) -> None:
        self._store, self._ends_when_idle = store, ends_when_idle
        self._job = jobs.Job.begin(store, jobs.TRIGGERER)
        self._witness = Witness(store.settings.run_folder)
        self._lanes = Lanes(self._witness, self._on_end)
        self._watches: dict[Wait, Watch] = {}
        self._watching: dict[WatcherSpec, Watching] = {}
        self._ended: deque[tuple[Wait, Deferral]] = deque()
        self._culprits: set[int] | None = None
        self._last_needed = time.monotonic()
        self._next_sweep = 0.0
        self._is_stopping = False
        self._woken, self._wake = os.pipe()
        os.set_blocking(self._wake, False)
        use_backend(lambda request: answer(request, store))

    def serve(self) -> None:
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, self._stop)
        signal.set_wakeup_fd(self._wake, warn_on_full_buffer=False)
        with closing(self._store.doorbell("triggerer")) as bell:
            while not self._is_stopping:
                try:
                    self._turn()
                except Unavailable as error:
                    log.warning("The database cannot be reached: %s", error.orig)
                self._sleep(bell)
        self._shut_down()

    def _stop(self, *_: object) -> None:
        self._is_stopping = True

    def _turn(self) -> None:
        limit = self._store.settings.blocked_trigger_timeout
        # A trigger can stop this thread too, in C code that keeps the interpreter to itself.
        faulthandler.dump_traceback_later(max(3 * limit, 90), exit=True)
        for watch in self._lanes.blockers(limit):
            self._fail(
                watch,
                f"The trigger blocked its event loop for more than {limit:g} seconds. Make "
                "such calls in asyncio.to_thread, or raise [triggerer] blocked_trigger_timeout.",
            )
            self._stop()  # A thread cannot be ended, so the keeper starts a fresh process.
        self._store_results()
        self._job.beat()
        if (start := time.monotonic()) >= self._next_sweep and not self._is_stopping:
            self._sweep()
            # However often the bell rings, reading thousands of waits takes a tenth of the time.
            self._next_sweep = min(start + 10 * (time.monotonic() - start), time.monotonic() + 1)
        if self._watches or self._watching:
            self._last_needed = time.monotonic()
        elif self._ends_when_idle and time.monotonic() - self._last_needed > _IDLE_SECONDS:
            self._stop()

    def _sleep(self, bell: Doorbell) -> None:
        pause = self._next_sweep - time.monotonic()
        sources = [self._woken, 0] + ([] if pause > 0 else [bell.fileno()])
        ready, _, _ = select.select(sources, [], [], pause if pause > 0 else 1)
        if bell.fileno() in ready:
            bell.silence()
        elif pause > 0 and not ready:
            self._sleep(bell)
        if self._woken in ready:
            os.read(self._woken, 65536)
        if 0 in ready:  # The keeper is gone.
            self._stop()

    def _sweep(self) -> None:
        with self._store.reading() as db:
            is_ours = jobs.working_triggerer(self._store, db) == self._job.id
            wanted = deferrals.waits(db) if is_ours else set()
            new = deferrals.details(db, wanted - self._watches.keys())
            gone = self._watches.keys() - wanted
            overruled = deferrals.overruled(db, gone)
            wanted_watchers = watchers.wanted(db) if is_ours else set()
        self._keep_watching(wanted_watchers)
        for wait in gone:
            self._cancel(self._watches.pop(wait), is_overruled=wait in overruled)
        if new and self._culprits is None:
            self._culprits = self._witness.culprits()
        for waiting in new:
            self._watch(waiting)

    def _keep_watching(self, wanted: set[WatcherSpec]) -> None:
        for watcher in self._watching.keys() - wanted:
            self._watching.pop(watcher).stop()
        for watcher in wanted - self._watching.keys():
            self._watching[watcher] = Watching(self._store, watcher)

    def _watch(self, waiting: deferrals.Waiting) -> None:
        wait, instance, sealed, log_path = waiting
        try:
            deferral = deferrals.unseal(sealed, self._store.cipher)
        except UserError as error:
            self._ended.append((wait, Deferral("", "{}", "", "{}", error=str(error))))
            return
        path = log_path and str(self._store.settings.base_log_folder / log_path)
        watch = Watch(wait, instance, deferral, path, Firing(deferral, instance))
        self._watches[wait] = watch
        if self._culprits and wait.id in self._culprits:
            self._culprits.remove(wait.id)
            self._fail(watch, "The trigger crashed or froze the triggerer, twice.")
        else:
            self._lanes.start(watch)

    def _fail(self, watch: Watch, reason: str) -> None:
        log.error("%s.%s: %s", watch.instance.dag_id, watch.instance.task_id, reason)
        self._on_end(watch, replace(watch.deferral, error=reason))

    def _on_end(self, watch: Watch, ended: Deferral) -> None:
        """Called from any thread."""
        self._ended.append((watch.wait, ended))
        with suppress(BlockingIOError):
            os.write(self._wake, b"!")

    def _store_results(self) -> None:
        if batch := list(self._ended.copy())[:500]:
            with self._store.writing() as db:
                for wait, ended in batch:
                    deferrals.resume(db, wait, ended, self._store.cipher)
            self._store.ring()
            for wait, _ in batch:
                self._ended.popleft()
                self._watches.pop(wait, None)
            if self._ended:
                self._store_results()

    @staticmethod
    def _cancel(watch: Watch, *, is_overruled: bool = False) -> None:
        watch.firing.give_up(is_overruled=is_overruled)
        if watch.running:
            watch.running.cancel()

    def _shut_down(self) -> None:
        watches, watching = list(self._watches.values()), list(self._watching.values())
        self._keep_watching(set())
        for watch in watches:
            self._cancel(watch)
        deadline = time.monotonic() + _CLEANUP_SECONDS
        ending: list[Watch | Watching] = [*watching, *(w for w in watches if w.running)]
        while time.monotonic() < deadline and not all(each.is_over for each in ending):
            time.sleep(0.02)
        with suppress(*Unavailable):
            self._store_results()
            self._job.end()
