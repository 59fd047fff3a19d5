"""Datasets and their updates."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from msgspec import Struct

from airflow_lite.core.errors import NotFound, suggestion
from airflow_lite.core.launch import DatasetUpdate
from airflow_lite.core.requests import FindDatasetEvents
from airflow_lite.core.states import RunState
from airflow_lite.operations import dataset_updates
from airflow_lite.store import datasets
from airflow_lite.store.database import Row
from airflow_lite.store.reports import relations, searches
from airflow_lite.store.reports.paging import Page, Visible
from airflow_lite.web.api.endpoints import endpoint
from airflow_lite.web.api.shapes import Id, Index, Names, Ordering, Sent, id_of, shaped, slice_of
from airflow_lite.web.api.subjects import RUN, readable, run_of
from airflow_lite.web.auth.guard import access, actor, requires, requires_dag, signed_in
from airflow_lite.web.auth.permissions import DAGS, EDIT, READ
from airflow_lite.web.context import db, masker, store

_ALL = Page(1, 1_000_000)


class Consumer(Struct):
    dag_id: str


class Producer(Struct):
    dag_id: str
    task_id: str


class Dataset(Struct):
    id: int
    uri: str
    consuming_dags: list[Consumer] = []
    producing_tasks: list[Producer] = []


class DatasetList(Struct):
    datasets: list[Dataset]
    total_entries: int


class DatasetQuery(Ordering):
    uri_pattern: str = ""
    dag_ids: Names = []


class StartedRun(Struct):
    dag_id: str
    run_id: str
    logical_date: datetime
    state: RunState
    start_date: datetime | None
    end_date: datetime | None
    data_interval_start: datetime | None
    data_interval_end: datetime | None


class DatasetEvent(Struct):
    id: int
    dataset_id: int
    dataset_uri: str
    extra: dict[str, Any]
    timestamp: datetime
    source_dag_id: str | None
    source_run_id: str | None
    source_task_id: str | None
    source_map_index: int
    created_dagruns: list[StartedRun]


class DatasetEventList(Struct):
    dataset_events: list[DatasetEvent]
    total_entries: int


class DatasetEventQuery(Ordering):
    dataset_id: Id | None = None
    source_dag_id: str | None = None
    source_run_id: str | None = None
    source_task_id: str | None = None
    source_map_index: Index | None = None


class NewDatasetEvent(Sent):
    dataset_uri: str
    extra: dict[str, Any] | None = None


@endpoint("GET /datasets", signed_in)
def get_datasets(query: DatasetQuery) -> DatasetList:
    """List datasets."""
    known = [Dataset(id_of(uri), uri) for uri in _uris(readable(query.dag_ids), query.uri_pattern)]
    page, total = slice_of(query).cut(known, {"id": "id", "uri": "uri"})
    return DatasetList(_with_ties(page), total)


@endpoint("GET /datasets/{uri*}", signed_in)
def get_dataset(uri: str) -> Dataset:
    """Get a dataset."""
    return _with_ties([Dataset(id_of(uri), _known(uri))])[0]


@endpoint("GET /datasets/events", signed_in)
def get_dataset_events(query: DatasetEventQuery) -> DatasetEventList:
    """List updates of datasets."""
    among = {name: getattr(query, name) for name in query.__struct_fields__ if "source" in name}
    if query.dataset_id is not None:
        among["uri"] = next((uri for uri in _uris(None) if id_of(uri) == query.dataset_id), "")
    rows, total = searches.dataset_events(db(), _readers_dags(), slice_of(query, **among)).slice()
    return DatasetEventList(_events(rows), total)


@endpoint("POST /datasets/events", requires(EDIT, DAGS))
def create_dataset_event(body: NewDatasetEvent) -> DatasetEvent:
    """Announce an update of a dataset, which starts the DAGs that wait for it."""
    update = DatasetUpdate(_known(body.dataset_uri), (body.extra or {}) | {"from_rest_api": True})
    event_id = dataset_updates.announce(store(), update, by=actor())
    return _events(searches.dataset_events(db(), None, slice_of(body, id=event_id)).slice().rows)[0]


@endpoint(f"GET {RUN}/upstreamDatasetEvents", requires_dag(READ))
def get_upstream_dataset_events(dag_id: str, dag_run_id: str) -> DatasetEventList:
    """List the updates that started a run."""
    wanted = FindDatasetEvents(dag_run_id=run_of(dag_id, dag_run_id).id)
    found = datasets.find_events(db(), wanted)
    return DatasetEventList(_events(found), len(found))


def _readers_dags() -> Visible:
    """An update from outside belongs to no DAG, and is for those who may read at least one."""
    if (visible := access().dags()) is not None and not visible:
        access().require(READ, DAGS)
    return visible


def _uris(visible: Visible, search: str = "") -> list[str]:
    return [row.uri for row in relations.datasets(db(), visible, search, _ALL).rows]


def _known(uri: str) -> str:
    if uri not in (known := _uris(access().dags())):
        raise NotFound(f"There is no dataset {uri!r}.{suggestion(uri, known)}")
    return uri


def _with_ties(page: Sequence[Dataset]) -> list[Dataset]:
    by_uri = {each.uri: each for each in page}
    for tie in relations.ties(db(), access().dags(), list(by_uri)):
        if tie.kind == "consumes":
            by_uri[tie.target].consuming_dags.append(Consumer(tie.dag_id))
        else:
            by_uri[tie.target].producing_tasks.append(Producer(tie.dag_id, tie.task_id))
    return list(page)


def _events(rows: Sequence[Row]) -> list[DatasetEvent]:
    started = defaultdict(list)
    for run in relations.started_runs(db(), access().dags(), [row.id for row in rows]):
        started[run.event_id].append(shaped(StartedRun, run, logical_date=run.sort_date))
    return [
        shaped(
            DatasetEvent,
            row,
            dataset_id=id_of(row.uri),
            dataset_uri=row.uri,
            extra=masker().value(row.extra),
            created_dagruns=started[row.id],
        )
        for row in rows
    ]
