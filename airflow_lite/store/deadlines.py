"""When each run must have ended, and which have not."""

from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import bindparam, insert, select, update

from airflow_lite.core.records import RunRecord
from airflow_lite.core.spec import DeadlineSpec
from airflow_lite.core.states import RunState
from airflow_lite.store.database import Db
from airflow_lite.store.prepared import Prepared
from airflow_lite.store.tables import dag_run, run_deadline

deadline, run = run_deadline.c, dag_run.c
_BATCH = 100
_DUE = Prepared(
    select(deadline.dag_run_id, deadline.number, deadline.due_at, run.end_date)
    .join_from(run_deadline, dag_run)
    .where(deadline.due_at <= bindparam("now"))
    .limit(_BATCH)
)
_FROM_QUEUEING = select(deadline.number, deadline.seconds_allowed).where(
    deadline.dag_run_id == bindparam("run"), deadline.seconds_allowed.is_not(None)
)


class Miss(NamedTuple):
    dag_run_id: int
    number: int
    due_at: datetime


def set_for(db: Db, record: RunRecord, specs: tuple[DeadlineSpec, ...]) -> None:
    queued_at = record.queued_at or record.run_after
    for number, spec in enumerate(specs):
        if start := _start(db, record, spec, queued_at):
            due_at = start + spec.interval
            follows_queueing = spec.reference in ("queued", "average")
            allowed = (due_at - queued_at).total_seconds() if follows_queueing else None
            row = {"dag_run_id": record.id, "number": number, "due_at": due_at}
            db.execute(insert(run_deadline), row | {"seconds_allowed": allowed})


def start_anew(db: Db, record: RunRecord, now: datetime) -> None:
    """A run that is queued again has its whole time again."""
    for number, seconds in db.execute(_FROM_QUEUEING, {"run": record.id}).all():
        _set_due(db, record.id, number, now + timedelta(seconds=seconds))


def take_misses(db: Db, now: datetime) -> list[Miss]:
    """Settle the deadlines that have come, and return those whose run had not ended."""
    due = _DUE.rows(db, now=now)
    for row in due:
        _set_due(db, row.dag_run_id, row.number, None)
    return [Miss(*row[:3]) for row in due if row.end_date is None or row.end_date > row.due_at]


def _set_due(db: Db, dag_run_id: int, number: int, due_at: datetime | None) -> None:
    one = update(run_deadline).filter_by(dag_run_id=dag_run_id, number=number)
    db.execute(one.values(due_at=due_at))


def _start(db: Db, record: RunRecord, spec: DeadlineSpec, queued_at: datetime) -> datetime | None:
    if spec.reference != "average":
        starts = {"queued": queued_at, "logical_date": record.execution_date, "fixed": spec.moment}
        return starts[spec.reference]
    query = select(run.start_date, run.end_date).order_by(run.sort_date.desc())
    query = query.where(run.dag_id == record.dag_id, run.state == RunState.SUCCESS)
    spans = [end - start for start, end in db.execute(query.limit(spec.most_runs)) if start and end]
    return (
        queued_at + sum(spans, timedelta()) / len(spans) if len(spans) >= spec.least_runs else None
    )
