"""Updates of datasets that a DAG has been told of, while it still waits for others."""

from datetime import datetime

from msgspec import Struct

from airflow_lite.core.errors import NotFound
from airflow_lite.operations import dataset_updates
from airflow_lite.store import datasets
from airflow_lite.store.reports import relations
from airflow_lite.web.api.endpoints import endpoint
from airflow_lite.web.api.shapes import Sent
from airflow_lite.web.auth.guard import access, actor, requires_dag, signed_in
from airflow_lite.web.auth.permissions import EDIT, READ
from airflow_lite.web.context import db, store

_OF_DAG, _OF_DATASET = "/dags/{dag_id}/datasets/queuedEvent", "/datasets/queuedEvent/{uri*}"
Queues = dict[str, list[datasets.Delivery]]
"""By DAG id."""


class QueuedEvent(Struct):
    dag_id: str
    uri: str
    created_at: datetime


class QueuedEventList(Struct):
    queued_events: list[QueuedEvent]
    total_entries: int


class Before(Sent):
    before: datetime | None = None


@endpoint(f"GET {_OF_DAG}", requires_dag(READ))
@endpoint(f"GET {_OF_DATASET}", signed_in, name="get_dataset_queued_events")
def get_dag_queued_events(query: Before, dag_id: str = "", uri: str = "") -> QueuedEventList:
    """List queued updates, the earliest for each DAG and dataset."""
    earliest = {
        (each_dag, each.uri): QueuedEvent(each_dag, each.uri, each.timestamp)
        for each_dag, queue in _queues(dag_id, uri, query).items()
        for each in sorted(queue, key=lambda delivery: delivery.timestamp, reverse=True)
    }
    return QueuedEventList([earliest[key] for key in sorted(earliest)], len(earliest))


@endpoint(f"GET {_OF_DAG}/{{uri*}}", requires_dag(READ))
def get_dag_dataset_queued_event(dag_id: str, uri: str, query: Before) -> QueuedEvent:
    """Get the queued update of one dataset for one DAG."""
    return get_dag_queued_events(query, dag_id, uri).queued_events[0]


@endpoint(f"DELETE {_OF_DAG}", requires_dag(EDIT))
@endpoint(f"DELETE {_OF_DAG}/{{uri*}}", requires_dag(EDIT), name="delete_dag_dataset_queued_event")
@endpoint(f"DELETE {_OF_DATASET}", signed_in, name="delete_dataset_queued_events")
def delete_dag_queued_events(query: Before, dag_id: str = "", uri: str = "") -> None:
    """Forget queued updates."""
    queues = _queues(dag_id, uri, query)
    access().require_dags(EDIT, queues)
    for each_dag, queue in queues.items():
        dataset_updates.withdraw(store(), each_dag, queue, by=actor())


def _queues(dag_id: str, uri: str, query: Before) -> Queues:
    dag_ids = (
        {dag_id} if dag_id else {t.dag_id for t in relations.ties(db(), access().dags(), [uri])}
    )
    queues = {}
    for each_dag in sorted(dag_ids):
        queue = [each for each in datasets.waiting(db(), each_dag) if uri in ("", each.uri)]
        if queue := [each for each in queue if not query.before or each.timestamp < query.before]:
            queues[each_dag] = queue
    if not queues:
        raise NotFound("No such update of a dataset is queued.")
    return queues
