"""XCom values, as JSON text that only task processes decode."""

from collections.abc import Mapping
from datetime import datetime

import msgspec
from sqlalchemy import bindparam, delete, insert, select

from airflow_lite.core.records import InstanceKey, XComRecord
from airflow_lite.core.requests import PullItem, PullXComs
from airflow_lite.core.spec import RETURN_KEY
from airflow_lite.store.columns import columns_of
from airflow_lite.store.database import Db
from airflow_lite.store.prepared import Prepared
from airflow_lite.store.tables import dag_run, task_instance, xcom

_DELETE_ALL = delete(xcom).where(
    xcom.c.dag_run_id == bindparam("run"),
    xcom.c.task_id == bindparam("task"),
    xcom.c.map_index == bindparam("index"),
)
_DELETE_ONE = _DELETE_ALL.where(xcom.c.key == bindparam("name"))
_REMOVE = Prepared(_DELETE_ONE)
_INSERT = Prepared(insert(xcom).inline())
_PULL = (
    select(*columns_of(xcom, XComRecord))
    .join_from(dag_run, xcom)
    .where(dag_run.c.dag_id == bindparam("dag"))
    .order_by(dag_run.c.sort_date.desc(), xcom.c.task_id, xcom.c.map_index, xcom.c.key)
)
_IS_LIVE = Prepared(select(task_instance.c.id).where(task_instance.c.token == bindparam("launch")))
_ONE = _PULL.order_by(None).where(
    dag_run.c.run_id == bindparam("run"),
    xcom.c.task_id == bindparam("task"),
    xcom.c.map_index == bindparam("index"),
    xcom.c.key == bindparam("name"),
)
_PULL_ONE = Prepared(_ONE)
_TIME_OF_ONE = Prepared(_ONE.with_only_columns(xcom.c.timestamp))
_MOST_SPLIT_RESULTS = 4
_split = msgspec.json.Decoder(list[msgspec.Raw]).decode
_split_results: dict[tuple[object, ...], list[msgspec.Raw]] = {}


def put(
    db: Db, dag_run_id: int, owner: InstanceKey, values: Mapping[str, str], now: datetime
) -> None:
    if not values:
        return
    target = {"run": dag_run_id, "task": owner.task_id, "index": owner.map_index}
    _REMOVE.write(db, [{**target, "name": key} for key in values])
    row = {name: getattr(owner, name) for name in owner.__struct_fields__}
    row |= {"dag_run_id": dag_run_id, "timestamp": now}
    _INSERT.write(db, [{**row, "key": key, "value": value} for key, value in values.items()])


def is_live(db: Db, token: str) -> bool:
    """Return whether a launch may still push."""
    return bool(_IS_LIVE.rows(db, launch=token))


def pull(db: Db, wanted: PullXComs) -> list[XComRecord]:
    match wanted:  # As for each argument of a TaskFlow function.
        case PullXComs(dag, run, [task], str(key), [index], False, offset=0, limit=None):
            rows = _PULL_ONE.rows(db, dag=dag, run=run, task=task, index=index, name=key)
            return [XComRecord(*row) for row in rows]
    query = _PULL
    if wanted.include_prior_dates:
        this = dag_run.alias()
        is_this = (this.c.dag_id == wanted.dag_id) & (this.c.run_id == wanted.run_id)
        date = select(this.c.sort_date).where(is_this).scalar_subquery()
        query = query.where(dag_run.c.sort_date <= date)
    else:
        query = query.where(dag_run.c.run_id == wanted.run_id)
    for column, values in (
        (xcom.c.task_id, wanted.task_ids),
        (xcom.c.map_index, wanted.map_indexes),
        (xcom.c.key, None if wanted.key is None else [wanted.key]),
    ):
        if values is not None:
            query = query.where(column.in_(values))
    query = query.offset(wanted.offset or None).limit(wanted.limit)
    return [XComRecord(*row) for row in db.execute(query, {"dag": wanted.dag_id})]


def pull_item(db: Db, wanted: PullItem) -> str | None:
    """Each instance of a mapped task asks for its own, so the list is read and split only once."""
    owner = wanted.instance
    place = {"dag": owner.dag_id, "run": owner.run_id, "task": owner.task_id}
    result = place | {"index": -1, "name": RETURN_KEY}
    version = (*place.values(), *_TIME_OF_ONE.rows(db, **result))
    if version not in _split_results:
        if len(_split_results) >= _MOST_SPLIT_RESULTS:
            del _split_results[next(iter(_split_results))]
        text = "".join(row.value for row in _PULL_ONE.rows(db, **result))
        _split_results[version] = _split(text) if text.startswith("[") else []
    items = _split_results[version]
    return bytes(items[wanted.index]).decode() if wanted.index < len(items) else None


def delete_all(db: Db, dag_run_id: int, task_id: str, index: int, key: str | None = None) -> None:
    target = {"run": dag_run_id, "task": task_id, "index": index, "name": key}
    db.execute(_DELETE_ALL if key is None else _DELETE_ONE, target)
