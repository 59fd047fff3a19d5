"""A part of a DAG as a DAG of its own, and a DAG as an outline."""

import copy
import re
from collections.abc import Iterable, Iterator
from typing import Any


def subset(dag: Any, wanted: Any, *, downstream: bool, upstream: bool, parents: bool) -> Any:
    """`wanted` is task ids or a pattern. Edges to the tasks that are left out are dropped."""
    if isinstance(wanted, str | re.Pattern):
        wanted = [task_id for task_id in dag.task_dict if re.search(wanted, task_id)]
    tasks = [task for task in dag.tasks if task.task_id in wanted]
    kept = {task.task_id for task in tasks}
    for task in tasks:
        kept |= task.get_flat_relative_ids(upstream=False) if downstream else set()
        kept |= task.get_flat_relative_ids(upstream=True) if upstream else set()
    if parents:
        kept |= {name for task_id in kept for name in dag.task_dict[task_id].upstream_task_ids}
    part = copy.copy(dag)
    part.partial = len(kept) < len(dag.task_dict)
    part.task_dict = {name: copy.copy(task) for name, task in dag.task_dict.items() if name in kept}
    for task in part.tasks:
        task._dag = part
        task.upstream_task_ids = task.upstream_task_ids & kept
        task.downstream_task_ids = task.downstream_task_ids & kept
    return part


def outline(tasks: Iterable[Any], depth: int = 0) -> Iterator[str]:
    for task in sorted(tasks):
        yield f"{'    ' * depth}{task}"
        yield from outline(task.downstream_list, depth + 1)
