"""Answers the requests of user code, one handler for each kind."""

import os
from functools import cache, singledispatch
from typing import Any

from airflow_lite.config.settings import Settings, current_settings
from airflow_lite.core import requests
from airflow_lite.core.errors import UserError
from airflow_lite.core.states import FAILED
from airflow_lite.operations.clear import clear
from airflow_lite.operations.mark import mark, mark_run
from airflow_lite.operations.selection import Selection, select_instances
from airflow_lite.operations.trigger import trigger
from airflow_lite.store import (
    catalog,
    connections,
    datasets,
    instances,
    kept_state,
    runs,
    variables,
    xcoms,
)
from airflow_lite.store.database import Store

_BY = "task"


@singledispatch
def answer(request: requests.Request[Any], store: Store) -> Any:
    raise NotImplementedError(f"{type(request).__name__} has no handler")


def direct_backend() -> requests.Backend:
    """Answer from a connection of this process, for user code that has no supervisor."""
    return lambda request: answer(request, own_store())


def own_store() -> Store:
    return _opened(current_settings(), os.getpid())


@cache
def _opened(settings: Settings, _pid: int) -> Store:
    """One for each process id, because a connection must not cross a fork."""
    return Store.open(settings, create=True)


def _reads(kind: type, query: Any) -> None:
    def handler(request: Any, store: Store) -> Any:
        with store.reading() as db:
            return query(db, request)

    answer.register(kind, handler)


_reads(requests.PullXComs, xcoms.pull)
_reads(requests.DagIdsWithRuns, lambda db, _: runs.dag_ids(db))
_reads(requests.PullItem, xcoms.pull_item)
_reads(requests.FindRuns, runs.find)
_reads(requests.FindInstances, instances.find)
_reads(requests.FindDatasetEvents, datasets.find_events)
_reads(requests.GetDag, lambda db, request: catalog.find(db, request.dag_id))


@answer.register
def _get_dag_spec(request: requests.GetDagSpec, store: Store) -> Any:
    with store.reading() as db:
        dag = catalog.find(db, request.dag_id)
        return catalog.spec_of(db, dag.dag_id, dag.dag_hash) if dag else None


@answer.register
def _get_variable(request: requests.GetVariable, store: Store) -> str | None:
    with store.reading() as db:
        record = variables.find(db, request.key, store.cipher)
    return record.value if record else None


@answer.register
def _set_variable(request: requests.SetVariable, store: Store) -> None:
    record = variables.VariableRecord(request.key, request.value, request.description)
    with store.planning() as db:  # Two tasks may be making the same key.
        variables.put(db, record, store.cipher)


@answer.register
def _delete_variable(request: requests.DeleteVariable, store: Store) -> bool:
    with store.writing() as db:
        return variables.remove(db, request.key)


@answer.register
def _get_connection(request: requests.GetConnection, store: Store) -> Any:
    with store.reading() as db:
        return connections.find(db, request.conn_id, store.cipher)


@answer.register
def _push_xcom(request: requests.PushXCom, store: Store) -> None:
    with store.writing() as db:
        if store.server and not store.server.can_hold(request.value):
            raise UserError(f"The XCom {request.key!r} is too large: {store.server.size_advice}")
        if request.token is None or xcoms.is_live(db, request.token):
            run = runs.get(db, request.instance.dag_id, request.instance.run_id)
            xcoms.put(db, run.id, request.instance, {request.key: request.value}, store.clock())


@answer.register
def _delete_xcoms(request: requests.DeleteXComs, store: Store) -> None:
    key = request.instance
    with store.writing() as db:
        run = runs.get(db, key.dag_id, key.run_id)
        xcoms.delete_all(db, run.id, key.task_id, key.map_index, request.key)


@answer.register
def _get_state(request: requests.GetState, store: Store) -> str | None:
    with store.reading() as db:
        return kept_state.find(db, request, store.clock())


@answer.register
def _change_state(request: requests.ChangeState, store: Store) -> None:
    with store.planning() as db:  # Two tasks may be making the same key of an asset.
        if store.server and not store.server.can_hold(request.value or ""):
            raise UserError(f"The state {request.key!r} is too large: {store.server.size_advice}")
        if request.token is None or xcoms.is_live(db, request.token):
            kept_state.change(db, request, store.clock())


@answer.register
def _trigger_run(request: requests.TriggerRun, store: Store) -> Any:
    return trigger(store, request, by=_BY)


@answer.register
def _set_run_interval(request: requests.SetRunInterval, store: Store) -> None:
    with store.writing() as db:
        runs.set_interval(db, request.dag_run_id, request.interval)


@answer.register
def _clear_instances(request: requests.ClearInstances, store: Store) -> int:
    selection = Selection(
        dag_id=request.dag_id,
        run_ids=request.run_ids,
        task_ids=request.task_ids,
        map_indexes=request.map_indexes,
        states=FAILED if request.only_failed else None,
    )
    with store.reading() as db:
        targets = select_instances(db, selection)
    clear(store, targets, by=_BY)
    return len(targets)


@answer.register
def _mark_instance(request: requests.MarkInstance, store: Store) -> None:
    key = request.instance
    selection = Selection(
        dag_id=key.dag_id, run_ids=[key.run_id], task_ids=[key.task_id], map_indexes=[key.map_index]
    )
    with store.reading() as db:
        targets = select_instances(db, selection)
    mark(store, targets, request.state, by=_BY)


@answer.register
def _mark_run(request: requests.MarkRun, store: Store) -> None:
    mark_run(store, request.dag_id, request.run_id, request.state, by=_BY)
