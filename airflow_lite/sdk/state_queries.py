"""Airflow 3's questions about any DAG's runs and tasks, which are asked through `ti`."""

from collections import defaultdict
from datetime import datetime

from airflow_lite.core.records import InstanceRecord
from airflow_lite.core.requests import FindInstances, GetDagSpec
from airflow_lite.sdk.backend import ask
from airflow_lite.sdk.dag_run import DagRun, stored_date
from airflow_lite.sdk.exceptions import DagRunNotFound


def tasks_of_group(dag_id: str, group_id: str) -> list[str]:
    """Return the ids of the tasks in a group, at any depth. An unknown group has none."""
    spec = ask(GetDagSpec(dag_id))
    if spec is None:
        return []
    inside = {group_id}
    while nested := {g.group_id for g in spec.groups if g.parent_id in inside} - inside:
        inside |= nested
    return [task.task_id for task in spec.tasks if task.group_id in inside]


def _instances(
    dag_id: str,
    map_index: int | None,
    task_ids: list[str] | None,
    task_group_id: str | None,
    logical_dates: list[datetime] | None,
    run_ids: list[str] | None,
) -> list[InstanceRecord]:
    if task_group_id:
        task_ids = [*(task_ids or ()), *tasks_of_group(dag_id, task_group_id)]
        if not task_ids:
            return []
    dates = [stored_date(date) for date in logical_dates or ()]
    found = ask(FindInstances(dag_id, run_ids or None, dates or None, task_ids or None))
    return [record for record in found if map_index in (None, record.map_index)]


class StateQueries:
    @staticmethod
    def get_task_states(
        dag_id: str,
        map_index: int | None = None,
        task_ids: list[str] | None = None,
        task_group_id: str | None = None,
        logical_dates: list[datetime] | None = None,
        run_ids: list[str] | None = None,
    ) -> dict[str, dict[str, str | None]]:
        """Return the states by run and task. A mapped instance is `<task_id>_<map_index>`."""
        states: dict[str, dict[str, str | None]] = defaultdict(dict)
        for one in _instances(dag_id, map_index, task_ids, task_group_id, logical_dates, run_ids):
            name = one.task_id if one.map_index < 0 else f"{one.task_id}_{one.map_index}"
            states[one.run_id][name] = one.state
        return dict(states)

    @staticmethod
    def get_ti_count(
        dag_id: str,
        map_index: int | None = None,
        task_ids: list[str] | None = None,
        task_group_id: str | None = None,
        logical_dates: list[datetime] | None = None,
        run_ids: list[str] | None = None,
        states: list[str] | None = None,
    ) -> int:
        found = _instances(dag_id, map_index, task_ids, task_group_id, logical_dates, run_ids)
        return sum(not states or record.state in states for record in found)

    @staticmethod
    def get_dr_count(
        dag_id: str,
        logical_dates: list[datetime] | None = None,
        run_ids: list[str] | None = None,
        states: list[str] | None = None,
    ) -> int:
        return len(DagRun.find(dag_id, run_ids, logical_dates, states))

    @staticmethod
    def get_dagrun_state(dag_id: str, run_id: str) -> str:
        if not (found := DagRun.find(dag_id, run_id)):
            raise DagRunNotFound(f"The DAG {dag_id} has no run {run_id!r}.")
        return str(found[0].state)
