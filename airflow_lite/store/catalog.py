"""The DAGs that are known, and the versions of each."""

from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

import msgspec
from sqlalchemy import bindparam, delete, or_, select, update

from airflow_lite.core.errors import NotFound, suggestion
from airflow_lite.core.graph import Graph
from airflow_lite.core.records import DagRecord
from airflow_lite.core.schedules import Interval, Slot
from airflow_lite.core.spec import DagSpec
from airflow_lite.store import changes
from airflow_lite.store.columns import columns_of
from airflow_lite.store.database import Db
from airflow_lite.store.prepared import Prepared
from airflow_lite.store.tables import (
    dag,
    dag_code,
    dag_file,
    dag_run,
    dag_version,
    import_error,
    sla_miss,
)

_DAGS = select(*columns_of(dag, DagRecord)).order_by(dag.c.dag_id)
_ONE_DAG = Prepared(_DAGS.where(dag.c.dag_id == bindparam("dag")))
IS_VERSION = (dag_version.c.dag_id == bindparam("dag")) & (
    dag_version.c.dag_hash == bindparam("version")
)
_SPEC = Prepared(select(dag_version.c.spec).where(IS_VERSION))
SET_DAG = Prepared(update(dag).where(dag.c.dag_id == bindparam("dag")))


class ImportFailure(NamedTuple):
    filename: str
    line: int | None
    stacktrace: str
    timestamp: datetime


def find(db: Db, dag_id: str) -> DagRecord | None:
    row = _ONE_DAG.first(db, dag=dag_id)
    return DagRecord(**row._asdict()) if row else None


def get(db: Db, dag_id: str) -> DagRecord:
    if record := find(db, dag_id):
        return record
    known = db.scalars(select(dag.c.dag_id).where(dag.c.is_active))
    failures = import_failures(db)
    for line in (line for each in failures for line in each.stacktrace.splitlines()):
        if line.startswith(f"The DAG {dag_id!r} in "):
            raise NotFound(line)
    broken = len(failures)
    hint = (
        f" {broken} file(s) could not be loaded; see `dags list-import-errors`." if broken else ""
    )
    raise NotFound(f"There is no DAG {dag_id!r}.{suggestion(dag_id, known)}{hint}")


def all_dags(db: Db, *, only_active: bool = True) -> list[DagRecord]:
    query = _DAGS.where(dag.c.is_active) if only_active else _DAGS
    return [DagRecord(**row._asdict()) for row in db.execute(query)]


def spec_of(db: Db, dag_id: str, dag_hash: str) -> DagSpec:
    if not (rows := _SPEC.rows(db, dag=dag_id, version=dag_hash)):
        raise NotFound(f"The DAG {dag_id!r} has no version {dag_hash}.")
    return msgspec.json.decode(rows[0].spec, type=DagSpec)


def graph_of(db: Db, record: DagRecord) -> Graph:
    return Graph(spec_of(db, record.dag_id, record.dag_hash))


def source_of(db: Db, dag_id: str, dag_hash: str) -> str:
    query = select(dag_code.c.source_code).join_from(
        dag_version, dag_code, dag_version.c.source_hash == dag_code.c.source_hash
    )
    return db.scalar(query.where(IS_VERSION), {"dag": dag_id, "version": dag_hash}) or ""


def import_failures(db: Db) -> list[ImportFailure]:
    query = select(*columns_of(import_error, ImportFailure)).order_by(import_error.c.filename)
    return [ImportFailure(*row) for row in db.execute(query)]


def import_error_of(db: Db, fileloc: str) -> str | None:
    return db.execute(
        select(import_error.c.stacktrace).where(import_error.c.filename == fileloc)
    ).scalar()


def set_paused(db: Db, dag_ids: Iterable[str], is_paused: bool) -> None:
    for dag_id in dag_ids:
        with_subdags = or_(dag.c.dag_id == dag_id, dag.c.root_dag_id == dag_id)
        changes.note_all(
            db,
            [(each, None, None) for each in db.scalars(select(dag.c.dag_id).where(with_subdags))],
        )
        db.execute(update(dag).where(with_subdags).values(is_paused=is_paused))


def advance_schedule(db: Db, record: DagRecord, last: Interval | None, slot: Slot | None) -> None:
    """Store how far the schedule has got and what comes next, in the row and in `record`."""
    values = {
        "last_interval_start": last.start if last else None,
        "last_interval_end": last.end if last else None,
        "next_dagrun": slot.interval.start if slot else None,
        "next_dagrun_create_after": slot.run_after if slot else None,
    }
    if any(getattr(record, name) != value for name, value in values.items()):
        SET_DAG.write(db, [{"dag": record.dag_id, **values}])
        for name, value in values.items():
            setattr(record, name, value)


def delete_dag(db: Db, record: DagRecord) -> None:
    """Delete a DAG with its sub-DAGs and history. It returns as new if its file still exists."""
    subdags = db.scalars(select(dag.c.dag_id).where(dag.c.root_dag_id == record.dag_id))
    dag_ids = [record.dag_id, *subdags]
    for table in (dag_run, sla_miss, dag):
        db.execute(delete(table).where(table.c.dag_id.in_(dag_ids)))
    db.execute(delete(dag_file).where(dag_file.c.fileloc == record.fileloc))
    changes.note_all(db, [(dag_id, None, None) for dag_id in dag_ids])
