"""A run of a DAG, as tasks and callbacks see it."""

from __future__ import annotations

from datetime import datetime
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING, Any
from urllib.parse import quote, urlencode

from airflow_lite.config.settings import current_settings
from airflow_lite.core.clock import plain_utc, utcnow
from airflow_lite.core.records import RunRecord
from airflow_lite.core.requests import DagIdsWithRuns, FindInstances, FindRuns, MarkRun
from airflow_lite.core.states import RunState, RunType, TaskState
from airflow_lite.sdk.backend import ask
from airflow_lite.sdk.exceptions import AirflowException, DagRunNotFound
from airflow_lite.sdk.logging_mixin import LoggingMixin
from airflow_lite.sdk.record_view import RecordView
from airflow_lite.sdk.stored import Stored, stand_ins
from airflow_lite.sdk.task_options import as_list
from airflow_lite.sdk.timezone import as_moment

if TYPE_CHECKING:
    from airflow_lite.sdk.task_instance import TaskInstance


def stored_date(value: Any) -> datetime:
    return plain_utc(as_moment(value, "A run's date"))


def dag_page(dag_id: str, run_id: str | None = None, **more: Any) -> str:
    given = {name: v for name, v in {"dag_run_id": run_id, **more}.items() if v is not None}
    query = f"?{urlencode(given)}" if given else ""
    return f"{current_settings().base_url}/dags/{quote(dag_id, safe='')}/grid{query}"


class DagRun(RecordView, LoggingMixin, metaclass=Stored):
    record: RunRecord
    dag: Any = None
    partition_key = partition_date = None
    """No run here is of one partition."""

    def __init__(self, record: RunRecord | None = None, dag: Any = None, **fields: Any) -> None:
        """Users' tests make one from fields, such as `DagRun(run_id="x", conf={})`."""
        self.record = record or _made_up(fields)
        self.dag = dag

    def __repr__(self) -> str:
        return (
            f"<DagRun {self.dag_id} @ {self.execution_date}: {self.run_id}, state:{self.state}, "
            f"queued_at: {self.queued_at}. externally triggered: {self.external_trigger}>"
        )

    @property
    def logical_date(self) -> Any:
        return self.execution_date

    @property
    def is_backfill(self) -> bool:
        return self.record.run_type == RunType.BACKFILL_JOB

    @cached_property
    def triggering_user_name(self) -> str | None:
        """As the audit log has it."""
        record = self.record
        return (
            stand_ins().triggered_by(record.dag_id, record.run_id)
            if record.external_trigger
            else None
        )

    @classmethod
    def find(
        cls,
        dag_id: Any = None,
        run_id: Any = None,
        execution_date: Any = None,
        state: Any = None,
        external_trigger: bool | None = None,
        no_backfills: bool = False,
        run_type: Any = None,
        session: Any = None,
        execution_start_date: Any = None,
        execution_end_date: Any = None,
        *,
        logical_date: Any = None,
        logical_start_date: Any = None,
        logical_end_date: Any = None,
    ) -> list[DagRun]:
        """Return the matching runs, the earliest logical date first."""
        if not dag_id:
            dag_id = ask(DagIdsWithRuns())
        earliest = execution_start_date or logical_start_date
        latest = execution_end_date or logical_end_date
        filters: dict[str, Any] = {
            "run_ids": as_list(run_id),
            "dates": [stored_date(date) for date in as_list(execution_date or logical_date)],
            "states": [RunState(one) for one in as_list(state)],
            "run_types": [RunType(one) for one in as_list(run_type)],
            "earliest": earliest and stored_date(earliest),
            "latest": latest and stored_date(latest),
        }
        given = {name: value for name, value in filters.items() if value}
        return [
            cls(run)
            for one_id in as_list(dag_id)
            for run in reversed(ask(FindRuns(one_id, **given)))
            if external_trigger in (None, run.external_trigger)
            and not (no_backfills and run.run_type == RunType.BACKFILL_JOB)
        ]

    @staticmethod
    def generate_run_id(
        run_type: str, execution_date: Any = None, logical_date: Any = None, run_after: Any = None
    ) -> str:
        return f"{run_type}__{(run_after or logical_date or execution_date).isoformat()}"

    @property
    def consumed_dataset_events(self) -> list[Any]:
        module = import_module("airflow_lite.sdk.dataset_events")  # It imports this.
        by_dataset = module.TriggeringEvents(self, by_asset=False)
        return [event for events in by_dataset.values() for event in events]

    consumed_asset_events = consumed_dataset_events

    def get_dag(self) -> Any:
        if self.dag is None:
            raise AirflowException(f"The DAG of {self} is not loaded in this process.")
        return self.dag

    def get_state(self) -> RunState:
        return RunState(self.state)

    def set_state(self, state: str) -> None:
        ask(MarkRun(self.record.dag_id, self.record.run_id, RunState(state)))
        self.state = RunState(state)

    def refresh_from_db(self, session: Any = None) -> None:
        for record in ask(FindRuns(self.record.dag_id, run_ids=[self.record.run_id])):
            self._show(record)

    def get_task_instances(self, state: Any = None, session: Any = None) -> list[TaskInstance]:
        wanted = as_list(list(state) if isinstance(state, frozenset) else state)
        states = [one and TaskState(one) for one in wanted if one != "shutdown"]
        return self._instances(states=states or None)

    task_instances = property(get_task_instances)

    def get_task_instance(
        self, task_id: str, session: Any = None, *, map_index: int = -1
    ) -> TaskInstance | None:
        found = self._instances(task_ids=[task_id])
        return next((instance for instance in found if instance.map_index == map_index), None)

    def _instances(self, **filters: Any) -> list[TaskInstance]:
        view = import_module("airflow_lite.sdk.task_instance").TaskInstance  # It imports this.
        tasks = self.dag.task_dict if self.dag else {}
        found = ask(FindInstances(self.record.dag_id, run_ids=[self.record.run_id], **filters))
        return [view.of(record, tasks.get(record.task_id), self) for record in found]

    def get_previous_dagrun(self, state: Any = None, session: Any = None) -> DagRun | None:
        return self._previous(states=[RunState(state)] if state else None)

    def get_previous_scheduled_dagrun(self, session: Any = None) -> DagRun | None:
        return self._previous(run_types=[RunType.SCHEDULED, RunType.BACKFILL_JOB])

    def _previous(self, **filters: Any) -> DagRun | None:
        date = self.record.sort_date
        found = ask(FindRuns(self.record.dag_id, before=date, limit=1, **filters))
        return DagRun(found[0], self.dag) if found else None


def _made_up(fields: dict[str, Any]) -> RunRecord:
    date = fields.pop("logical_date", None) or fields.get("execution_date")
    start, end = fields.pop("data_interval", None) or (date, date)
    defaults = {"dag_id": "", "run_id": "", "run_type": RunType.MANUAL, "state": RunState.QUEUED}
    dates = {"execution_date": date, "data_interval_start": start, "data_interval_end": end}
    given = {name: value for name, value in fields.items() if value is not None}
    values: dict[str, Any] = defaults | dates | {"run_after": date or utcnow()} | given
    return RunRecord(**values)


def run_id_at(dag_id: str, execution_date: Any) -> str:
    if execution_date is None:
        raise ValueError("Give either a run_id or an execution_date.")
    for run in DagRun.find(dag_id, execution_date=execution_date):
        return run.record.run_id
    raise DagRunNotFound(f"The DAG {dag_id!r} has no run at {execution_date}.")
