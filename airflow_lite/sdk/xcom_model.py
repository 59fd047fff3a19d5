"""`XCom`: reads and writes those of any task, and is the base of custom backends."""

from __future__ import annotations

from typing import Any

from airflow_lite.core.records import InstanceKey
from airflow_lite.core.requests import DeleteXComs, PullXComs, PushXCom
from airflow_lite.core.spec import RETURN_KEY
from airflow_lite.sdk.backend import ask
from airflow_lite.sdk.dag_run import run_id_at
from airflow_lite.sdk.stored import Stored
from airflow_lite.sdk.task_options import as_list
from airflow_lite.sdk.xcom import as_row, pull, stored_form, value_of

XCOM_RETURN_KEY = RETURN_KEY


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
            as_row(dag_id, record, value_of(dag_id, record))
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
