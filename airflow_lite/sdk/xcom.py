"""XComs: the values that tasks leave for each other."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache, cached_property
from types import SimpleNamespace
from typing import Any

import msgspec

from airflow_lite.config.settings import current_settings
from airflow_lite.core.clock import utcnow
from airflow_lite.core.limits import LARGEST_XCOM, LONGEST_XCOM_KEY, check_shape, too_large
from airflow_lite.core.records import InstanceKey, XComRecord
from airflow_lite.core.requests import DeleteXComs, PullItem, PullXComs, PushXCom
from airflow_lite.core.spec import RETURN_KEY
from airflow_lite.sdk import xcom_codec
from airflow_lite.sdk.backend import ask
from airflow_lite.sdk.callables import determine_kwargs
from airflow_lite.sdk.dag_run import run_id_at
from airflow_lite.sdk.enums import NOTSET
from airflow_lite.sdk.module_loading import import_string
from airflow_lite.sdk.stored import Stored
from airflow_lite.sdk.task_options import as_list
from airflow_lite.sdk.xcom_arg import LazyItems

XCOM_RETURN_KEY = RETURN_KEY

unstored: dict[tuple[InstanceKey, str], str] = {}
"""What the running try can pull although the database lacks it, such as its own result."""


class _Rows(list[Any]):
    """Airflow's `get_many` gives a query, which is read in these ways too."""

    def all(self) -> list[Any]:
        return list(self)

    def first(self) -> Any:
        return self[0] if self else None

    def count(self, *value: Any) -> int:
        return super().count(*value) if value else len(self)


class BaseXCom(metaclass=Stored):
    """A subclass named in `[core] xcom_backend` can keep values elsewhere, and store references."""

    XCOM_RETURN_KEY = RETURN_KEY

    @staticmethod
    def serialize_value(value: Any, **place: Any) -> Any:
        return value

    @staticmethod
    def deserialize_value(result: Any) -> Any:
        return result.value

    @classmethod
    def set(
        cls,
        key: str,
        value: Any,
        task_id: str,
        dag_id: str,
        execution_date: Any = None,
        session: Any = None,
        *,
        run_id: str | None = None,
        map_index: int | None = -1,
    ) -> None:
        run_id = run_id or run_id_at(dag_id, execution_date)
        instance = InstanceKey(dag_id, run_id, task_id, -1 if map_index is None else map_index)
        ask(PushXCom(instance, key, stored_form(value, instance, key)))

    @classmethod
    def get_value(cls, *, ti_key: Any, key: str | None = None, session: Any = None) -> Any:
        place = {name: getattr(ti_key, name) for name in InstanceKey.__struct_fields__}
        return cls.get_one(key=key, **place)

    @classmethod
    def get_one(
        cls,
        execution_date: Any = None,
        key: str | None = None,
        task_id: str | None = None,
        dag_id: str = "",
        include_prior_dates: bool = False,
        session: Any = None,
        *,
        run_id: str | None = None,
        map_index: int | None = None,
    ) -> Any:
        found = cls.get_many(
            execution_date, key, task_id, dag_id, map_index, include_prior_dates, run_id=run_id
        )
        return found[0].value if found else None

    @classmethod
    def get_many(
        cls,
        execution_date: Any = None,
        key: str | None = None,
        task_ids: Any = None,
        dag_ids: Any = None,
        map_indexes: Any = None,
        include_prior_dates: bool = False,
        limit: int | None = None,
        session: Any = None,
        *,
        run_id: str | None = None,
    ) -> list[Any]:
        if not dag_ids:
            raise ValueError("Say which DAG's XComs are wanted.")
        filters = (
            as_list(task_ids) or None,
            key,
            as_list(map_indexes) or None,
            include_prior_dates,
        )
        rows = [
            _row(dag_id, record, value_of(dag_id, record))
            for dag_id in as_list(dag_ids)
            for record in pull(
                PullXComs(dag_id, run_id or run_id_at(dag_id, execution_date), *filters)
            )
        ]
        return _Rows(rows[:limit])

    @classmethod
    def delete(
        cls,
        key: Any = None,
        task_id: str = "",
        dag_id: str = "",
        run_id: str = "",
        map_index: int | None = None,
        *,
        xcoms: Any = None,
        session: Any = None,
    ) -> None:
        """Takes Airflow 3's key and place, or Airflow 2's rows."""
        if not task_id:
            for row in as_list(key if xcoms is None else xcoms):
                cls.delete(row.key, row.task_id, row.dag_id, row.run_id, row.map_index)
            return
        instance = InstanceKey(dag_id, run_id, task_id, -1 if map_index is None else map_index)
        ask(DeleteXComs(instance, key))

    @classmethod
    def clear(
        cls, *, dag_id: str, task_id: str, run_id: str, map_index: int | None = None, **_: Any
    ) -> None:
        cls.delete(None, task_id, dag_id, run_id, map_index)


@cache
def _custom_backend() -> Any:
    path = current_settings().xcom_backend
    backend = import_string(path) if path else BaseXCom
    return None if backend is BaseXCom else backend


def stored_form(value: Any, instance: InstanceKey, key: str) -> str:
    if backend := _custom_backend():
        place = msgspec.structs.asdict(instance) | {"key": key}
        value = backend.serialize_value(
            value, **determine_kwargs(backend.serialize_value, (), place)
        )
    what = f"The XCom {key[:40]!r}"
    if len(key) > LONGEST_XCOM_KEY:
        raise ValueError(f"{what} has a key of more than {LONGEST_XCOM_KEY} characters.")
    check_shape(value, what, LARGEST_XCOM)
    if len(text := xcom_codec.encode(value)) > LARGEST_XCOM:
        raise too_large(what, LARGEST_XCOM)
    return text


def value_of(dag_id: str, record: XComRecord) -> Any:
    value = xcom_codec.decode(record.value)
    backend = _custom_backend()
    return backend.deserialize_value(_row(dag_id, record, value)) if backend else value


def _row(dag_id: str, record: XComRecord, value: Any) -> SimpleNamespace:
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
