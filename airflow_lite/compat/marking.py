"""`airflow.api.common.mark_tasks`, with which callbacks end runs and overrule tasks."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from airflow_lite.compat.sessions import release
from airflow_lite.core.records import InstanceRecord, RunRecord
from airflow_lite.core.states import RunState, TaskState
from airflow_lite.operations.answers import own_store
from airflow_lite.operations.mark import mark, mark_run, run_marks
from airflow_lite.operations.selection import Selection, select_instances
from airflow_lite.sdk.dag import DAG
from airflow_lite.sdk.dag_run import run_id_at
from airflow_lite.sdk.task_instance import TaskInstance
from airflow_lite.store import runs

_BY = "task"


def set_state(
    tasks: Iterable[Any],
    execution_date: Any = None,
    upstream: bool = False,
    downstream: bool = False,
    future: bool = False,
    past: bool = False,
    state: str = TaskState.SUCCESS,
    commit: bool = False,
    session: Any = None,
    *,
    run_id: str | None = None,
) -> list[TaskInstance]:
    """Each task may come with a map index. Without `commit`, only return what would change."""
    changed: dict[int, InstanceRecord] = {}
    for task, *indexes in (each if isinstance(each, tuple) else (each,) for each in tasks):
        run = _run(task.dag_id, run_id, execution_date)
        selection = Selection(
            dag_id=task.dag_id,
            task_ids=[task.task_id],
            map_indexes=indexes or None,
            run_ids=None if past or future else [run.run_id],
            earliest=run.sort_date if future and not past else None,
            latest=run.sort_date if past and not future else None,
            upstream=upstream,
            downstream=downstream,
        )
        with own_store().reading() as db:
            changed |= {i.id: i for i in select_instances(db, selection) if i.state != state}
    if commit:
        release(session)
        mark(own_store(), list(changed.values()), TaskState(state), by=_BY)
    return [TaskInstance.of(record) for record in changed.values()]


def _end_run(
    state: RunState,
    dag: DAG,
    execution_date: Any = None,
    commit: bool = False,
    session: Any = None,
    *,
    run_id: str | None = None,
) -> list[TaskInstance]:
    run = _run(dag.dag_id, run_id, execution_date)
    with own_store().reading() as db:
        changed = [TaskInstance.of(record) for record, _ in run_marks(db, run, state)]
    if commit:
        release(session)
        mark_run(own_store(), dag.dag_id, run.run_id, state, by=_BY)
    return changed


set_dag_run_state_to_success = partial(_end_run, RunState.SUCCESS)
set_dag_run_state_to_failed = partial(_end_run, RunState.FAILED)
set_dag_run_state_to_queued = set_dag_run_state_to_running = partial(_end_run, RunState.QUEUED)


def _run(dag_id: str, run_id: str | None, execution_date: Any) -> RunRecord:
    run_id = run_id or run_id_at(dag_id, execution_date)
    with own_store().reading() as db:
        return runs.get(db, dag_id, run_id)
