"""The fields of a DAG, under the names that Airflow prints."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any

from airflow_lite.core.clock import utcnow
from airflow_lite.core.records import DagRecord
from airflow_lite.core.schedules import Slot
from airflow_lite.core.spec import DagSpec


@dataclass
class Described:
    dag_id: str
    fileloc: str
    owners: str
    load_spec: Callable[[], DagSpec]
    """Most listings need no spec, and a large one is slow to read."""
    record: DagRecord | None = None
    """None for a DAG outside the dags folder."""
    parsed_at: datetime | None = None

    @cached_property
    def spec(self) -> DagSpec:
        return self.load_spec()

    @cached_property
    def next_slot(self) -> Slot | None:
        last = self.record.last_interval if self.record else None
        return self.spec.schedule.next_slot(last, self.spec.window, utcnow())


def _of_next_slot(moment: Callable[[Slot], datetime]) -> Callable[[Described], str | None]:
    return lambda dag: moment(dag.next_slot).isoformat() if dag.next_slot else None


FIELDS: dict[str, Callable[[Described], Any]] = {
    "dag_id": lambda dag: dag.dag_id,
    "dag_display_name": lambda dag: dag.spec.display_name or dag.dag_id,
    "root_dag_id": lambda dag: dag.spec.parent_dag_id,
    "is_paused": lambda dag: dag.record and dag.record.is_paused,
    "is_active": lambda dag: dag.record and dag.record.is_active,
    "is_subdag": lambda dag: dag.spec.parent_dag_id is not None,
    "last_parsed_time": lambda dag: dag.parsed_at and dag.parsed_at.isoformat(),
    "default_view": lambda dag: dag.spec.default_view or "grid",
    "fileloc": lambda dag: dag.fileloc,
    "owners": lambda dag: dag.owners.split(", ") if dag.owners else [],
    "description": lambda dag: dag.spec.description,
    "schedule_interval": lambda dag: dag.spec.schedule_summary,
    "tags": lambda dag: [{"name": tag} for tag in dag.spec.tags],
    "max_active_tasks": lambda dag: dag.spec.max_active_tasks,
    "max_active_runs": lambda dag: dag.spec.max_active_runs,
    "max_consecutive_failed_dag_runs": lambda dag: dag.spec.max_consecutive_failed_runs,
    "has_task_concurrency_limits": lambda dag: any(
        task.max_active_tis_per_dag is not None or task.max_active_tis_per_dagrun is not None
        for task in dag.spec.tasks
    ),
    "has_import_errors": lambda dag: bool(dag.record and dag.record.has_import_errors),
    "next_dagrun": _of_next_slot(lambda slot: slot.interval.start),
    "next_dagrun_data_interval_start": _of_next_slot(lambda slot: slot.interval.start),
    "next_dagrun_data_interval_end": _of_next_slot(lambda slot: slot.interval.end),
    "next_dagrun_create_after": _of_next_slot(lambda slot: slot.run_after),
}
