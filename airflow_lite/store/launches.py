"""The life of a launch, from queued to over. Every step names the launch's token."""

import os
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any

import msgspec
from sqlalchemy import bindparam, select, update

from airflow_lite.core.admission import Demand
from airflow_lite.core.launch import Launch, Started
from airflow_lite.core.records import InstanceRecord, RunRecord
from airflow_lite.core.states import RunState, TaskState
from airflow_lite.store import changes, deferrals, instances, runs, xcoms
from airflow_lite.store.cipher import Cipher
from airflow_lite.store.database import Db, Row
from airflow_lite.store.instances import ti
from airflow_lite.store.jobs import SCHEDULER, Job
from airflow_lite.store.prepared import Prepared
from airflow_lite.store.tables import dag, dag_run, job, task_instance

_IS_LAUNCHED = ti.token.is_not(None)
_DEMANDS = Prepared(
    select(ti.dag_id, ti.dag_run_id, ti.task_id, ti.pool, ti.pool_slots).where(_IS_LAUNCHED)
)
_LAUNCHES = (
    select(
        *instances.COLUMNS,
        *(column.label(f"run_{column.name}_") for column in runs.COLUMNS),
        dag.c.fileloc,
        ti.token,
        ti.log_path,
        ti.first_start_date,
        ti.resumptions,
        ti.deferral,
    )
    .join_from(task_instance, dag_run)
    .join(dag, dag.c.dag_id == ti.dag_id)
    .where(ti.token.in_(bindparam("tokens", expanding=True)))
)
_LOCKED_LAUNCHES = Prepared(_LAUNCHES.with_for_update(of=task_instance))
_LOCK = select(ti.id).where(ti.token.in_(bindparam("tokens", expanding=True))).with_for_update()
_BY_TOKEN = update(task_instance).where(ti.token == bindparam("launch"))
_SET = Prepared(_BY_TOKEN)
_OWNER_IS_GONE = ~select(job).where(job.c.id == ti.job_id, job.c.state == RunState.RUNNING).exists()
_TOKENS = select(ti.token, ti.state).where(_IS_LAUNCHED)
_OWNED = Prepared(_TOKENS.where(ti.job_id == bindparam("owner")))
_IS_KEPT = (job.c.state == RunState.RUNNING) | (job.c.machine != bindparam("machine"))
_ADOPTABLE = Prepared(_TOKENS.where(~select(job).where(job.c.id == ti.job_id, _IS_KEPT).exists()))
_LOST = Prepared(_TOKENS.where(_OWNER_IS_GONE | (ti.queued_dttm < bindparam("before"))))


def new_token() -> str:
    return os.urandom(16).hex()


def demands(db: Db) -> list[Demand]:
    """Return what all launches take now, whoever started them."""
    return [Demand(*row) for row in _DEMANDS.rows(db)]


def claim(
    db: Db,
    tokens: Collection[str],
    owner: Job,
    log_path_of: Callable[[Launch], str],
    cipher: Cipher,
    now: datetime,
) -> list[Launch]:
    """Make the launches that are still queued `running`. Each is claimed at most once."""
    rows = _locked_launches(db, list(tokens)) if tokens else []
    claimed, updates = [], []
    for row in (row for row in rows if row.state is TaskState.QUEUED):
        launch = _launch(row, cipher)
        values: dict[str, Any] = {
            "state": TaskState.RUNNING,
            "try_number": row.try_number + (not row.resumptions),
            "start_date": row.start_date if row.resumptions else now,
            "end_date": None,
            "duration": None,
            "hostname": owner.hostname,
            "job_id": owner.id,
            "pid": None,
        }
        launch.instance = msgspec.structs.replace(launch.instance, **values)
        launch.first_start_date = row.first_start_date or now
        launch.log_path = log_path_of(launch)
        values |= {"first_start_date": launch.first_start_date, "log_path": launch.log_path}
        updates.append({"launch": row.token, "error": None, **values})
        claimed.append(launch)
        if row.try_number and not row.deferral:
            xcoms.delete_all(db, row.dag_run_id, row.task_id, row.map_index)
    _SET.write(db, updates)
    return claimed


