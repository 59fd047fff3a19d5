"""Stores what parsing found.

A version is a DAG's structure and its file's text. Details that change while those do not (a
start date of `days_ago(2)`, a retry count from a Variable) update that version in place.
"""

import hashlib
import os
from collections.abc import Iterable
from datetime import datetime
from typing import Any

from sqlalchemy import bindparam, delete, insert, select, update

from airflow_lite.core.codec import printable, to_json
from airflow_lite.core.moving_start import outruns_schedule
from airflow_lite.core.parse_report import ParseReport
from airflow_lite.core.spec import DagSpec
from airflow_lite.store import changes
from airflow_lite.store.catalog import IS_VERSION, SET_DAG
from airflow_lite.store.database import Db, Row
from airflow_lite.store.prepared import Prepared
from airflow_lite.store.tables import (
    asset_watcher,
    dag,
    dag_code,
    dag_dependency,
    dag_file,
    dag_tag,
    dag_version,
    import_error,
)

_KNOWN = select(
    dag.c.dag_id,
    dag.c.fileloc,
    dag.c.is_active,
    dag.c.has_import_errors,
    dag.c.is_never_due,
    dag.c.dag_hash,
    dag.c.spec_digest,
)
_IN_FILE = Prepared(_KNOWN.where(dag.c.fileloc == bindparam("file")))
_BY_ID = Prepared(_KNOWN.where(dag.c.dag_id == bindparam("dag")))
_SET_SPEC = Prepared(update(dag_version).where(IS_VERSION))
_HAS_SOURCE = Prepared(
    select(dag_code.c.source_hash).where(dag_code.c.source_hash == bindparam("hash"))
)
_ADD = {
    table: Prepared(insert(table).inline())
    for table in (dag, dag_code, dag_file, dag_version, import_error)
}
_TOUCH_DAGS = Prepared(update(dag).where(dag.c.fileloc == bindparam("file"), dag.c.is_active))
_TOUCH_FILE = Prepared(update(dag_file).where(dag_file.c.fileloc == bindparam("file")))
_CLEAR_ERROR = Prepared(delete(import_error).where(import_error.c.filename == bindparam("file")))


def record(db: Db, report: ParseReport, now: datetime, *, start_paused: bool) -> str | None:
    """Store a report, and return the file's import error if it has one."""
    file = report.fileloc
    known = {row.dag_id: row for row in _IN_FILE.rows(db, file=file)}
    errors = [report.error] if report.error else []
    source_hash = _digest(report.source.encode())
    for spec in report.dags:
        row = known.pop(spec.dag_id, None) or _BY_ID.first(db, dag=spec.dag_id)
        if row and row.fileloc != file and row.is_active and os.path.exists(row.fileloc):
            errors.append(
                f"The DAG id {spec.dag_id!r} in {file} is already used in {row.fileloc}. "
                "Rename one of them."
            )
        else:
            _store_dag(db, spec, row, report, source_hash, now, start_paused)
    # A broken file keeps its DAGs in sight, but they get no new runs until it loads again.
    missing = {"has_import_errors": True} if report.error else {"is_active": False}
    for row in known.values():
        if row.is_active and not (report.error and row.has_import_errors):
            SET_DAG.write(db, [{"dag": row.dag_id, **missing}])
            changes.note(db, row.dag_id)
    _TOUCH_DAGS.write(db, [{"file": file, "last_parsed_time": now}])
    error = printable("\n".join(errors)) or None
    _store_file(db, report, error, now)
    return error


def record_dags(db: Db, report: ParseReport, now: datetime, *, start_paused: bool) -> None:
    """Store some DAGs of a file, as a test does, and leave the file and its others as they are."""
    for spec in report.dags:
        row = _BY_ID.first(db, dag=spec.dag_id)
        _store_dag(db, spec, row, report, _digest(report.source.encode()), now, start_paused)


def signatures(db: Db) -> dict[str, str]:
    """Return each known file with its signature at the last parse."""
    return {row.fileloc: row.signature for row in db.execute(select(dag_file))}


def forget(db: Db, files: Iterable[str]) -> None:
    """Deactivate the DAGs of files that are gone or ignored. Their history stays."""
    for file in files:
        changes.note_all(db, [(r.dag_id, None, None) for r in _IN_FILE.rows(db, file=file)])
        db.execute(update(dag).where(dag.c.fileloc == file).values(is_active=False))
        db.execute(delete(dag_file).where(dag_file.c.fileloc == file))
        _CLEAR_ERROR.write(db, [{"file": file}])


