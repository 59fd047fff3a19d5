"""Parsing for a command, which cannot count on a scheduler having done it."""

import os
from collections.abc import Collection, Iterable
from contextlib import closing
from pathlib import Path

from airflow_lite.core.parse_report import ParseReport, file_signature
from airflow_lite.parsing.folder import Folder
from airflow_lite.parsing.parser import Parser
from airflow_lite.processes.host import Host
from airflow_lite.store import catalog, dag_files, jobs
from airflow_lite.store.database import Store


def refresh(store: Store, dag_id: str | None = None) -> None:
    """Bring the stored DAGs up to date with the dags folder: all of them, or at least one."""
    with store.reading() as db:
        stored = dag_files.signatures(db)
        is_kept_fresh = jobs.live_leader(store, db) is not None
        dag = catalog.find(db, dag_id) if dag_id else None
    if dag and dag.is_active and os.path.exists(dag.fileloc):
        if is_kept_fresh and stored.get(dag.fileloc) == file_signature(dag.fileloc):
            return
        [report] = _parse(store, [dag.fileloc])
        record(store, [report])
        if report.error or any(spec.dag_id == dag_id for spec in report.dags):
            return
    files = Folder(store.settings, store.settings.dags_folder).dag_files()
    if is_kept_fresh and not (store.settings.dags_folder.is_dir() and files):
        return  # The folder is on the scheduler's machine, not on this one.
    changed = [path for path in files if not is_kept_fresh or stored.get(path) != files[path]]
    record(store, _parse(store, changed), gone=stored.keys() - files.keys())


def parse_paths(store: Store, path: Path | str) -> list[ParseReport]:
    """Parse a file, or the DAG files of a folder, and store nothing."""
    return _parse(store, Folder(store.settings, Path(path)).dag_files())


def record(store: Store, reports: list[ParseReport], gone: Iterable[str] = ()) -> set[str]:
    """Store reports, and return the files that have an import error."""
    if not reports and not gone:
        return set()
    now, start_paused = store.clock(), store.settings.dags_are_paused_at_creation
    with store.planning() as db:
        dag_files.forget(db, gone)
        errors = [
            dag_files.record(db, report, now, start_paused=start_paused) for report in reports
        ]
    store.ring("scheduler")
    return {report.fileloc for report, error in zip(reports, errors, strict=True) if error}


def _parse(store: Store, files: Collection[str]) -> list[ParseReport]:
    reports: list[ParseReport] = []
    with closing(Host(store, may_fork=len(files) > 1)) as host:  # One file is not worth a template.
        parser = Parser(host, reports.append)
        try:
            for fileloc in files:
                parser.request(fileloc)
            while not parser.is_idle:
                host.loop.turn()
        finally:
            parser.cancel_all()
    return sorted(reports, key=lambda report: report.fileloc)
