"""DAG runs: finding them, making them, and moving them between states."""

from collections.abc import Collection, Iterable
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, bindparam, delete, func, insert, select, update

from airflow_lite.core.errors import NotFound, suggestion
from airflow_lite.core.graph import Graph
from airflow_lite.core.records import RunOptions, RunRecord
from airflow_lite.core.requests import FindRuns
from airflow_lite.core.schedules import Interval
from airflow_lite.core.states import ACTIVE_RUN, RunState, RunType
from airflow_lite.store import changes, deadlines, instances
from airflow_lite.store.columns import columns_of, in_batches
from airflow_lite.store.database import Db, Row
from airflow_lite.store.prepared import Prepared
from airflow_lite.store.tables import dag_run

run = dag_run.c
COLUMNS = columns_of(dag_run, RunRecord)
_RUNS = select(*COLUMNS)
_NEWEST_FIRST = _RUNS.order_by(run.sort_date.desc(), run.id.desc())
_IS_OWNED = func.coalesce(run.job_id, 0) == bindparam("owner")
_OWNED_BY_ID = Prepared(_RUNS.where(run.id == bindparam("run"), _IS_OWNED))
_IN_DAG = run.dag_id == bindparam("dag")
# Two look-ups, because with an OR the planner reads all the runs of the DAG.
_BY_NAME = Prepared(_RUNS.where(_IN_DAG, run.run_id == bindparam("name")))
_BY_DATE = Prepared(_RUNS.where(_IN_DAG, run.execution_date == bindparam("date")))
_QUEUED = _RUNS.where(run.state == RunState.QUEUED, _IN_DAG, _IS_OWNED).order_by(run.start_order)
_PAGE = 32
_FIRST_QUEUED = Prepared(_QUEUED.limit(_PAGE))
_IS_ACTIVE = run.state.in_(sorted(ACTIVE_RUN))
_COUNT_ACTIVE = Prepared(select(func.count()).where(_IS_ACTIVE, _IN_DAG))
_INSERT = insert(dag_run)
_SET = update(dag_run).where(run.id == bindparam("run"))
_MOVE = Prepared(
    update(dag_run).where(run.id == bindparam("run"), run.state == bindparam("expected"))
)


def _records(rows: Iterable[Row]) -> list[RunRecord]:
    return [RunRecord(**row._asdict()) for row in rows]


def _first(rows: Iterable[Row]) -> RunRecord | None:
    return next(iter(_records(rows)), None)


def find(db: Db, wanted: FindRuns) -> list[RunRecord]:
    return _records(db.execute(_NEWEST_FIRST.where(*conditions(wanted)).limit(wanted.limit)))


def dag_ids(db: Db) -> list[str]:
    return list(db.scalars(select(run.dag_id).distinct().order_by(run.dag_id)))


def conditions(wanted: FindRuns) -> list[ColumnElement[bool]]:
    choices = (
        (run.run_id, wanted.run_ids),
        (run.execution_date, wanted.dates),
        (run.state, wanted.states),
        (run.run_type, wanted.run_types),
    )
    found: list[ColumnElement[bool]] = [
        column.in_(values) for column, values in choices if values is not None
    ]
    if wanted.before:
        found.append(run.sort_date < wanted.before)
    if wanted.earliest:
        found.append(run.sort_date >= wanted.earliest)
    if wanted.latest:
        found.append(run.sort_date <= wanted.latest)
    return [run.dag_id == wanted.dag_id, *found]


def existing(db: Db, dag_id: str, run_id: str | None, date: datetime | None) -> RunRecord | None:
    """Return the run that has this logical date, or else this id."""
    rows = _BY_DATE.rows(db, dag=dag_id, date=date) if date else []
    if run_id and not rows:
        rows = _BY_NAME.rows(db, dag=dag_id, name=run_id)
    return _first(rows)


def get(db: Db, dag_id: str, run_id: str) -> RunRecord:
    if record := existing(db, dag_id, run_id, None):
        return record
    recent = (each.run_id for each in find(db, FindRuns(dag_id, limit=200)))
    raise NotFound(f"The DAG {dag_id!r} has no run {run_id!r}.{suggestion(run_id, recent)}")


def by_ids(db: Db, row_ids: Iterable[int]) -> list[RunRecord]:
    queries = (_RUNS.where(run.id.in_(ids)) for ids in in_batches(row_ids))
    return _records(row for query in queries for row in db.execute(query))


def owned(db: Db, row_id: int, owner: int | None) -> RunRecord | None:
    return _first(_OWNED_BY_ID.rows(db, run=row_id, owner=owner or 0))


def active(db: Db, owner: int | None) -> list[tuple[str, int, RunState]]:
    query = select(run.dag_id, run.id, run.state).where(_IS_ACTIVE, _IS_OWNED)
    return [(row.dag_id, row.id, row.state) for row in db.execute(query, {"owner": owner or 0})]


def count_active(db: Db, dag_id: str) -> int:
    return int(_COUNT_ACTIVE.rows(db, dag=dag_id)[0][0])


