"""The tasks of a DAG, and the order among them."""

from __future__ import annotations

import heapq
from collections.abc import Iterable
from datetime import datetime
from graphlib import CycleError, TopologicalSorter
from typing import TYPE_CHECKING, Any, cast

from airflow_lite.core.errors import suggestion
from airflow_lite.core.limits import MOST_TASKS
from airflow_lite.sdk.exceptions import (
    AirflowDagCycleException,
    AirflowException,
    DuplicateTaskIdFound,
    TaskNotFound,
)
from airflow_lite.sdk.logging_mixin import LoggingMixin
from airflow_lite.sdk.node import TaskNode
from airflow_lite.sdk.task_group import TaskGroup
from airflow_lite.sdk.task_options import as_list

if TYPE_CHECKING:
    from airflow_lite.sdk.dag import DAG


class TaskGraph(LoggingMixin):
    dag_id: str
    task_group: TaskGroup
    start_date: datetime | None
    end_date: datetime | None
    is_airflow_1 = False

    def __init__(self) -> None:
        self.task_dict: dict[str, TaskNode] = {}
        self.task_group_dict: dict[str, TaskGroup] = {}
        self.edge_info: dict[str, dict[str, dict[str, str]]] = {}

    def __contains__(self, node_id: object) -> bool:
        return node_id in self.task_dict or node_id in self.task_group_dict

    def add_task(self, task: TaskNode, group: TaskGroup | None = None) -> None:
        task_id = task.task_id
        if task._dag is self and self.task_dict.get(task_id) is task:
            return
        if task._dag is not None and task._dag is not self:
            raise AirflowException(f"{task} is in the DAG {task.dag_id!r}, and cannot be moved.")
        if task_id in self.task_dict or task_id in self.task_group_dict:
            if self.is_airflow_1 and task_id in self.task_dict:
                self._merge(task, self.task_dict[task_id])
                return
            raise DuplicateTaskIdFound(f"The DAG {self.dag_id!r} has a task {task_id!r} already.")
        if len(self.task_dict) >= MOST_TASKS:
            raise AirflowException(f"A DAG may have {MOST_TASKS:,} tasks. Split {self.dag_id!r}.")
        start, end = self.start_date, self.end_date
        if start and (task.start_date is None or task.start_date < start):
            task.start_date = start
        if end and (task.end_date is None or task.end_date > end):
            task.end_date = end
        task._dag = cast("DAG", self)
        task.task_group = group = group or self.task_group
        self.task_dict[task_id] = group.children[task_id] = task

    def _merge(self, repeated: TaskNode, first: TaskNode) -> None:
        """Airflow 1.10 ran the first task of an id, and let later ones add to its edges."""
        self.log.warning("%s has two tasks %r. Only the first runs.", self, first.task_id)
        for name in ("_dag", "task_group", "upstream_task_ids", "downstream_task_ids"):
            setattr(repeated, name, getattr(first, name))

    def _remove_task(self, task_id: str) -> None:
        """Factories call this, as Airflow has no public way. They remove the edges themselves."""
        group = self.task_dict.pop(task_id).task_group or self.task_group
        del group.children[task_id]

    def add_tasks(self, tasks: Iterable[TaskNode]) -> None:
        for task in tasks:
            self.add_task(task)

    def __rshift__(self, tasks: Any) -> Any:
        """Airflow 1.10 let `dag >> task` put a task into a DAG."""
        self.add_tasks(as_list(tasks))
        return tasks

    def has_task(self, task_id: str) -> bool:
        return task_id in self.task_dict

    def has_task_group(self, task_group_id: str) -> bool:
        return task_group_id in self.task_group_dict

    def get_task(self, task_id: str, include_subdags: bool = False) -> Any:
        for graph in (self, *self.subdags) if include_subdags else (self,):
            if task_id in graph.task_dict:
                return graph.task_dict[task_id]
        raise TaskNotFound(
            f"The DAG {self.dag_id!r} has no task {task_id!r}.{suggestion(task_id, self.task_dict)}"
        )

    @property
    def tasks(self) -> list[TaskNode]:
        return list(self.task_dict.values())

    @property
    def task_ids(self) -> list[str]:
        return list(self.task_dict)

    @property
    def task_count(self) -> int:
        return len(self.task_dict)

    @property
    def roots(self) -> list[TaskNode]:
        return [task for task in self.tasks if not task.upstream_task_ids]

    @property
    def leaves(self) -> list[TaskNode]:
        return [task for task in self.tasks if not task.downstream_task_ids]

    @property
    def teardowns(self) -> list[TaskNode]:
        return [task for task in self.tasks if task.is_teardown]

    @property
    def owner(self) -> str:
        return ", ".join(sorted({task.owner for task in self.tasks}))

    @property
    def subdags(self) -> list[DAG]:
        direct = [task.subdag for task in self.task_dict.values() if task.subdag is not None]
        return [dag for child in direct for dag in (child, *child.subdags)]

    def set_dependency(self, upstream_task_id: str, downstream_task_id: str) -> None:
        self.get_task(upstream_task_id).set_downstream(self.get_task(downstream_task_id))

    def get_edge_info(self, upstream_task_id: str, downstream_task_id: str) -> dict[str, str]:
        return self.edge_info.get(upstream_task_id, {}).get(downstream_task_id, {})

    def set_edge_info(
        self, upstream_task_id: str, downstream_task_id: str, info: dict[str, str]
    ) -> None:
        self.edge_info.setdefault(upstream_task_id, {})[downstream_task_id] = info

    def partial_subset(
        self,
        task_ids_or_regex: Any = None,
        include_downstream: bool = False,
        include_upstream: bool = True,
        include_direct_upstream: bool = False,
        *,
        task_regex: Any = None,
    ) -> Any:
        """`task_regex` is Airflow 1.10's name for the first argument."""
        from airflow_lite.sdk.dag_parts import subset

        return subset(
            self,
            task_regex or task_ids_or_regex or (),
            downstream=include_downstream,
            upstream=include_upstream,
            parents=include_direct_upstream,
        )

    sub_dag = partial_subset

    def get_tree_view(self) -> str:
        from airflow_lite.sdk.dag_parts import outline

        return "".join(f"{line}\n" for line in outline(self.roots))

    def tree_view(self) -> None:
        print(self.get_tree_view(), end="")

    def topological_sort(self) -> list[TaskNode]:
        """Upstream tasks come first, then ids decide: a file may make its tasks from a set."""
        sorter = TopologicalSorter({t.task_id: sorted(t.upstream_task_ids) for t in self.tasks})
        try:
            sorter.prepare()
        except CycleError as error:
            cycle = " >> ".join(error.args[1])
            raise AirflowDagCycleException(
                f"The DAG {self.dag_id!r} has a cycle: {cycle}"
            ) from None
        ordered: list[TaskNode] = []
        ready: list[str] = []
        while sorter.is_active():
            for task_id in sorter.get_ready():
                heapq.heappush(ready, task_id)
            ordered.append(self.task_dict[heapq.heappop(ready)])
            sorter.done(ordered[-1].task_id)
        return ordered

    def check_cycle(self) -> bool:
        """Raises if there is one."""
        self.topological_sort()
        return False

    test_cycle = check_cycle


def check_cycle(dag: TaskGraph) -> None:
    dag.topological_sort()
