"""Dataset updates, and their delivery to the DAGs that wait for them."""

from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import delete, insert, select, update

from airflow_lite.core.launch import DatasetUpdate
from airflow_lite.core.records import DatasetEventRecord, InstanceKey
from airflow_lite.core.requests import FindDatasetEvents
from airflow_lite.store import changes
from airflow_lite.store.columns import columns_of, in_batches
from airflow_lite.store.database import Db
from airflow_lite.store.tables import (
    dag,
    dag_dependency,
    dag_run,
    dataset_delivery,
    dataset_event,
    dataset_event_alias,
)

event, delivery = dataset_event.c, dataset_delivery.c


class Delivery(NamedTuple):
    id: int
    uri: str
    timestamp: datetime
    interval_start: datetime | None
    interval_end: datetime | None
    """Of the run that made the update."""


def publish(db: Db, change: DatasetUpdate, source: InstanceKey | None, now: datetime) -> int:
    """Store an update, queue it for the DAGs that are not paused, and return its id."""
    row = {"uri": change.uri, "extra": change.extra, "timestamp": now}
    row["partition_key"] = change.partition_key
    if source:
        row |= {f"source_{name}": getattr(source, name) for name in source.__struct_fields__}
    event_id: int = db.execute(insert(dataset_event), row).inserted_primary_key[0]  # type: ignore[index]
    for alias in change.aliases:
        db.execute(insert(dataset_event_alias), {"event_id": event_id, "alias": alias})
    if change.partition_key is not None:
        return event_id  # It is not news of the whole asset, which is what schedules wait for.
    needs = dag_dependency.c
    consumers = db.execute(
        select(needs.dag_id, needs.target)
        .join_from(dag_dependency, dag)
        .where(needs.target.in_([change.uri, *change.aliases]), needs.kind == "consumes")
        .where(dag.c.is_active, ~dag.c.is_paused)
    ).all()
    for dag_id, uri in consumers:
        db.execute(insert(dataset_delivery), {"event_id": event_id, "dag_id": dag_id, "uri": uri})
        changes.note(db, dag_id)
    return event_id


def waiting(db: Db, dag_id: str) -> list[Delivery]:
    run = dag_run.c
    is_source = (run.dag_id == event.source_dag_id) & (run.run_id == event.source_run_id)
    query = (
        select(
            delivery.id,
            delivery.uri,
            event.timestamp,
            run.data_interval_start,
            run.data_interval_end,
        )
        .join_from(dataset_delivery, dataset_event)
        .outerjoin(dag_run, is_source)
        .where(delivery.dag_id == dag_id, delivery.dag_run_id.is_(None))
    )
    return [Delivery(*row) for row in db.execute(query)]


def consume(db: Db, deliveries: list[Delivery], dag_run_id: int) -> None:
    for ids in in_batches(each.id for each in deliveries):
        db.execute(
            update(dataset_delivery).where(delivery.id.in_(ids)).values(dag_run_id=dag_run_id)
        )


def withdraw(db: Db, deliveries: Iterable[Delivery]) -> None:
    for ids in in_batches(each.id for each in deliveries):
        is_waiting = delivery.id.in_(ids) & delivery.dag_run_id.is_(None)
        db.execute(delete(dataset_delivery).where(is_waiting))


def find_events(db: Db, wanted: FindDatasetEvents) -> list[DatasetEventRecord]:
    query = select(*columns_of(dataset_event, DatasetEventRecord)).order_by(event.id)
    if wanted.uri is not None:
        alias = dataset_event_alias.c
        through = select(alias.event_id).where(alias.alias == wanted.uri)
        is_alias = wanted.uri.startswith("alias:")
        query = query.where(event.id.in_(through) if is_alias else event.uri == wanted.uri)
    if wanted.earliest:
        query = query.where(event.timestamp >= wanted.earliest)
    if wanted.latest:
        query = query.where(event.timestamp <= wanted.latest)
    if wanted.dag_run_id is not None:
        consumed = select(delivery.event_id).where(delivery.dag_run_id == wanted.dag_run_id)
        query = query.where(event.id.in_(consumed))
    return [DatasetEventRecord(**row._asdict()) for row in db.execute(query)]
