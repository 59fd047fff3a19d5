"""Which tasks lie between a setup task and its teardown."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Self

from airflow_lite.sdk import scope
from airflow_lite.sdk.exceptions import AirflowException

if TYPE_CHECKING:
    from airflow_lite.sdk.node import TaskNode


class Block(list[Any]):
    """`with setup >> teardown:` puts the tasks that are made inside it between the two."""

    def __enter__(self) -> Self:
        if not all(task.is_setup or task.is_teardown for task in self._ends()):
            raise AirflowException("Only a setup or a teardown task can open a `with` block.")
        scope.setup_blocks.append(scope.SetupBlock([], []))
        return self

    def __exit__(self, *exception: object) -> None:
        made, inner_ends = scope.setup_blocks.pop()
        if scope.setup_blocks:
            scope.setup_blocks[-1].tasks.extend(made)
            scope.setup_blocks[-1].inner_ends.extend([*self._setups(), *self._teardowns()])
        inside = {task.task_id for task in (*made, *inner_ends)}
        work = [task for task in made if not (task.is_setup or task.is_teardown)] + inner_ends
        firsts = [task for task in work if not task.upstream_task_ids & inside] or work[:1]
        lasts = [task for task in work if not task.downstream_task_ids & inside] or work[-1:]
        for setup in self._setups():
            setup.set_downstream([task for task in firsts if task is not setup])
        for teardown in self._teardowns():
            teardown.set_upstream([task for task in lasts if task is not teardown])

    def add_task(self, task: Any) -> None:
        """Count a task that was made earlier as inside the block."""
        scope.setup_blocks[-1].tasks.extend(task.roots)

    def _ends(self) -> list[TaskNode]:
        return [task for item in self for task in item.roots]

    def _setups(self) -> list[TaskNode]:
        near = (t for end in self._ends() for t in ([end] if end.is_setup else end.upstream_list))
        return [task for task in near if task.is_setup]

    def _teardowns(self) -> list[TaskNode]:
        ends = self._ends()
        near = (t for end in ends for t in ([end] if end.is_teardown else end.downstream_list))
        return [task for task in near if task.is_teardown]


def setups_by_task(tasks: Iterable[TaskNode]) -> dict[str, list[str]]:
    """A setup covers what follows it up to its teardowns or, with none, all that follows it."""
    covering = defaultdict(list)
    for setup in (task for task in tasks if task.is_setup):
        covered = setup.get_flat_relative_ids()
        if teardowns := [task for task in setup.downstream_list if task.is_teardown]:
            covered &= {name for t in teardowns for name in t.get_flat_relative_ids(upstream=True)}
        for task_id in covered:
            covering[task_id].append(setup.task_id)
    return covering
