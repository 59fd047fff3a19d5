"""The long-lived processes of a deployment, which of them are alive, and which one leads."""

import os
import socket
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from typing import Self

from sqlalchemy import insert, select, update

from airflow_lite.core.states import RunState
from airflow_lite.store import locks, runs
from airflow_lite.store.database import Db, Row, Store
from airflow_lite.store.tables import job, leader

SCHEDULER, SUPERVISOR, BACKFILL = "SchedulerJob", "SupervisorJob", "BackfillJob"
TRIGGERER = "TriggererJob"
HEARTBEAT = timedelta(seconds=2)
LEADER_LEASE = timedelta(seconds=8)
TRIGGERER_LEASE = timedelta(seconds=30)

_RUNNING = select(job).where(job.c.state == RunState.RUNNING)
_LEADER = _RUNNING.join(leader, leader.c.job_id == job.c.id)


@dataclass
class Job:
    """This process's row in `job`, and the lock that shows this machine that it lives."""

    store: Store
    id: int
    hostname: str
    lock_path: Path
    lock: int
    last_beat: datetime

    @classmethod
    def begin(cls, store: Store, job_type: str) -> Self:
        name, hostname, now = os.urandom(16).hex(), socket.gethostname(), store.clock()
        path = _lock_path(store, name)
        store.settings.run_folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.parent.mkdir(exist_ok=True)
        lock = locks.hold(path)
        row = {"job_type": job_type, "state": RunState.RUNNING, "lock_name": name}
        row |= {"hostname": hostname, "pid": os.getpid()}  # type: ignore[dict-item]
        with store.writing() as db:
            result = db.execute(insert(job).values(start_date=now, latest_heartbeat=now, **row))
        return cls(store, result.inserted_primary_key[0], hostname, path, lock, now)  # type: ignore[index]

    def beat(self) -> None:
        """Renew the lease, if it is time to."""
        now = self.store.clock()
        if abs(now - self.last_beat) >= HEARTBEAT:
            values = {"latest_heartbeat": now, "state": RunState.RUNNING}
            with self.store.writing() as db:
                db.execute(update(job).where(job.c.id == self.id).values(values))
            self.last_beat = now

    def try_to_lead(self) -> bool:
        with self.store.planning() as db:
            if (current := live_leader(self.store, db)) and current.id != self.id:
                return False
            db.execute(update(leader).values(job_id=self.id))
            return True

    def end(self) -> None:
        try:
            with self.store.intervening() as db:
                _close(db, [self.id], RunState.SUCCESS, self.store.clock())
            self.lock_path.unlink(missing_ok=True)
        finally:
            os.close(self.lock)


def live_leader(store: Store, db: Db) -> Row | None:
    """Return the row of the leading scheduler, unless it is dead or its lease has run out."""
    row = db.execute(_LEADER).first()
    if row is None or locks.is_held(_lock_path(store, row.lock_name)) is False:
        return None
    return row if store.clock() - row.latest_heartbeat < LEADER_LEASE else None


def living(store: Store, db: Db, job_type: str | None = None) -> list[Row]:
    query = _RUNNING.where(job.c.job_type == job_type) if job_type else _RUNNING
    return [row for row in db.execute(query) if not _is_dead(store, row)]


def working_triggerer(store: Store, db: Db) -> int | None:
    """Return the job id of the oldest triggerer that is responsive. The others stand by."""
    since = store.clock() - TRIGGERER_LEASE
    responsive = (row.id for row in living(store, db, TRIGGERER) if row.latest_heartbeat > since)
    return min(responsive, default=None)


def bury_dead(store: Store) -> None:
    """Close the rows of processes that were killed, so that others take over their work."""
    with store.reading() as db:
        dead = [row for row in db.execute(_RUNNING) if _is_dead(store, row)]
    if dead:
        with store.intervening() as db:
            _close(db, [row.id for row in dead], RunState.FAILED, store.clock())
        for row in dead:
            _lock_path(store, row.lock_name).unlink(missing_ok=True)


def _is_dead(store: Store, row: Row) -> bool:
    is_held = locks.is_held(_lock_path(store, row.lock_name))
    if is_held is not None:
        return not is_held
    silence: timedelta = store.clock() - row.latest_heartbeat
    return silence.total_seconds() > store.settings.zombie_threshold


def _close(db: Db, job_ids: list[int], state: RunState, now: datetime) -> None:
    is_open = job.c.id.in_(job_ids) & (job.c.state == RunState.RUNNING)
    db.execute(update(job).where(is_open).values(state=state, end_date=now))
    runs.release(db, job_ids)


def _lock_path(store: Store, name: str) -> Path:
    return store.settings.run_folder / "jobs" / name
