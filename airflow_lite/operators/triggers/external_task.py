"""Triggers that wait for the runs or tasks of a DAG."""

from collections.abc import AsyncIterator, Collection
from datetime import datetime
from typing import Any

from airflow_lite.operators.external_states import Awaited
from airflow_lite.operators.triggers.base import TriggerEvent
from airflow_lite.operators.triggers.polling import PollingTrigger


class WorkflowTrigger(PollingTrigger):
    """Fires `{"status": ...}` with success, failed or skipped."""

    fields = (
        "external_dag_id",
        "execution_dates",
        "external_task_ids",
        "external_task_group_id",
        "failed_states",
        "skipped_states",
        "allowed_states",
        "poke_interval",
        "soft_fail",
        "run_ids",
    )

    def __init__(
        self,
        external_dag_id: str,
        execution_dates: list[datetime] | None = None,
        external_task_ids: Collection[str] | None = None,
        external_task_group_id: str | None = None,
        failed_states: Collection[str] | None = None,
        skipped_states: Collection[str] | None = None,
        allowed_states: Collection[str] | None = None,
        poke_interval: float = 2.0,
        soft_fail: bool = False,
        run_ids: list[str] | None = None,
        logical_dates: list[datetime] | None = None,
    ) -> None:
        super().__init__()
        self.external_dag_id = external_dag_id
        self.execution_dates = logical_dates or execution_dates
        self.external_task_ids = list(external_task_ids or ())
        self.external_task_group_id = external_task_group_id
        self.failed_states = list(failed_states or ())
        self.skipped_states = list(skipped_states or ())
        self.allowed_states = list(allowed_states or ["success"])
        self.poke_interval = poke_interval
        self.soft_fail = soft_fail
        self.run_ids = run_ids

    def run(self) -> AsyncIterator[TriggerEvent]:
        return self.poll(self._status, self.poke_interval)

    def _status(self) -> dict[str, str] | None:
        verdict = Awaited(
            self.external_dag_id,
            self.execution_dates,
            self.run_ids,
            self.external_task_ids,
            self.external_task_group_id,
        ).verdict(self.allowed_states, self.failed_states, self.skipped_states)
        return {"status": verdict} if verdict else None


class DagStateTrigger(PollingTrigger):
    """Fires with its own `serialize()` once each of the runs is in one of the states."""

    fields = ("dag_id", "states", "execution_dates", "poll_interval", "run_ids")

    def __init__(
        self,
        dag_id: str,
        states: Collection[str],
        execution_dates: list[datetime] | None = None,
        poll_interval: float = 5.0,
        run_ids: list[str] | None = None,
    ) -> None:
        super().__init__()
        self.dag_id = dag_id
        self.states = list(states)
        self.execution_dates = execution_dates
        self.poll_interval = poll_interval
        self.run_ids = run_ids

    def run(self) -> AsyncIterator[TriggerEvent]:
        return self.poll(self._arrival, self.poll_interval)

    def _arrival(self) -> Any:
        awaited = Awaited(self.dag_id, self.execution_dates, self.run_ids)
        return awaited.verdict(self.states) and self.serialize()
