"""TaskFlow: DAGs, tasks and groups written as decorated functions."""

from airflow_lite.sdk.decorators.dags import asset, dag, sdk_dag
from airflow_lite.sdk.decorators.groups import task_group
from airflow_lite.sdk.decorators.tasks import (
    DecoratedOperator,
    TaskDecorator,
    get_unique_task_id,
    task_decorator_factory,
)
from airflow_lite.sdk.decorators.variants import setup, task, teardown

__all__ = [
    "DecoratedOperator",
    "TaskDecorator",
    "asset",
    "dag",
    "get_unique_task_id",
    "sdk_dag",
    "setup",
    "task",
    "task_decorator_factory",
    "task_group",
    "teardown",
]
