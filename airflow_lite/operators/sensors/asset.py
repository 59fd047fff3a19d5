"""Waits for updates of an asset in the middle of a run."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, ClassVar

import msgspec

from airflow_lite.core.clock import plain_utc
from airflow_lite.core.requests import FindDatasetEvents
from airflow_lite.operators.sensors.base import BaseSensorOperator, PokeReturnValue
from airflow_lite.sdk.backend import ask
from airflow_lite.sdk.dataset_events import DatasetEvent
from airflow_lite.sdk.datasets import NamedDataset
from airflow_lite.sdk.exceptions import AirflowFailException
from airflow_lite.sdk.timezone import as_moment


@dataclass(kw_only=True)
class _MomentOfRun:
    field: ClassVar[str]
    offset: timedelta = timedelta()

    def __call__(self, context: Any, jinja_env: Any = None) -> datetime:
        moment: datetime | None = getattr(context["dag_run"], self.field)
        if moment is None:
            raise AirflowFailException(f"This run has no {self.field}. Use RunAfter().")
        return moment + self.offset


class RunStart(_MomentOfRun):
    field = "start_date"


class RunAfter(_MomentOfRun):
    field = "run_after"


class LogicalDate(_MomentOfRun):
    field = "logical_date"


class DataIntervalStart(_MomentOfRun):
    field = "data_interval_start"


class DataIntervalEnd(_MomentOfRun):
    field = "data_interval_end"


class AssetEventSensor(BaseSensorOperator):
    """Its result is the updates that match, as `process_result` leaves them."""

    template_fields: Sequence[str] = (
        *("partition_key", "partition_key_regexp_pattern", "extra", "after", "before"),
    )

    def __init__(
        self,
        *,
        asset: NamedDataset,
        after: Any = None,
        before: Any = None,
        ascending: bool = True,
        limit: int | None = None,
        partition_key: str | None = None,
        partition_key_regexp_pattern: str | None = None,
        extra: dict[str, str] | None = None,
        expected_count: int = 1,
        count_policy: str = "minimum",
        process_result: Callable[[list[Any]], list[Any]] | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.asset, self.after, self.before, self.extra = asset, after, before, extra
        self.partition_key = partition_key
        self.partition_key_regexp_pattern = partition_key_regexp_pattern
        self.ascending, self.limit, self.process_result = ascending, limit, process_result
        self.expected_count, self.count_policy = expected_count, count_policy
        if problem := self._problem():
            raise ValueError(f"The sensor {self.task_id!r} {problem}.")
        if asset not in self.inlets:
            self.inlets = [*self.inlets, asset]

    def _problem(self) -> str | None:
        if not isinstance(self.asset, NamedDataset):
            return f"needs an Asset or an AssetAlias, not {self.asset!r}"
        if not any(getattr(self, name) for name in AssetEventSensor.template_fields):
            return f"needs one of {', '.join(AssetEventSensor.template_fields)}"
        if self.count_policy not in ("minimum", "exact"):
            return f"takes the count_policy minimum or exact, not {self.count_policy!r}"
        if self.expected_count < 0:
            return "cannot have a negative expected_count"
        needed = self.expected_count + (self.count_policy == "exact")
        least = 1 if self.process_result else max(needed, 1)
        is_short = self.limit is not None and self.limit < least
        return f"needs a limit of at least {least}" if is_short else None

    def poke(self, context: Any) -> PokeReturnValue:
        after, before = (_moment(bound, context) for bound in (self.after, self.before))
        wanted = FindDatasetEvents(self.asset.uri, earliest=after, latest=before)
        events: list[Any] = [DatasetEvent(record) for record in ask(wanted) if self._fits(record)]
        events = events[:: 1 if self.ascending else -1][: self.limit]
        events = self.process_result(events) if self.process_result else events
        excess = len(events) - self.expected_count
        self.log.info("Found %d updates, and %d are expected", len(events), self.expected_count)
        is_done = excess == 0 if self.count_policy == "exact" else excess >= 0
        return PokeReturnValue(is_done, [_as_data(event) for event in events])

    def _fits(self, event: Any) -> bool:
        key, pattern = event.partition_key, self.partition_key_regexp_pattern
        return (
            self.partition_key in (None, key)
            and (pattern is None or bool(key and re.search(pattern, key)))
            and (self.extra or {}).items() <= event.extra.items()
        )


def _moment(bound: Any, context: Any) -> datetime | None:
    if isinstance(bound, _MomentOfRun):
        bound = bound(context)
    return plain_utc(as_moment(bound, "after or before")) if bound else None


def _as_data(event: Any) -> Any:
    if not isinstance(event, DatasetEvent):
        return event
    fields = msgspec.structs.asdict(event.record)
    return fields | {"timestamp": event.record.timestamp.isoformat()}
