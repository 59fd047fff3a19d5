"""The long-lived processes of a deployment, which of them are alive, and which one leads.

On its own machine, a job's file lock tells whether it lives. Other machines have only its
heartbeat: they count it dead once its lease has run out, by which time its watchdog has ended its
tasks. Until then `job.machine` keeps what it leaves behind for that machine's supervisors.
"""

import os
import socket
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from typing import Any, Self

from sqlalchemy import bindparam, insert, select, update

from airflow_lite.core.states import RunState
from airflow_lite.store import locks, runs
from airflow_lite.store.database import Db, Row, Store, Unavailable
from airflow_lite.store.prepared import Prepared
from airflow_lite.store.tables import job, leader

SCHEDULER, SUPERVISOR, BACKFILL = "SchedulerJob", "SupervisorJob", "BackfillJob"
TRIGGERER = "TriggererJob"
HEARTBEAT = timedelta(seconds=2)
LEADER_LEASE = timedelta(seconds=8)
TRIGGERER_LEASE = timedelta(seconds=30)

_IS_RUNNING = job.c.state == RunState.RUNNING
_RUNNING = select(job).where(_IS_RUNNING)
_ALL_RUNNING = Prepared(_RUNNING)
_UNSETTLED = Prepared(select(job).where(_IS_RUNNING | job.c.machine.is_not(None)))
_SET = Prepared(update(job).where(job.c.id == bindparam("row")))
_LEADER = _RUNNING.join(leader, leader.c.job_id == job.c.id)


@dataclass
class Job:
    """This process's row in `job`, and the lock that shows this machine that it lives."""

    store: Store
    id: int
    hostname: str
    lock_path: Path
    lock: int
    last_beat: float
    """By the monotonic clock, just before the latest heartbeat that was stored."""
    _pulse: tuple[threading.Thread, threading.Event] | None = None

    @classmethod
    def begin(cls, store: Store, job_type: str) -> Self:
        name, hostname, began = os.urandom(16).hex(), socket.gethostname(), time.monotonic()
        path = _lock_path(store, name)
        store.settings.run_folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.parent.mkdir(exist_ok=True)
        lock = locks.hold(path)
        row = {"job_type": job_type, "lock_name": name, "hostname": hostname, "pid": os.getpid()}
        row |= {"start_date": store.clock(), "dags_folder": str(store.settings.dags_folder)}
        with store.writing() as db:
            result = db.execute(insert(job).values(row | _sign_of_life(store, db, name)))
        return cls(store, result.inserted_primary_key[0], hostname, path, lock, began)  # type: ignore[index]

    def beat(self) -> None:
        """Renew the lease, if it is time to."""
        store, now = self.store, time.monotonic()
        interval = min(HEARTBEAT.total_seconds(), store.settings.zombie_threshold / 10)
        if now - self.last_beat >= interval:
            with store.writing() as db:
                values = _sign_of_life(store, db, self.lock_path.name)
                _SET.write(db, [{"row": self.id, **values}])
            self.last_beat = now

    def beat_in_background(self) -> None:
        """For a process that runs user code itself, which other machines must not count dead."""
        has_ended = threading.Event()

        def pulse() -> None:
            while not has_ended.wait(HEARTBEAT.total_seconds()):
                with suppress(*Unavailable):
                    self.beat()

        if self.store.server:
            self._pulse = (threading.Thread(target=pulse, daemon=True), has_ended)
            self._pulse[0].start()

    def try_to_lead(self) -> bool:
        store = self.store
        with store.reading() as db:  # Not under the planning lock, which a frozen leader may hold.
            if current := live_leader(store, db):
                return bool(current.id == self.id)
            if store.server and (silent := db.execute(_LEADER).first()):
                store.server.end_frozen_sessions(db, silent.lock_name)
                # Waiting for the lock would leave no one to end a session that freezes later.
                if db.execute(select(leader).with_for_update(skip_locked=True)).first() is None:
                    return False
        with store.planning() as db:
            if (current := live_leader(store, db)) and current.id != self.id:
                return False
            db.execute(update(leader).values(job_id=self.id))
            return True

    def end(self) -> None:
        if self._pulse:
            thread, has_ended = self._pulse
            has_ended.set()
            thread.join()
        try:
            with self.store.intervening() as db:
                _close(self.store, db, job.c.id == self.id, RunState.SUCCESS, machine=None)
            self.lock_path.unlink(missing_ok=True)
        finally:
            os.close(self.lock)


