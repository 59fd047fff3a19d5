"""Runs, a batch at a time. A run arrives in one transaction with all that belongs to it."""

from collections.abc import Callable
from typing import Any

from sqlalchemy import delete, exists, insert, select, union_all

from airflow_lite.core.records import RunRecord
from airflow_lite.core.schedules import Interval, Window
from airflow_lite.core.spec import DagSpec
from airflow_lite.core.states import ACTIVE_RUN, RunState, RunType
from airflow_lite.store import catalog, runs
from airflow_lite.store.database import Db, Store
from airflow_lite.store.importing import values
from airflow_lite.store.importing.batch import Batch
from airflow_lite.store.importing.instances import InstanceCopy
from airflow_lite.store.importing.logs import OldLogs
from airflow_lite.store.importing.report import Report
from airflow_lite.store.importing.source import Old, Source
from airflow_lite.store.instances import ti
from airflow_lite.store.runs import run
from airflow_lite.store.tables import dag_run

_MOST_RUNS, _INSTANCES_PER_BATCH = 500, 4000
_RUN_STATES = {state.value: state for state in RunState}
_RUN_TYPES = {kind.value: kind for kind in RunType}
_TYPES_BY_PREFIX = {"scheduled": RunType.SCHEDULED, "backfill": RunType.BACKFILL_JOB}
_HAS_RUN_HERE = (
    exists().where(ti.dag_run_id == run.id, ti.job_id.is_not(None)).label("has_run_here")
)


class History:
    def __init__(self, source: Source, store: Store, logs: OldLogs, report: Report) -> None:
        self._source, self._store, self._logs, self._report = source, store, logs, report

    def copy(self, dag_id: str, advance: Callable[[int], None]) -> None:
        """`advance` is told how many task instances each batch had."""
        with self._store.reading() as db:
            dag = catalog.get(db, dag_id)
            graph = catalog.graph_of(db, dag)
        table = self._source.table("dag_run")
        key = table.c[self._source.run_key]
        in_dag = self._source.select(table).where(table.c.dag_id == dag_id, key.is_not(None))
        query, size = in_dag, 1
        while rows := list(self._source.rows(query.order_by(key).limit(size))):
            batch = Batch(self._source, dag_id, rows)
            records = {
                row[key.key]: self._record(row, graph.spec if dag.is_active else None)
                for row in rows
            }
            with self._store.planning() as db:
                fresh = self._store_runs(db, batch, records)
                InstanceCopy(batch, fresh, graph, self._logs, self._report).store(db)
            advance(len(batch.instances))
            fitting = _INSTANCES_PER_BATCH * len(rows) // max(len(batch.instances), 1)
            size = max(1, min(fitting, size * 4, _MOST_RUNS))
            query = in_dag.where(key > rows[-1][key.key])

    def _record(self, row: Old, spec: DagSpec | None) -> RunRecord:
        """There is no `spec` if no file defines the DAG."""
        date, kind = row["execution_date"], _run_type(row)
        run_id = row["run_id"] or f"{kind}__{date.isoformat()}"
        state = _RUN_STATES.get(row["state"], RunState.FAILED)
        interval = _interval(row, kind, spec)
        try:
            conf = values.json_object(row["conf"])
        except ValueError:
            conf = {}
            self._report.remark("confs left out (not plain data)", f"{row['dag_id']} {run_id}")
        return RunRecord(
            dag_id=row["dag_id"],
            run_id=run_id,
            run_type=kind,
            # Without its DAG, the scheduler would find a running run to have no tasks left.
            state=RunState.QUEUED if state is RunState.RUNNING and not spec else state,
            execution_date=date,
            data_interval_start=interval.start if interval else None,
            data_interval_end=interval.end if interval else None,
            run_after=row.get("run_after") or max(date, interval.end if interval else date),
            queued_at=row.get("queued_at"),
            start_date=row["start_date"],
            end_date=row["end_date"],
            external_trigger=bool(row.get("external_trigger", kind is RunType.MANUAL)),
            clear_number=row.get("clear_number") or 0,
            conf=conf,
        )

    def _store_runs(
        self, db: Db, batch: Batch, records: dict[Any, RunRecord]
    ) -> dict[Any, RunRecord]:
        """Return those that were stored, with their row ids."""
        here = _rivals(db, batch.dag_id, list(records.values()))
        fresh = {}
        for key, record in records.items():
            rivals = [here[each] for each in (record.run_id, record.execution_date) if each in here]
            if all(_gives_way(rival, record) for rival in rivals):
                fresh[key] = record
                for rival in rivals:
                    db.execute(delete(dag_run).where(run.id == rival.id))
        self._report.imported["runs"] += len(fresh)
        self._report.already_here["runs"] += len(records) - len(fresh)
        if fresh:
            notes = batch.run_notes()
            rows = [runs.row_of(each) | {"note": notes.get(key)} for key, each in fresh.items()]
            db.execute(insert(dag_run), rows)
            here = _rivals(db, batch.dag_id, list(fresh.values()))
            for record in fresh.values():
                record.id = here[record.run_id].id
        return fresh


def _run_type(row: Old) -> RunType:
    if "run_type" in row:
        return _RUN_TYPES.get(row["run_type"], RunType.MANUAL)
    prefix = (row["run_id"] or "").partition("_")[0]
    otherwise = RunType.MANUAL if row["external_trigger"] else RunType.SCHEDULED
    return _TYPES_BY_PREFIX.get(prefix, otherwise)


def _interval(row: Old, kind: RunType, spec: DagSpec | None) -> Interval | None:
    """Runs have had one since Airflow 2.2. An older one needs it too, if it is cleared."""
    if row.get("data_interval_start") and row["data_interval_end"]:
        return Interval(row["data_interval_start"], row["data_interval_end"])
    if spec is None or (date := row["execution_date"]) is None:
        return None
    slot = None if kind is RunType.MANUAL else spec.schedule.next_slot(None, Window(date), date)
    if slot and slot.interval.start == date:
        return slot.interval
    return spec.schedule.manual_interval(date)


def _rivals(db: Db, dag_id: str, records: list[RunRecord]) -> dict[Any, Any]:
    """Return the runs that have one of these ids or logical dates, under both."""
    columns = (run.id, run.run_id, run.execution_date, run.state, run.end_date)
    in_dag = select(*columns, _HAS_RUN_HERE).where(run.dag_id == dag_id)
    query = union_all(
        in_dag.where(run.run_id.in_([each.run_id for each in records])),
        in_dag.where(run.execution_date.in_([each.execution_date for each in records])),
    )
    return {
        key: row for row in db.execute(query) for key in (row.run_id, row.execution_date) if key
    }


def _gives_way(here: Any, airflows: RunRecord) -> bool:
    """A run is replaced if Airflow has gone on with it, unless we have started a task of it."""
    has_changed = (here.state, here.end_date) != (airflows.state, airflows.end_date)
    return not here.has_run_here and (has_changed or airflows.state in ACTIVE_RUN)
