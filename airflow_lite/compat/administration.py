"""The functions of `airflow.api` with which maintenance DAGs look things up and delete DAGs."""

from typing import Any

from airflow_lite.compat.control import trigger_dag
from airflow_lite.compat.orm.configured import Pool
from airflow_lite.operations import dags
from airflow_lite.operations.answers import own_store
from airflow_lite.sdk.dag_run import DagRun, run_id_at
from airflow_lite.sdk.exceptions import PoolNotFound, TaskInstanceNotFound
from airflow_lite.sdk.task_instance import TaskInstance


def get_dag_run_state(dag_id: str, execution_date: Any) -> dict[str, str]:
    return {"state": DagRun.find(dag_id, run_id_at(dag_id, execution_date))[0].state}


def get_task_instance(dag_id: str, task_id: str, execution_date: Any) -> TaskInstance:
    found = TaskInstance.get_task_instance(dag_id, run_id_at(dag_id, execution_date), task_id)
    if found is None:
        raise TaskInstanceNotFound(f"The run at {execution_date} has no task {task_id!r}.")
    return found


def delete_dag(dag_id: str, session: Any = None) -> None:
    dags.delete(own_store(), dag_id, by="task")


def get_pool(name: str, session: Any = None) -> Any:
    if (pool := Pool.get_pool(name)) is None:
        raise PoolNotFound(f"There is no pool {name!r}.")
    return pool


def create_pool(name: str, slots: int, description: str = "", session: Any = None) -> Any:
    return Pool.create_or_update_pool(name, int(slots), description, include_deferred=False)


get_pools, delete_pool = Pool.get_pools, Pool.delete_pool


def _summary(pool: Any) -> tuple[str, int, str]:
    return pool.pool, pool.slots, pool.description


class Client:
    """`airflow.api.client.local_client.Client`."""

    def __init__(self, api_base_url: Any = None, auth: Any = None, session: Any = None) -> None:
        """It acts on this deployment, whatever it is given."""

    trigger_dag = staticmethod(trigger_dag)
    delete_dag = staticmethod(delete_dag)

    def get_pool(self, name: str) -> tuple[str, int, str]:
        return _summary(get_pool(name))

    def get_pools(self) -> list[tuple[str, int, str]]:
        return [_summary(pool) for pool in get_pools()]

    def create_pool(self, name: str, slots: int, description: str = "") -> tuple[str, int, str]:
        return _summary(create_pool(name, slots, description))

    def delete_pool(self, name: str) -> tuple[str, int, str]:
        summary = self.get_pool(name)
        delete_pool(name)
        return summary
