"""Makes a DAG object that exists only in this process known to the database, while it is used."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from msgspec.structs import replace

from airflow_lite.core.errors import UserError
from airflow_lite.core.parse_report import ParseReport
from airflow_lite.core.records import DagRecord
from airflow_lite.operations.answers import own_store
from airflow_lite.parsing.refresh import refresh
from airflow_lite.sdk.dag import DAG
from airflow_lite.sdk.describe import describe
from airflow_lite.store import catalog, dag_files, jobs
from airflow_lite.store.database import Db, Store


@contextmanager
def stored(dag: DAG) -> Iterator[Store]:
    """One from outside the dags folder is stored paused, and is left inactive."""
    store, specs = own_store(), [describe(each) for each in (dag, *dag.subdags)]
    links = (task.link for spec in specs for task in spec.tasks if task.link)
    for dag_id in {link.dag_id for link in links if link.kind != "subdag"}:
        refresh(store, dag_id)  # With no scheduler, nothing else has parsed its file.
    is_deployed = _is_deployed(store, dag.fileloc)
    if not is_deployed:
        specs = [replace(spec, is_paused_upon_creation=True) for spec in specs]
    file = Path(dag.fileloc)
    source = file.read_text("utf-8-sig", "replace") if file.is_file() else ""
    report = ParseReport(fileloc=dag.fileloc, signature="", source=source, dags=tuple(specs))
    with store.planning() as db:
        if known := catalog.find(db, dag.dag_id):
            _refuse_to_displace(store, db, known, dag.fileloc)
        start_paused = store.settings.dags_are_paused_at_creation
        dag_files.record_dags(db, report, store.clock(), start_paused=start_paused)
    try:
        yield store
    finally:
        if not is_deployed:
            with store.planning() as db:
                dag_files.forget(db, [dag.fileloc])


def _is_deployed(store: Store, fileloc: str) -> bool:
    return Path(fileloc).resolve().is_relative_to(store.settings.dags_folder.resolve())


def _refuse_to_displace(store: Store, db: Db, known: DagRecord, fileloc: str) -> None:
    is_other = known.is_active and os.path.realpath(known.fileloc) != os.path.realpath(fileloc)
    if is_other and jobs.live_leader(store, db):
        raise UserError(
            f"A scheduler is running the DAG {known.dag_id!r} from {known.fileloc}, so the one in "
            f"{fileloc} cannot share its database. Set AIRFLOW_HOME to another folder for tests."
        )
