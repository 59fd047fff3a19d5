"""Deletes old history in short transactions, so that the scheduler can run meanwhile."""

import csv
import gzip
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from airflow_lite.core.requests import FindRuns
from airflow_lite.core.schedules import Unscheduled
from airflow_lite.core.states import ACTIVE_RUN, RunType
from airflow_lite.store import audit, catalog, pruning, runs
from airflow_lite.store.database import Db, Store

RUNS = "dag_run"
TABLES = (RUNS, *pruning.TABLES)
_RUNS_PER_COMMIT, _ROWS_PER_COMMIT = 25, 500
_NOTHING_PASSED = datetime.min.replace(year=1000, tzinfo=UTC)


@dataclass(frozen=True, kw_only=True)
class Prune:
    before: datetime
    tables: Collection[str] = TABLES
    """A run takes its task instances, tries and XComs with it."""
    archive: bool = True
    log_files: bool = True


def archive_folder(store: Store) -> Path:
    return store.settings.home / "archive"


def count(store: Store, wanted: Prune) -> dict[str, int]:
    """Return the rows that are old now, by table. Deleting runs can make more so."""
    with store.reading() as db:
        return {name: _count(db, name, wanted) for name in TABLES if name in wanted.tables}


def _count(db: Db, name: str, wanted: Prune) -> int:
    if name != RUNS:
        return pruning.count_old_rows(db, name, wanted.before)
    return sum(pruning.count_runs(db, _old(db, dag_id, wanted)) for dag_id in runs.dag_ids(db))


def prune(store: Store, wanted: Prune, *, by: str) -> dict[str, int]:
    """Return how many rows were deleted, by table."""
    folder = archive_folder(store) / f"{store.clock():%Y%m%dT%H%M%S.%f}"
    archive = _csv_archive(folder) if wanted.archive else None
    deleted = {
        name: _prune_runs(store, wanted, archive)
        if name == RUNS
        else _prune_table(store, name, wanted.before, archive)
        for name in TABLES
        if name in wanted.tables
    }
    with store.writing() as db:
        audit.record(db, "db.clean", by, store.clock(), before=wanted.before, deleted=deleted)
    return deleted


def _prune_runs(store: Store, wanted: Prune, archive: pruning.Archive | None) -> int:
    with store.reading() as db:
        pending = runs.dag_ids(db)
    total = 0
    while pending:
        with store.planning() as db:  # So that no run is cleared between choosing and deleting.
            which = _old(db, pending[-1], wanted)
            deleted, log_paths = pruning.delete_runs(db, which, _RUNS_PER_COMMIT, archive)
        if wanted.log_files:
            _delete_logs(store.settings.base_log_folder, log_paths, wanted.before)
        if deleted < _RUNS_PER_COMMIT:
            pending.pop()
        total += deleted
    return total


def _prune_table(store: Store, name: str, before: datetime, archive: pruning.Archive | None) -> int:
    total, deleted = 0, _ROWS_PER_COMMIT
    while deleted == _ROWS_PER_COMMIT:
        with store.planning() as db:
            deleted = pruning.delete_old_rows(db, name, before, _ROWS_PER_COMMIT, archive)
        total += deleted
    return total


def _old(db: Db, dag_id: str, wanted: Prune) -> pruning.Condition:
    """Leave out the runs that depends_on_past asks, and those that catchup would make again."""
    automatic: list[RunType] = [run_type for run_type in RunType if run_type is not RunType.MANUAL]
    keep = {run.id for run in runs.find(db, FindRuns(dag_id, run_types=automatic, limit=1))}
    for active in runs.find(db, FindRuns(dag_id, states=sorted(ACTIVE_RUN))):
        previous = (runs.previous(db, active, skip_manual=skip) for skip in (True, False))
        keep |= {run.id for run in previous if run and run.state not in ACTIVE_RUN}
    up_to = None
    if dag := catalog.find(db, dag_id):
        spec = catalog.spec_of(db, dag_id, dag.dag_hash)
        if dag.is_active and spec.window.catchup and type(spec.schedule) is not Unscheduled:
            up_to = dag.last_interval_start or _NOTHING_PASSED
    return pruning.old_runs(dag_id, wanted.before, up_to, keep)


def _delete_logs(base: Path, log_paths: Iterable[str], before: datetime) -> None:
    for path in (base / each for each in log_paths):
        # A template can give newer tries the same file. A folder that is not empty ends the climb.
        with suppress(OSError):
            if path.resolve().is_relative_to(base.resolve()):
                if path.stat().st_mtime < before.timestamp():
                    path.unlink()
                for parent in path.relative_to(base).parents[:-1]:
                    (base / parent).rmdir()


def _csv_archive(folder: Path) -> pruning.Archive:
    def append(table: str, columns: Sequence[str], rows: Sequence[Sequence[str | None]]) -> None:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        path = folder / f"{table}.csv.gz"
        header = [] if path.exists() else [columns]
        with gzip.open(path, "at", compresslevel=1, encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([*header, *rows])

    return append