def queued(db: Db, dag_id: str, owner: int | None) -> Iterable[RunRecord]:
    """Yield a DAG's queued runs in the order in which they start, reading a page at a time."""
    page = _records(_FIRST_QUEUED.rows(db, dag=dag_id, owner=owner or 0))
    yield from page
    while len(page) == _PAGE:
        position = select(run.start_order).where(run.id == page[-1].id).scalar_subquery()
        later = _QUEUED.where(run.start_order > position).limit(_PAGE)
        page = _records(db.execute(later, {"dag": dag_id, "owner": owner or 0}))
        yield from page


def previous(db: Db, current: RunRecord, *, skip_manual: bool) -> RunRecord | None:
    query = _NEWEST_FIRST.where(run.dag_id == current.dag_id, run.sort_date < current.sort_date)
    if skip_manual:
        query = query.where(run.run_type != RunType.MANUAL)
    return _first(db.execute(query.limit(1)))


def row_of(record: RunRecord, *, backwards: bool = False) -> dict[str, Any]:
    values = {name: getattr(record, name) for name in record.__struct_fields__ if name != "id"}
    start_order = record.sort_date.timestamp() * (-1 if backwards else 1)
    return values | {"sort_date": record.sort_date, "start_order": start_order}


def create(
    db: Db, record: RunRecord, graph: Graph, *, owner: int | None = None, backwards: bool = False
) -> RunRecord:
    """Store a run with its task instances, and give the record its row id."""
    sort_date = record.sort_date
    slas = [task.sla for task in graph.spec.tasks if task.sla is not None]
    has_slas = slas and record.run_type is RunType.SCHEDULED
    values = row_of(record, backwards=backwards) | {
        "sla_due_at": (record.data_interval_end or sort_date) + min(slas) if has_slas else None,
        "job_id": owner,
    }
    record.id = db.execute(_INSERT, values).inserted_primary_key[0]  # type: ignore[index]
    tasks = graph.tasks_in_run(record.execution_date, record.options)
    instances.create(db, record, graph, [(task.task_id, -1) for task in tasks])
    deadlines.set_for(db, record, graph.spec.deadlines)
    return record


def remove(db: Db, record: RunRecord) -> None:
    db.execute(delete(dag_run).where(run.id == record.id))
    changes.note(db, record.dag_id, record.id)


def move(db: Db, record: RunRecord, state: RunState, now: datetime) -> bool:
    """Change a run's state in its row and in `record`, unless the row has moved on."""
    values: dict[str, Any] = {"state": state, "end_date": None}
    if state is RunState.QUEUED:
        values |= {"queued_at": now, "start_date": None}
    elif state is RunState.RUNNING:
        values |= {"start_date": now}
    else:
        values |= {"start_date": record.start_date or now, "end_date": now}
    row = {"run": record.id, "expected": record.state, **values}
    # A run that has ended has no owner, so after a clear it is the leader's.
    if not _MOVE.write(db, [row if state in ACTIVE_RUN else row | {"job_id": None}]):
        return False
    for name, value in values.items():
        setattr(record, name, value)
    return True


def reopen(db: Db, record: RunRecord, now: datetime) -> None:
    """Have the scheduler look at a run again, queueing it if it had ended."""
    if record.state not in ACTIVE_RUN and move(db, record, RunState.QUEUED, now):
        _set(db, record, clear_number=record.clear_number + 1)
        deadlines.start_anew(db, record, now)
    changes.note(db, record.dag_id, record.id)


def set_options(db: Db, record: RunRecord, options: RunOptions) -> None:
    if options != record.options:
        _set(db, record, options=options)


def set_conf(db: Db, record: RunRecord, conf: dict[str, Any]) -> None:
    _set(db, record, conf=conf)


def set_version(db: Db, record: RunRecord, dag_hash: str) -> None:
    if dag_hash != record.dag_hash:
        _set(db, record, dag_hash=dag_hash)


def set_interval(db: Db, row_id: int, interval: Interval) -> None:
    values = {"data_interval_start": interval.start, "data_interval_end": interval.end}
    db.execute(_SET, {"run": row_id, **values})


def set_note(db: Db, row_id: int, note: str | None) -> None:
    db.execute(_SET, {"run": row_id, "note": note})


def owner_of(db: Db, row_id: int) -> int | None:
    return db.execute(select(run.job_id).where(run.id == row_id)).scalar()


def hand_to(db: Db, records: Iterable[RunRecord], owner: int | None) -> None:
    """Give runs to a command that drives them on its own or, with None, to the leader."""
    for record in records:
        db.execute(_SET, {"run": record.id, "job_id": owner})
        changes.note(db, record.dag_id, record.id)


def release(db: Db, owners: Collection[int]) -> None:
    """Give the runs of jobs that have ended to the leader."""
    hand_to(db, _records(db.execute(_RUNS.where(_IS_ACTIVE, run.job_id.in_(owners)))), None)


def latest_all_failed(db: Db, dag_id: str, count: int) -> bool:
    states = [record.state for record in find(db, FindRuns(dag_id, limit=count))]
    return states == [RunState.FAILED] * count


def _set(db: Db, record: RunRecord, **values: Any) -> None:
    db.execute(_SET, {"run": record.id, **values})
    for name, value in values.items():
        setattr(record, name, value)
