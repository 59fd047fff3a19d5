"""XComs. A value is sent as it is stored, and none of its classes is loaded."""

import json
from datetime import datetime
from typing import Any

from msgspec import Struct

from airflow_lite.core.errors import NotFound, UserError
from airflow_lite.store.reports import searches
from airflow_lite.web.api.endpoints import endpoint
from airflow_lite.web.api.resources.instances import OfIndex
from airflow_lite.web.api.shapes import Index, Paging, named, shaped, slice_of
from airflow_lite.web.api.subjects import INSTANCE, readable
from airflow_lite.web.auth.guard import requires_dag, signed_in
from airflow_lite.web.auth.permissions import READ
from airflow_lite.web.context import db
from airflow_lite.web.stored_secrets import masker_of_all_secrets


class XComKey(Struct):
    dag_id: str
    task_id: str
    map_index: int
    key: str
    execution_date: datetime
    timestamp: datetime


class XCom(XComKey):
    value: Any


class XComList(Struct):
    xcom_entries: list[XComKey]
    total_entries: int


class XComQuery(Paging):
    map_index: Index | None = None
    xcom_key: str | None = None


class XComForm(OfIndex):
    stringify: bool = True
    deserialize: bool = False


@endpoint(f"GET {INSTANCE}/xcomEntries", signed_in)
def get_xcom_entries(dag_id: str, dag_run_id: str, task_id: str, query: XComQuery) -> XComList:
    """List XComs without their values. Each id may be ~, for all."""
    owner = {"dag_run_id": named(dag_run_id), "task_id": named(task_id)}
    wanted = slice_of(query, **owner, map_index=query.map_index, key=query.xcom_key)
    rows, total = searches.xcoms(db(), readable([dag_id]), wanted).slice()
    return XComList([shaped(XComKey, row, execution_date=row.sort_date) for row in rows], total)


@endpoint(f"GET {INSTANCE}/xcomEntries/{{xcom_key*}}", requires_dag(READ))
def get_xcom_entry(
    dag_id: str, dag_run_id: str, task_id: str, xcom_key: str, query: XComForm
) -> XCom:
    """Get an XCom: as Python would print it or, with stringify=false, as JSON."""
    if query.deserialize:
        raise UserError("deserialize is not supported, since the webserver runs no user's code.")
    owner = {"dag_run_id": dag_run_id, "task_id": task_id, "map_index": query.map_index}
    wanted = slice_of(query, **owner, key=xcom_key)
    for row in searches.xcoms(db(), [dag_id], wanted, with_values=True).slice().rows:
        value = masker_of_all_secrets().value(json.loads(row.value, parse_constant=str), row.key)
        shown = str(value) if query.stringify else value
        return shaped(XCom, row, execution_date=row.sort_date, value=shown)
    raise NotFound(f"The task {task_id!r} has no XCom {xcom_key!r} in the run {dag_run_id}.")
