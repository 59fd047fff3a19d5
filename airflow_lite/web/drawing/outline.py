"""A DAG's tasks as a tree of groups, each level in the order in which it runs."""

import heapq
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from airflow_lite.core.graph import Graph
from airflow_lite.core.spec import GroupSpec, TaskSpec


@dataclass(eq=False)
class Item:
    """A task or a group. With neither spec, it is a task that only other versions have."""

    id: str
    label: str
    task: TaskSpec | None = None
    group: GroupSpec | None = None
    parent: "Item | None" = None
    children: list["Item"] = field(default_factory=list)
    task_ids: list[str] = field(default_factory=list)
    """Its own id, or those of all the tasks inside it."""

    @property
    def is_mapped(self) -> bool:
        return self.group.is_mapped if self.group else bool(self.task and self.task.expansion)

    @property
    def ancestors(self) -> list["Item"]:
        """The groups around it, the outermost first."""
        return [*self.parent.ancestors, self.parent] if self.parent else []


class Outline:
    def __init__(self, graph: Graph) -> None:
        self.top: list[Item] = []
        self.items: dict[str, Item] = {}
        self._groups = {group.group_id: group for group in graph.spec.groups}
        for task in _in_running_order(graph):
            label = task.display_name or task.task_id.removeprefix(f"{task.group_id}.")
            item = self._add(Item(task.task_id, label, task=task), task.group_id)
            for each in (item, *item.ancestors):
                each.task_ids.append(task.task_id)

    @property
    def has_groups(self) -> bool:
        return any(item.group for item in self.top)

    def add_strays(self, task_ids: Collection[str]) -> None:
        for task_id in task_ids:
            if task_id not in self.items:
                self._add(Item(task_id, task_id, task_ids=[task_id]), None)

    def shown(self, opened: Collection[str], level: list[Item] | None = None) -> Iterator[Item]:
        for item in self.top if level is None else level:
            yield item
            if item.id in opened:
                yield from self.shown(opened, item.children)

    def _add(self, item: Item, group_id: str | None) -> Item:
        if group := self._groups.get(group_id or ""):
            item.parent = self.items.get(group.group_id) or self._add(
                Item(group.group_id, group.label, group=group), group.parent_id
            )
        (item.parent.children if item.parent else self.top).append(item)
        self.items[item.id] = item
        return item


def _in_running_order(graph: Graph) -> Iterator[TaskSpec]:
    """Parents come before their children. Otherwise the order of the file is kept."""
    tasks = graph.spec.tasks
    position = {task.task_id: number for number, task in enumerate(tasks)}
    awaited = {task_id: len(parents) for task_id, parents in graph.upstream.items()}
    ready = [position[task_id] for task_id, count in awaited.items() if not count]
    while ready:
        task = tasks[heapq.heappop(ready)]
        yield task
        for child in task.downstream:
            awaited[child] -= 1
            if not awaited[child]:
                heapq.heappush(ready, position[child])