def live_leader(store: Store, db: Db) -> Row | None:
    """Return the row of the leading scheduler, unless it is dead or its lease has run out."""
    row = db.execute(_LEADER).first()
    if row is None or _holds_its_lock(store, row) is False:
        return None
    return row if store.shared_now(db) - row.latest_heartbeat < LEADER_LEASE else None


def living(store: Store, db: Db, job_type: str | None = None) -> list[Row]:
    query = _RUNNING.where(job.c.job_type == job_type) if job_type else _RUNNING
    since = store.shared_now(db) - timedelta(seconds=store.settings.zombie_threshold)
    proofs = ((row, _holds_its_lock(store, row)) for row in db.execute(query))
    return [row for row, held in proofs if held or (held is None and row.latest_heartbeat >= since)]


def is_here(store: Store, row: Row) -> bool:
    """Return whether a job is a live process of this machine."""
    return bool(_holds_its_lock(store, row))


def working_triggerer(store: Store, db: Db) -> int | None:
    """Return the job id of the oldest triggerer that is responsive. The others stand by."""
    since = store.shared_now(db) - TRIGGERER_LEASE
    responsive = (row.id for row in living(store, db, TRIGGERER) if row.latest_heartbeat > since)
    return min(responsive, default=None)


def bury_dead(store: Store) -> None:
    """Close the rows of processes that were killed, so that others take over their work."""
    with store.reading() as db:
        rows = (_UNSETTLED if store.server else _ALL_RUNNING).rows(db)
    proofs = {row: _holds_its_lock(store, row) for row in rows}
    killed = [row for row in rows if proofs[row] is False and row.state is RunState.RUNNING]
    unproven = {row.id: row.latest_heartbeat for row in rows if not proofs[row]}
    expired = store.silences.longer_than(store.settings.zombie_threshold, unproven)
    if not (killed or expired):
        return
    with store.intervening() as db:
        _close(store, db, job.c.id.in_([row.id for row in killed]), RunState.FAILED)
        for job_id in expired:
            is_still_silent = (job.c.id == job_id) & (job.c.latest_heartbeat == unproven[job_id])
            _close(store, db, is_still_silent, RunState.FAILED, machine=None)
    for row in killed:
        _lock_path(store, row.lock_name).unlink(missing_ok=True)


def bury_with_its_tasks(store: Store, db: Db, job_id: int) -> None:
    """For a caller that knows the job's whole machine to be gone, as with a pod that has ended."""
    _close(store, db, job.c.id == job_id, RunState.FAILED, machine=None)


def _sign_of_life(store: Store, db: Db, name: str) -> dict[str, Any]:
    if store.server:
        store.server.sign_session(db, name)
    now = store.shared_now(db)
    values = {"state": RunState.RUNNING, "end_date": None, "machine": store.machine}
    return {**values, "latest_heartbeat": now}


def _holds_its_lock(store: Store, row: Row) -> bool | None:
    """Return None where the lock cannot tell. Another machine's means nothing here, even on NFS."""
    is_local = row.machine == store.machine
    return locks.is_held(_lock_path(store, row.lock_name)) if is_local else None


def _close(store: Store, db: Db, which: Any, state: RunState, **values: Any) -> None:
    job_ids = list(db.scalars(select(job.c.id).where(which).with_for_update()))
    closing = update(job).where(job.c.id.in_(job_ids))
    db.execute(closing.values(state=state, end_date=store.clock(), **values))
    runs.release(db, job_ids)


def _lock_path(store: Store, name: str) -> Path:
    return store.settings.run_folder / "jobs" / name
