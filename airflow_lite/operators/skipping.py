"""Lets a task rule out tasks downstream of it. They are skipped when its result is stored."""

from collections.abc import Iterable
from typing import Any

from airflow_lite.core.errors import suggestion
from airflow_lite.sdk.context import get_current_context
from airflow_lite.sdk.exceptions import AirflowException
from airflow_lite.sdk.logging_mixin import LoggingMixin

Branches = str | Iterable[str] | None


class SkipMixin(LoggingMixin):
    def skip(self, *args: Any, **kwargs: Any) -> None:
        """Takes Airflow 2's `(dag_run, execution_date, tasks)` and Airflow 3's `(ti, tasks)`."""
        tasks = kwargs["tasks"] if "tasks" in kwargs else args[:3][-1]
        ti = args[0] if args else kwargs.get("ti")
        if not hasattr(ti, "rule_out"):
            ti = get_current_context()["ti"]
        self._rule_out(ti, {task.task_id for task in tasks})

    def skip_all_except(self, ti: Any, branch_task_ids: Branches) -> None:
        """Skip the direct downstream tasks, except the chosen ones and whatever follows those."""
        dag = ti.task.dag
        chosen = {task_id for name in _names(branch_task_ids) for task_id in _starts(dag, name)}
        self.log.info("Following %s", sorted(chosen))
        followed = chosen.union(
            *(dag.get_task(task_id).get_flat_relative_ids(upstream=False) for task_id in chosen)
        )
        self._rule_out(ti, set(ti.task.downstream_task_ids) - followed)

    def _rule_out(self, ti: Any, task_ids: set[str]) -> None:
        if task_ids:
            self.log.info("Skipping %s", sorted(task_ids))
            ti.rule_out(sorted(task_ids))


def skip_downstream(task: Any, ti: Any) -> None:
    """Skip all that follows a task or, as it asks, only its direct followers. Teardowns stay."""
    reaches_all = task.ignore_downstream_trigger_rules
    tasks = task.get_flat_relatives() if reaches_all else task.downstream_list
    task.skip(ti, [each for each in tasks if not each.is_teardown])


def _names(branches: Any) -> list[str]:
    if branches is None:
        return []
    is_several = isinstance(branches, Iterable) and not isinstance(branches, str)
    names = list(branches) if is_several else [branches]
    if not all(isinstance(name, str) for name in names):
        raise AirflowException(
            f"A branch must choose a task id, several task ids or None, not {branches!r}."
        )
    return names


def _starts(dag: Any, name: str) -> list[str]:
    """Return the task of that id, or the first tasks of the group of that id."""
    if name in dag.task_dict:
        return [name]
    if group := dag.task_group_dict.get(name):
        return [task.task_id for task in group.roots]
    raise AirflowException(
        f"The branch chose {name!r}, which is no task of DAG {dag.dag_id!r}."
        + suggestion(name, dag.task_dict)
    )
