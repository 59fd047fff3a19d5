"""The supervisors of a deployment: what each offers, where its logs are, and how busy it is."""

from collections import Counter
from datetime import timedelta
from typing import NamedTuple

from sqlalchemy import func, select, update

from airflow_lite.core.states import TaskState
from airflow_lite.store import jobs
from airflow_lite.store.database import Db, Store
from airflow_lite.store.instances import ti
from airflow_lite.store.tables import job

_UNDER_WAY = (TaskState.SCHEDULED, TaskState.QUEUED, TaskState.RUNNING)


class Worker(NamedTuple):
    hostname: str
    pid: int
    queues: tuple[str, ...]
    """Empty for the supervisor of a scheduler or of a pod."""
    concurrency: int | None
    running: int
    silence: timedelta
    log_server: str | None


class Queue(NamedTuple):
    name: str
    scheduled: int
    queued: int
    running: int


def describe(db: Db, job_id: int, **facts: object) -> None:
    """Set `queues`, `concurrency` or `log_server`."""
    db.execute(update(job).where(job.c.id == job_id).values(facts))


def all_workers(store: Store, db: Db) -> list[Worker]:
    load, now = (
        Counter(db.scalars(select(ti.job_id).where(ti.token.is_not(None)))),
        store.shared_now(db),
    )
    return [
        Worker(
            row.hostname,
            row.pid,
            row.queues or (),
            row.concurrency,
            load[row.id],
            now - row.latest_heartbeat,
            row.log_server,
        )
        for row in sorted(jobs.living(store, db, jobs.SUPERVISOR), key=lambda r: (r.hostname, r.id))
    ]


def queues(db: Db, workers: list[Worker]) -> list[Queue]:
    """Return those that have tasks or a worker."""
    query = select(ti.queue, ti.state, func.count()).where(ti.state.in_(_UNDER_WAY))
    counts = {(q, state): n for q, state, n in db.execute(query.group_by(ti.queue, ti.state))}
    names = {name for name, _ in counts} | {name for worker in workers for name in worker.queues}
    return [Queue(name, *(counts.get((name, s), 0) for s in _UNDER_WAY)) for name in sorted(names)]


def dags_folders(db: Db) -> list[str]:
    """Return where the machines of the deployment keep, or have kept, their DAG files."""
    return list(db.scalars(select(job.c.dags_folder).where(job.c.dags_folder != "").distinct()))
