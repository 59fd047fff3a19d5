"""Updates of datasets, as a task reads and announces them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any

from msgspec.structs import replace

from airflow_lite.core.launch import DatasetUpdate
from airflow_lite.core.records import DatasetEventRecord
from airflow_lite.core.requests import FindDatasetEvents
from airflow_lite.sdk import xcom_codec
from airflow_lite.sdk.backend import ask
from airflow_lite.sdk.context import get_current_context
from airflow_lite.sdk.dag_run import DagRun
from airflow_lite.sdk.datasets import Asset, DatasetAlias, Metadata, NamedDataset, uri_of
from airflow_lite.sdk.record_view import RecordView


class DatasetEvent(RecordView):
    def __init__(self, record: DatasetEventRecord) -> None:
        self.record = record
        self.dataset = self.asset = Asset(uri=record.uri)

    def __repr__(self) -> str:
        return f"DatasetEvent(uri={self.uri!r}, extra={self.extra!r}, timestamp={self.timestamp})"

    @cached_property
    def source_dag_run(self) -> DagRun | None:
        runs = DagRun.find(self.source_dag_id, self.source_run_id) if self.source_dag_id else []
        return next(iter(runs), None)

    @property
    def source_task_instance(self) -> Any:
        run = self.source_dag_run
        return run and run.get_task_instance(self.source_task_id, map_index=self.source_map_index)


class _ByAsset:
    """Templates cannot make an Asset to index with, so they call these."""

    def __getitem__(self, key: Any) -> Any:
        raise NotImplementedError

    def for_asset(self, *, name: str | None = None, uri: str | None = None) -> Any:
        return self[next((a for a in self._assets() if a.name == name), None) or Asset(name, uri)]

    def for_asset_alias(self, *, name: str) -> Any:
        return self[DatasetAlias(name)]

    def _assets(self) -> list[Asset]:
        task = get_current_context()["task"]
        schedule = task.dag.timetable.dataset_condition
        known = (*task.inlets, *task.outlets, *(schedule.members() if schedule else ()))
        return [each for each in known if isinstance(each, Asset)]


class TriggeringEvents(_ByAsset, Mapping[Any, list[DatasetEvent]]):
    """The updates that started a run. Its keys are URIs in Airflow 2, and assets in Airflow 3."""

    def __init__(self, run: DagRun, *, by_asset: bool) -> None:
        self._run, self._by_asset = run, by_asset

    @cached_property
    def _events(self) -> dict[str, list[DatasetEvent]]:
        events: dict[str, list[DatasetEvent]] = {}
        for record in ask(FindDatasetEvents(dag_run_id=self._run.id)) if self._run.id else ():
            events.setdefault(record.uri, []).append(DatasetEvent(record))
        return events

    def __getitem__(self, key: Any) -> list[DatasetEvent]:
        return self._events.get(uri_of(key), [])

    def __contains__(self, key: object) -> bool:
        return uri_of(key) in self._events

    def __iter__(self) -> Iterator[Any]:
        condition = self._run.dag and self._run.dag.timetable.dataset_condition
        known = {member.uri: member for member in condition.members()} if condition else {}
        return (known.get(uri) or Asset(uri=uri) if self._by_asset else uri for uri in self._events)

    def __len__(self) -> int:
        return len(self._events)

    def __repr__(self) -> str:
        return repr(dict(self))


class InletEvents(_ByAsset):
    """`inlet_events[dataset]` is all of its updates, the oldest first."""

    def __init__(self, inlets: list[Any]) -> None:
        self._inlets = inlets

    def __getitem__(self, key: Any) -> list[DatasetEvent]:
        uri = uri_of(self._inlets[key] if isinstance(key, int) else key)
        return [DatasetEvent(record) for record in ask(FindDatasetEvents(uri=uri))]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._inlets)


class OutletEvent:
    def __init__(self) -> None:
        self.extra: dict[str, Any] = {}
        self.published: list[tuple[str, dict[str, Any]]] = []
        self.partition_keys: set[str] = set()

    def add_partitions(self, keys: str | Iterable[str]) -> None:
        """Make one update for each of these partitions, instead of one for the whole."""
        self.partition_keys.update([keys] if isinstance(keys, str) else map(str, keys))

    def add(self, dataset: Any, extra: dict[str, Any] | None = None) -> None:
        """Update `dataset` through the alias that this belongs to."""
        self.published.append((uri_of(dataset), extra or {}))


class OutletEvents(_ByAsset, Mapping[Any, OutletEvent]):
    """What the task wants to say with its updates, which are made if it succeeds."""

    def __init__(self) -> None:
        self._events: dict[str, OutletEvent] = {}

    def __getitem__(self, key: Any) -> OutletEvent:
        return self._events.setdefault(uri_of(key), OutletEvent())

    def __iter__(self) -> Iterator[str]:
        return iter(self._events)

    def __len__(self) -> int:
        return len(self._events)

    def note(self, metadata: Metadata) -> None:
        self[metadata.asset].extra.update(metadata.extra)
        if alias := metadata.alias:
            named = DatasetAlias(alias) if isinstance(alias, str) else alias
            self[named].add(metadata.asset, metadata.extra)

    def updates(self, outlets: Iterable[Any]) -> tuple[DatasetUpdate, ...]:
        """One dataset with one `extra` is one update, through however many aliases."""
        merged: dict[tuple[str, str], DatasetUpdate] = {}
        for outlet in (outlet for outlet in outlets if isinstance(outlet, NamedDataset)):
            if isinstance(outlet, Asset):
                through, published = outlet.aliases, [(outlet.uri, self[outlet].extra)]
            else:  # Airflow 2 also lets a task look an alias up by its bare name.
                through = (outlet.uri,)
                published = self[outlet].published or self[outlet.name].published
            for uri, extra in published:
                plain = xcom_codec.serialize(extra)
                earlier = merged.get((uri, repr(plain)), DatasetUpdate(uri)).aliases
                merged[uri, repr(plain)] = DatasetUpdate(uri, plain, earlier + through)
        return tuple(
            replace(update, partition_key=key)
            for update in merged.values()
            for key in sorted(self[update.uri].partition_keys) or [None]  # type: ignore[list-item]
        )
