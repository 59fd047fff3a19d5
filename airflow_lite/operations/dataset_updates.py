"""Announces an update of a dataset from outside, or withdraws one that a DAG has not acted on."""

from collections.abc import Sequence

from airflow_lite.core.launch import DatasetUpdate
from airflow_lite.store import audit, datasets
from airflow_lite.store.database import Store
from airflow_lite.store.retry import retried


@retried
def announce(store: Store, update: DatasetUpdate, *, by: str) -> int:
    """Return the id of the event."""
    with store.intervening() as db:
        audit.record(db, "dataset.update", by, store.clock(), uri=update.uri)
        return datasets.publish(db, update, None, store.clock())


@retried
def withdraw(store: Store, dag_id: str, waiting: Sequence[datasets.Delivery], *, by: str) -> None:
    with store.intervening() as db:
        datasets.withdraw(db, waiting)
        uris = sorted({each.uri for each in waiting})
        audit.record(db, "dataset.withdraw", by, store.clock(), dag_id=dag_id, uris=uris)