def request_parse(db: Db, file: str) -> None:
    """Have the file parsed again as if it had been edited."""
    _TOUCH_FILE.write(db, [{"file": file, "signature": ""}])


def _digest(data: bytes) -> str:
    return hashlib.blake2b(data, digest_size=16).hexdigest()


def _store_file(db: Db, report: ParseReport, error: str | None, now: datetime) -> None:
    file = report.fileloc
    values = {"signature": report.signature, "parsed_at": now, "parse_seconds": report.seconds}
    if not _TOUCH_FILE.write(db, [{"file": file, **values}]):
        _ADD[dag_file].write(db, [{"fileloc": file, **values}])
    _CLEAR_ERROR.write(db, [{"file": file}])
    if error:
        row = {"filename": file, "line": report.error_line, "stacktrace": error, "timestamp": now}
        _ADD[import_error].write(db, [row])


def _store_dag(
    db: Db,
    spec: DagSpec,
    row: Row | None,
    report: ParseReport,
    source_hash: str,
    now: datetime,
    start_paused: bool,
) -> None:
    text = to_json(spec)
    structure = [(t.task_id, t.operator, t.group_id, t.downstream) for t in spec.tasks]
    digest = _digest(text)
    has_changed = row is None or row.spec_digest != digest  # A date that moves changes each time.
    identity = {
        "fileloc": report.fileloc,
        "is_active": True,
        "has_import_errors": False,
        "dag_hash": _digest(to_json([source_hash, sorted(structure)])),
        "spec_digest": digest,
        "is_never_due": has_changed and outruns_schedule(spec, now),
    }
    if row and all(getattr(row, name) == value for name, value in identity.items()):
        return
    values = identity | _summary(spec) | {"last_parsed_time": now}
    if row:
        SET_DAG.write(db, [{"dag": spec.dag_id, **values}])
    else:
        is_paused = _starts_paused(db, spec, start_paused)
        _ADD[dag].write(db, [values | {"dag_id": spec.dag_id, "is_paused": is_paused}])
    version = {"dag": spec.dag_id, "version": values["dag_hash"], "spec": text.decode()}
    if not _SET_SPEC.write(db, [version]):
        _store_source(db, source_hash, report.source)
        key = {"dag_id": spec.dag_id, "dag_hash": values["dag_hash"], "source_hash": source_hash}
        _ADD[dag_version].write(db, [key | {"created_at": now, "spec": version["spec"]}])
    _store_relations(db, spec, is_new=row is None)
    changes.note(db, spec.dag_id)


def _starts_paused(db: Db, spec: DagSpec, by_default: bool) -> bool:
    if spec.parent_dag_id:
        return bool(db.scalar(select(dag.c.is_paused).where(dag.c.dag_id == spec.parent_dag_id)))
    return by_default if spec.is_paused_upon_creation is None else spec.is_paused_upon_creation


def _summary(spec: DagSpec) -> dict[str, Any]:
    return {
        "root_dag_id": spec.parent_dag_id,
        "is_subdag": spec.parent_dag_id is not None,
        "owners": ", ".join(spec.owners),
        "dag_display_name": spec.display_name,
        "description": spec.description,
        "schedule_interval": spec.schedule_summary,
        "max_active_runs": spec.max_active_runs,
        "max_active_tasks": spec.max_active_tasks,
        "access_control": spec.access_control,
    }


def _store_source(db: Db, source_hash: str, source: str) -> None:
    if not _HAS_SOURCE.rows(db, hash=source_hash):
        _ADD[dag_code].write(db, [{"source_hash": source_hash, "source_code": source}])


def _store_relations(db: Db, spec: DagSpec, *, is_new: bool) -> None:
    dependencies = [
        *((None, "consumes", uri) for uri in (spec.datasets.uris() if spec.datasets else ())),
        *((task.task_id, "produces", uri) for task in spec.tasks for uri in task.outlets),
        *((task.task_id, task.link.kind, task.link.dag_id) for task in spec.tasks if task.link),
    ]
    for table, rows in (
        (asset_watcher, [{"watcher": watcher} for watcher in spec.watchers]),
        (dag_tag, [{"name": tag} for tag in set(spec.tags)]),
        (dag_dependency, [{"task_id": t, "kind": k, "target": to} for t, k, to in dependencies]),
    ):
        if not is_new:
            db.execute(delete(table).where(table.c.dag_id == spec.dag_id))
        if rows:
            db.execute(insert(table), [{"dag_id": spec.dag_id, **row} for row in rows])
