"""XComs: the values that tasks leave for each other."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

import msgspec

from airflow_lite.config.settings import current_settings
from airflow_lite.core.clock import utcnow
from airflow_lite.core.limits import LARGEST_XCOM, LONGEST_XCOM_KEY, check_shape, too_large
from airflow_lite.core.records import InstanceKey, InstanceRecord, XComRecord
from airflow_lite.core.requests import DeleteXComs, PullItem, PullXComs, PushXCom
from airflow_lite.core.spec import RETURN_KEY
from airflow_lite.sdk import xcom_codec
from airflow_lite.sdk.backend import ask, awaitable
from airflow_lite.sdk.callables import determine_kwargs
from airflow_lite.sdk.enums import NOTSET
from airflow_lite.sdk.module_loading import import_string
from airflow_lite.sdk.xcom_arg import LazyItems

if TYPE_CHECKING:
    from airflow_lite.core.launch import Launch
    from airflow_lite.sdk.node import TaskNode

unstored: dict[tuple[InstanceKey, str], str] = {}
"""What the running try can pull although the database lacks it, such as its own result."""


@cache
def _custom_backend() -> Any:
    if not (path := current_settings().xcom_backend):
        return None
    backend = import_string(path)
    return None if backend is import_string("airflow_lite.sdk.xcom_model.BaseXCom") else backend


def stored_form(value: Any, instance: InstanceKey, key: str, era: int = 2) -> str:
    if backend := _custom_backend():
        place = msgspec.structs.asdict(instance) | {"key": key}
        value = backend.serialize_value(
            value, **determine_kwargs(backend.serialize_value, (), place)
        )
    what = f"The XCom {key[:40]!r}"
    if len(key) > LONGEST_XCOM_KEY:
        raise ValueError(f"{what} has a key of more than {LONGEST_XCOM_KEY} characters.")
    check_shape(value, what, LARGEST_XCOM)
    keeps_tuples = era == 3 or current_settings().enable_xcom_pickling
    encode = xcom_codec.encode if keeps_tuples else xcom_codec.encode_as_airflow_2
    if len(text := encode(value)) > LARGEST_XCOM:
        raise too_large(what, LARGEST_XCOM)
    return text


def value_of(dag_id: str, record: XComRecord) -> Any:
    value = xcom_codec.decode(record.value)
    backend = _custom_backend()
    return backend.deserialize_value(as_row(dag_id, record, value)) if backend else value


def as_row(dag_id: str, record: XComRecord, value: Any) -> SimpleNamespace:
    return SimpleNamespace(**msgspec.structs.asdict(record) | {"dag_id": dag_id, "value": value})


def pull(request: PullXComs) -> list[XComRecord]:
    own = {
        (at.run_id, at.task_id, at.map_index, key): text
        for (at, key), text in unstored.items()
        if (at.dag_id, at.run_id) == (request.dag_id, request.run_id)
        and request.key in (None, key)
        and at.task_id in (request.task_ids or [at.task_id])
        and at.map_index in (request.map_indexes or [at.map_index])
    }
    stored = [r for r in ask(request) if (r.run_id, r.task_id, r.map_index, r.key) not in own]
    return [XComRecord(*place, text, utcnow()) for place, text in own.items()] + stored


def pull_item(dag_id: str, run_id: str, task_id: str, index: int) -> Any:
    """Return one item of a returned list without reading the rest, or `NOTSET` if it cannot be."""
    text = None if _custom_backend() else ask(PullItem(InstanceKey(dag_id, run_id, task_id), index))
    return NOTSET if text is None else xcom_codec.decode(text)


class LazyXComSequence(LazyItems):
    """What the instances of a mapped task pushed. One item can be read without the others."""

    def __init__(self, request: PullXComs) -> None:
        self._request = request

    @cached_property
    def _records(self) -> list[XComRecord]:
        return ask(self._request)

    def __len__(self) -> int:
        return len(self._records)

    def __iter__(self) -> Iterator[Any]:
        return (value_of(self._request.dag_id, record) for record in self._records)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice) or index < 0:
            return list(self)[index]
        one = ask(msgspec.structs.replace(self._request, offset=index, limit=1))
        return value_of(self._request.dag_id, one[0])


class XComMethods:
    """How a task instance pushes and pulls."""

    record: InstanceRecord
    task: Any
    dag_run: Any
    launch: Launch | None
    test_mode: bool

    @property
    def _era(self) -> int:
        return getattr(self.task and self.task._dag, "era", 2)

    def xcom_push(
        self, key: str, value: Any, execution_date: Any = None, session: Any = None
    ) -> None:
        instance, key = self.record.key, str(key)  # A loop's index makes a key too.
        text = stored_form(value, instance, key, self._era)
        has_run = self.dag_run.record.id != 0
        if self.test_mode or not has_run:
            unstored[instance, key] = text
        if has_run:
            ask(PushXCom(instance, key, text, self.launch.token if self.launch else None))

    def clear_xcom_data(self, session: Any = None) -> None:
        ask(DeleteXComs(self.record.key))

    def xcom_pull(
        self,
        task_ids: str | Iterable[str] | None = None,
        dag_id: str | None = None,
        key: str | None = RETURN_KEY,
        include_prior_dates: bool = False,
        session: Any = None,
        *,
        map_indexes: int | Iterable[int] | None = None,
        default: Any = None,
        run_id: str | None = None,
    ) -> Any:
        """Return one value, or a list for several tasks, several indexes or a mapped task."""
        is_airflow_3 = self._era == 3
        if task_ids is None and is_airflow_3:
            task_ids = self.record.task_id
        tasks = [task_ids] if isinstance(task_ids, str) else _listed(task_ids)
        indexes = [map_indexes] if isinstance(map_indexes, int) else _listed(map_indexes)
        dag_id, run_id = dag_id or self.record.dag_id, run_id or self.record.run_id
        key = None if key in (None, "") else str(key)
        records = pull(PullXComs(dag_id, run_id, tasks, key, indexes, include_prior_dates))
        if isinstance(task_ids, str | None) and isinstance(map_indexes, int | None):
            if not records:
                return default
            in_latest_run = [record for record in records if record.run_id == records[0].run_id]
            newest = max(in_latest_run, key=lambda record: record.timestamp)
            if newest.map_index < 0 or map_indexes is not None:
                return value_of(dag_id, newest)
            records = in_latest_run
        if indexes:
            records.sort(key=lambda record: indexes.index(record.map_index))
        values: dict[str, list[Any]] = {task_id: [] for task_id in tasks or ()}
        for record in records:
            values.setdefault(record.task_id, []).append(value_of(dag_id, record))
        keeps_gaps = is_airflow_3 or current_settings().dag_defaults == "airflow1"
        missing = [default] if keeps_gaps else []
        return [value for of_task in values.values() for value in of_task or missing]

    axcom_push, axcom_pull = awaitable("xcom_push"), awaitable("xcom_pull")

    def item_of(self, source: TaskNode, index: int) -> Any:
        return pull_item(source.dag_id, self.record.run_id, source.task_id, index)

    def output_of(self, source: TaskNode, key: str) -> Any:
        """Return what an `XComArg` stands for in this instance, or `NOTSET`."""
        group = source.get_closest_mapped_task_group()
        is_alongside = group is not None and group is self.task.get_closest_mapped_task_group()
        place = (source.dag_id, self.record.run_id, [source.task_id], key)
        if source.get_needs_expansion() and not is_alongside:
            return LazyXComSequence(PullXComs(*place))
        records = pull(PullXComs(*place, [self.record.map_index if is_alongside else -1]))
        return value_of(source.dag_id, records[0]) if records else NOTSET


def _listed(items: Iterable[Any] | None) -> list[Any] | None:
    return None if items is None else list(items)
