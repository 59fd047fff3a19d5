"""The `with` blocks that are open while a DAG file is evaluated, innermost last."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from airflow_lite.sdk.dag import DAG
    from airflow_lite.sdk.node import TaskNode
    from airflow_lite.sdk.task_group import TaskGroup


class SetupBlock(NamedTuple):
    """What a `with setup >> teardown:` block holds so far."""

    tasks: list[TaskNode]
    inner_ends: list[TaskNode]
    """The setups and teardowns of the blocks inside it."""


dags: list[DAG] = []
groups: list[TaskGroup] = []
setup_blocks: list[SetupBlock] = []
collections: list[list[DAG]] = []
"""The DAGs that registered themselves in each file that is being loaded."""


def current_dag() -> DAG | None:
    return dags[-1] if dags else None


def current_group(dag: DAG | None) -> TaskGroup | None:
    if groups and (dag is None or groups[-1].dag is dag):
        return groups[-1]
    return None if dag is None else dag.task_group
