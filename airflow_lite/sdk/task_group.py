"""Groups of tasks, which prefix their ids and are linked as one."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Self

from airflow_lite.core.limits import DEEPEST, too_deep
from airflow_lite.sdk import scope
from airflow_lite.sdk.default_args import snapshot
from airflow_lite.sdk.edges import Linkable
from airflow_lite.sdk.exceptions import (
    AirflowException,
    DuplicateTaskIdFound,
    TaskAlreadyInTaskGroup,
)
from airflow_lite.sdk.expansion import Expansion
from airflow_lite.sdk.identifiers import unused_id, validate_key
from airflow_lite.sdk.node import TaskNode

if TYPE_CHECKING:
    from airflow_lite.sdk.dag import DAG


class TaskGroup(Linkable):
    """The group with no id is the root, which each DAG has one of."""

    def __init__(
        self,
        group_id: str | None,
        prefix_group_id: bool = True,
        parent_group: TaskGroup | None = None,
        dag: DAG | None = None,
        default_args: dict[str, Any] | None = None,
        tooltip: str = "",
        ui_color: str = "CornflowerBlue",
        ui_fgcolor: str = "#000",
        add_suffix_on_collision: bool = False,
        group_display_name: str = "",
        doc_md: str | None = None,
    ) -> None:
        dag = dag or (parent_group.dag if parent_group else scope.current_dag())
        if dag is None:
            raise AirflowException(f"The TaskGroup {group_id!r} must be made inside a DAG.")
        self.dag: DAG = dag
        self.prefix_group_id = prefix_group_id
        self.default_args = snapshot(dict(default_args or {}))
        self.tooltip, self.ui_color, self.ui_fgcolor = tooltip, ui_color, ui_fgcolor
        self.group_display_name, self.doc_md = group_display_name, doc_md
        self.children: dict[str, TaskNode | TaskGroup] = {}
        self.parent_group: TaskGroup | None = None
        self.group_id = self._group_id = group_id
        self._depth = 0
        if group_id is not None:
            parent = parent_group or scope.current_group(dag) or dag.task_group
            self._join(parent, group_id, add_suffix_on_collision)

    def _join(self, parent: TaskGroup, name: str, may_rename: bool) -> None:
        if self.prefix_group_id or not (name and isinstance(name, str)):
            validate_key(name, 200)  # Otherwise it is in no task's id, and may be any text.
        self._depth = parent._depth + 1
        if self._depth > DEEPEST:
            raise too_deep(f"The TaskGroup {name!r}")
        if may_rename:
            name = unused_id(name, self.dag, parent.child_id(""))
        self._group_id, self.group_id = name, parent.child_id(name)
        if self.group_id in self.dag:
            raise DuplicateTaskIdFound(f"The DAG has a task or a group {self.group_id!r} already.")
        self.parent_group = parent
        self.default_args = parent.default_args | self.default_args
        parent.children[self.group_id] = self.dag.task_group_dict[self.group_id] = self

    def __repr__(self) -> str:
        return f"<TaskGroup: {self.group_id}>"

    def __enter__(self) -> Self:
        scope.groups.append(self)
        scope.dags.append(self.dag)
        return self

    def __exit__(self, *exception: object) -> None:
        scope.groups.pop()
        scope.dags.pop()

    def __iter__(self) -> Iterator[TaskNode]:
        for child in self.children.values():
            yield from child if isinstance(child, TaskGroup) else (child,)

    iter_tasks = __iter__

    @property
    def node_id(self) -> str | None:
        return self.group_id

    @property
    def dag_id(self) -> str:
        return self.dag.dag_id

    @property
    def label(self) -> str | None:
        return self.group_display_name or self._group_id

    @property
    def is_root(self) -> bool:
        return self.group_id is None

    @property
    def task_group(self) -> TaskGroup | None:
        return self.parent_group

    def child_id(self, label: str) -> str:
        return f"{self.group_id}.{label}" if self.group_id and self.prefix_group_id else label

    def get_child_by_label(self, label: str) -> TaskNode | TaskGroup:
        return self.children[self.child_id(label)]

    __getitem__ = get_child_by_label

    def add(self, task: Any) -> Any:
        """Move a task that is in no group into this one. It keeps its id."""
        if isinstance(task, TaskGroup):
            if task.parent_group is self:
                return task
            raise AirflowException(f"{task} cannot be moved. Make it with parent_group= instead.")
        for node in task.roots:
            node.dag = self.dag
            if node.task_group is not self and not node.task_group.is_root:
                raise TaskAlreadyInTaskGroup(f"{node} is in {node.task_group} already.")
            del node.task_group.children[node.task_id]
            self.children[node.task_id], node.task_group = node, self
        return task

    def get_task_group_dict(self) -> dict[str | None, TaskGroup]:
        inner = (child for child in self.children.values() if isinstance(child, TaskGroup))
        return {self.group_id: self} | {
            name: group for child in inner for name, group in child.get_task_group_dict().items()
        }

    def has_task(self, task: TaskNode) -> bool:
        return any(member.task_id == task.task_id for member in self)

    def iter_mapped_task_groups(self) -> Iterator[MappedTaskGroup]:
        group: TaskGroup | None = self
        while group is not None:
            if isinstance(group, MappedTaskGroup):
                yield group
            group = group.parent_group

    @property
    def roots(self) -> list[TaskNode]:
        members = {task.task_id: task for task in self}
        return [
            task for task in members.values() if members.keys().isdisjoint(task.upstream_task_ids)
        ]

    @property
    def leaves(self) -> list[TaskNode]:
        """What follows a group waits for its work, and not for its teardown tasks."""
        members = {task.task_id: task for task in self}
        if not members and self.dag.era == 3:  # Airflow 3 links across an empty group.
            return list(self._preceding)
        pending = [t for t in members.values() if members.keys().isdisjoint(t.downstream_task_ids)]
        last: dict[str, TaskNode] = {}
        for task in pending:
            if not task.is_teardown:
                last[task.task_id] = task
                continue
            before = [t for t in task.upstream_list if t.task_id in members]
            pending += [t for t in before if not (t.is_setup or _leads_to_work(t, members))]
        return list(last.values())

    def get_roots(self) -> Iterator[TaskNode]:
        return iter(self.roots)

    def get_leaves(self) -> Iterator[TaskNode]:
        return iter(self.leaves)

    @property
    def upstream_task_ids(self) -> set[str]:
        return {name for task in self.roots for name in task.upstream_task_ids}

    @property
    def downstream_task_ids(self) -> set[str]:
        after = {name for task in self.leaves for name in task.downstream_task_ids}
        return after - {task.task_id for task in self}

    @property
    def upstream_list(self) -> list[TaskNode]:
        return [self.dag.task_dict[name] for name in sorted(self.upstream_task_ids)]

    @property
    def downstream_list(self) -> list[TaskNode]:
        return [self.dag.task_dict[name] for name in sorted(self.downstream_task_ids)]


def _leads_to_work(task: TaskNode, members: dict[str, TaskNode]) -> bool:
    return any(
        name in members and not members[name].is_teardown for name in task.downstream_task_ids
    )


class MappedTaskGroup(TaskGroup):
    """Each task in it has one instance for each item of `expand_input`."""

    def __init__(self, expand_input: Expansion, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.expand_input = expand_input
        if len(list(self.iter_mapped_task_groups())) > 1:
            raise NotImplementedError(
                f"{self.group_id!r} is mapped inside a mapped group, and mapping does not nest."
            )

    def __exit__(self, *exception: object) -> None:
        self.set_upstream(self.expand_input.sources())
        super().__exit__(*exception)
