"""Runs a whole DAG as one task."""

from enum import Enum
from typing import Any

from airflow_lite.core.clock import utcnow
from airflow_lite.core.records import RunRecord
from airflow_lite.core.requests import ClearInstances, FindInstances, FindRuns, TriggerRun
from airflow_lite.core.schedules import Interval
from airflow_lite.core.spec import DagLink
from airflow_lite.core.states import RunState, TaskState
from airflow_lite.operators.sensors.base import BaseSensorOperator
from airflow_lite.operators.trigger_dag_run import run_conf
from airflow_lite.sdk.backend import ask
from airflow_lite.sdk.exceptions import AirflowException, AirflowTaskTimeout

_FIRST_PAUSE = 0.2
_LONGEST_PAUSE = 10


class SkippedStatePropagationOptions(Enum):
    """Which skipped leaves of the sub-DAG make the tasks after it skip."""

    ALL_LEAVES = "all_leaves"
    ANY_LEAF = "any_leaf"


class SubDagOperator(BaseSensorOperator):
    """It always reschedules, so it never holds a slot that the sub-DAG's tasks are waiting for."""

    ui_color = "#555"
    ui_fgcolor = "#fff"

    def __init__(
        self,
        subdag: Any,
        *,
        conf: dict[str, Any] | None = None,
        propagate_skipped_state: SkippedStatePropagationOptions | None = None,
        executor: Any = None,
        session: Any = None,
        **kwargs: Any,
    ) -> None:
        """`executor` and `session` mean nothing here: the scheduler runs the sub-DAG's tasks."""
        super().__init__(**kwargs)
        if not self.has_dag():
            raise AirflowException(f"SubDagOperator {self.task_id!r} needs a DAG: pass dag=.")
        prefix = f"{self.dag.dag_id}."
        if subdag.dag_id not in (prefix + self.task_id, prefix + kwargs["task_id"]):
            raise AirflowException(
                f"The sub-DAG's id must be {prefix + self.task_id!r}, not {subdag.dag_id!r}."
            )
        subdag.parent_dag = self.dag
        self.subdag = subdag
        self.conf = conf
        self.propagate_skipped_state = propagate_skipped_state
        self.mode = "reschedule"

    def dag_link(self) -> DagLink:
        return DagLink("subdag", self.subdag.dag_id)

    def poke(self, context: Any) -> bool:
        ti = context["ti"]
        found = ask(FindRuns(self.subdag.dag_id, run_ids=[ti.run_id]))
        if not found:
            self._start(ti.launch.run)
        elif found[0].state == RunState.SUCCESS:
            self._propagate_skips(ti)
            return True
        elif found[0].state == RunState.FAILED:
            if ti.launch.resumptions:
                raise AirflowException(f"The sub-DAG {self.subdag.dag_id} failed.")
            # A new try runs again what failed in the one before.
            ask(ClearInstances(self.subdag.dag_id, [ti.run_id], only_failed=True))
        if self.execution_timeout and utcnow() - ti.start_date > self.execution_timeout:
            raise AirflowTaskTimeout(f"The sub-DAG took more than {self.execution_timeout}.")
        return False

    def _start(self, parent: RunRecord) -> None:
        start, end = parent.data_interval_start, parent.data_interval_end
        ask(
            TriggerRun(
                self.subdag.dag_id,
                parent.run_id,
                parent.execution_date,
                run_conf(parent.conf if self.conf is None else self.conf),
                run_type=parent.run_type,
                interval=Interval(start, end) if start and end else None,
            )
        )

    def _propagate_skips(self, ti: Any) -> None:
        if self.propagate_skipped_state is None:
            return
        leaf_ids = [task.task_id for task in self.subdag.leaves]
        leaves = ask(FindInstances(self.subdag.dag_id, [ti.run_id], task_ids=leaf_ids))
        needs_all = self.propagate_skipped_state is SkippedStatePropagationOptions.ALL_LEAVES
        if (all if needs_all else any)(leaf.state == TaskState.SKIPPED for leaf in leaves):
            self._rule_out(ti, set(self.downstream_task_ids))

    def _pause_after(self, pokes: int) -> float:
        return min(_FIRST_PAUSE * pokes, _LONGEST_PAUSE, self.poke_interval)
