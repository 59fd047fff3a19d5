"""Dataset updates, and those among them that a DAG has yet to act on."""

from collections import defaultdict
from contextlib import suppress
from itertools import islice
from typing import Any

from sqlalchemy import Table, func, insert, select

from airflow_lite.core.limits import LONGEST_URI
from airflow_lite.store import catalog
from airflow_lite.store.database import Db, Store
from airflow_lite.store.datasets import delivery, event
from airflow_lite.store.importing import values
from airflow_lite.store.importing.report import Report
from airflow_lite.store.importing.source import Old, Source
from airflow_lite.store.tables import dataset_delivery, dataset_event

_EVENTS_AT_ONCE = 2000


def copy_datasets(source: Source, store: Store, report: Report) -> None:
    noun = "asset" if source.major == 3 else "dataset"
    if not source.present(f"{noun}_event"):
        return
    table, uris = source.table(f"{noun}_event"), {}
    ids_by_uri = defaultdict(list)  # An asset that was renamed has a row for each name.
    for row in source.all_rows(noun):
        if len(row["uri"]) > LONGEST_URI:
            report.remark("datasets left out (their URI is too long)", row["uri"][:80])
        else:
            uris[row["id"]] = row["uri"]
            ids_by_uri[row["uri"]].append(row["id"])
    for uri, ids in ids_by_uri.items():
        _copy_events(source, store, table, table.c[f"{noun}_id"].in_(ids), uri, report)
    waiting = [row for row in source.all_rows(f"{noun}_dag_run_queue") if row[f"{noun}_id"] in uris]
    with store.planning() as db:
        for row in waiting:
            _queue(db, uris[row[f"{noun}_id"]], row)


def _copy_events(
    source: Source, store: Store, table: Table, is_its: Any, uri: str, report: Report
) -> None:
    query = source.select(table).where(is_its).order_by(table.c.timestamp)
    with store.reading() as db:
        if latest := db.scalar(select(func.max(event.timestamp)).where(event.uri == uri)):
            query = query.where(table.c.timestamp > latest)
    rows = (_event(uri, row) for row in source.rows(query))
    while some := list(islice(rows, _EVENTS_AT_ONCE)):
        with store.writing() as db:
            db.execute(insert(dataset_event), some)
        report.imported["dataset events"] += len(some)


def _event(uri: str, row: Old) -> dict[str, Any]:
    kept = ("timestamp", "source_dag_id", "source_run_id", "source_task_id")
    index = -1 if row["source_map_index"] is None else row["source_map_index"]
    found = {name: row[name] for name in kept} | {"uri": uri, "source_map_index": index}
    with suppress(ValueError):
        return found | {"extra": values.json_object(row["extra"])}
    return found | {"extra": {}}


def _queue(db: Db, uri: str, waiting: Old) -> None:
    """Deliver the latest update, unless the DAG has it already or has had it."""
    event_id = db.scalar(select(func.max(event.id)).where(event.uri == uri))
    row = {"event_id": event_id, "dag_id": waiting["target_dag_id"], "uri": uri}
    is_delivered = db.scalar(select(delivery.id).filter_by(**row).limit(1))
    if event_id and not is_delivered and catalog.find(db, row["dag_id"]):
        db.execute(insert(dataset_delivery), row)