def record_starts(db: Db, starts: Mapping[str, Started]) -> None:
    rows = [
        {"launch": token, "pid": start.pid, "rendered_fields": start.rendered_fields}
        for token, start in starts.items()
    ]
    _SET.write(db, rows)


def owned_by(db: Db, owner: Job) -> dict[str, TaskState | None]:
    """Return a job's launches by token, with the state that each instance has now."""
    return {row.token: row.state for row in _OWNED.rows(db, owner=owner.id)}


def load(db: Db, tokens: Collection[str], cipher: Cipher) -> list[Launch]:
    return [_launch(row, cipher) for row in db.execute(_LAUNCHES, {"tokens": list(tokens)})]


def orphaned(db: Db, machine: str | None = None) -> list[str]:
    """Return the tokens of claimed launches whose supervisor is dead.

    Those of another machine may still be running there, until that supervisor's lease runs out.
    """
    rows = _ADOPTABLE.rows(db, machine=machine or "")
    return [row.token for row in rows if row.state is not TaskState.QUEUED]


def adopt(db: Db, owner: Job) -> None:
    """Take over the orphans. Call it while planning, so that only one supervisor does."""
    for token in orphaned(db, owner.store.machine):
        _SET.write(db, [{"launch": token, "job_id": owner.id}])


def requeue_lost(db: Db, queued_before: datetime) -> None:
    """Take back launches that no one has claimed, if their scheduler is dead or they are old.

    The old token is void, so a message that turns up late starts nothing.
    """
    rows = _LOST.rows(db, before=queued_before)
    requeue(db, [row.token for row in rows if row.state is TaskState.QUEUED])


def inherit(db: Db, leader: Job, still_sent: Collection[str]) -> None:
    """Take back what earlier leaders queued, except the tickets known to be on their way."""
    schedulers = select(job.c.id).where(job.c.job_type == SCHEDULER, job.c.id != leader.id)
    left = select(ti.token).where(ti.state == TaskState.QUEUED, ti.job_id.in_(schedulers))
    tokens = set(db.scalars(left))
    for token in tokens.intersection(still_sent):
        kept = _BY_TOKEN.where(ti.state == TaskState.QUEUED)
        db.execute(kept, {"launch": token, "job_id": leader.id})
    requeue(db, tokens.difference(still_sent))


def requeue(db: Db, tokens: Iterable[str]) -> None:
    for token in tokens:
        is_it = (ti.token == token) & (ti.state == TaskState.QUEUED)
        rows = db.execute(select(ti.dag_id, ti.dag_run_id, ti.id).where(is_it)).all()
        db.execute(update(task_instance).where(is_it).values(state=TaskState.SCHEDULED, token=None))
        changes.note_all(db, rows)


def any_in_dag(db: Db, dag_id: str) -> bool:
    return any(demand.dag_id == dag_id for demand in demands(db))


def _locked_launches(db: Db, tokens: list[str]) -> Sequence[Row]:
    if db.dialect.name not in ("mysql", "mariadb"):
        return _LOCKED_LAUNCHES.rows(db, tokens=tokens)
    db.execute(_LOCK, {"tokens": tokens})  # MariaDB would lock the rows of every table in a join.
    return db.execute(_LAUNCHES, {"tokens": tokens}).all()


def _launch(row: Row, cipher: Cipher) -> Launch:
    instance_fields, run_fields = InstanceRecord.__struct_fields__, RunRecord.__struct_fields__
    return Launch(
        token=row.token,
        fileloc=row.fileloc,
        instance=InstanceRecord(**dict(zip(instance_fields, row, strict=False))),
        run=RunRecord(**dict(zip(run_fields, row[len(instance_fields) :], strict=False))),
        log_path=row.log_path,
        first_start_date=row.first_start_date,
        resumptions=row.resumptions,
        deferral=deferrals.unseal(row.deferral, cipher) if row.deferral else None,
    )
