"""Copies of stored rows, as they are handed to tasks, commands and pages."""

from datetime import datetime
from typing import Any

from airflow_lite.core.codec import Data, Value
from airflow_lite.core.schedules import Interval
from airflow_lite.core.states import RunState, RunType, TaskState


class RunOptions(Value, frozen=True):
    """How a backfill, a mark or running one task by hand departs from an ordinary run."""

    only_tasks: tuple[str, ...] | None = None
    ignore_pause: bool = False
    ignore_upstream: bool = False
    ignore_past: bool = False
    mark_success: bool = False
    pool: str | None = None
    marked: RunState | None = None
    """What a person has marked the run as. It goes on only for its teardowns."""


class RunRecord(Data, kw_only=True):
    id: int = 0
    dag_id: str
    run_id: str
    run_type: RunType
    state: RunState
    execution_date: datetime | None = None
    """The logical date. With Airflow 3's defaults a triggered run may have none."""
    data_interval_start: datetime | None = None
    data_interval_end: datetime | None = None
    run_after: datetime
    queued_at: datetime | None = None
    start_date: datetime | None = None
    end_date: datetime | None = None
    external_trigger: bool = False
    clear_number: int = 0
    conf: dict[str, Any] = {}
    options: RunOptions = RunOptions()
    dag_hash: str | None = None
    """The version of the DAG that the run last ran with."""

    @property
    def sort_date(self) -> datetime:
        """Where the run stands among the others of its DAG."""
        return self.execution_date or self.run_after


class InstanceKey(Value, frozen=True):
    dag_id: str
    run_id: str
    task_id: str
    map_index: int = -1


class InstanceRecord(Data, kw_only=True):
    id: int = 0
    dag_run_id: int = 0
    dag_id: str
    run_id: str
    task_id: str
    map_index: int = -1
    state: TaskState | None = None
    try_number: int = 0
    max_tries: int = 0
    operator: str | None = None
    pool: str = "default_pool"
    pool_slots: int = 1
    queue: str = "default"
    priority_weight: int = 1
    queued_dttm: datetime | None = None
    start_date: datetime | None = None
    end_date: datetime | None = None
    duration: float | None = None
    hostname: str | None = None
    job_id: int | None = None
    pid: int | None = None

    @property
    def key(self) -> InstanceKey:
        return InstanceKey(self.dag_id, self.run_id, self.task_id, self.map_index)


class XComRecord(Data):
    run_id: str
    task_id: str
    map_index: int
    key: str
    value: str
    """JSON text. Only task processes decode it."""
    timestamp: datetime


class ConnectionRecord(Data, kw_only=True):
    conn_id: str
    conn_type: str | None = None
    description: str | None = None
    host: str | None = None
    schema: str | None = None
    login: str | None = None
    password: str | None = None
    port: int | None = None
    extra: str | None = None


class DatasetEventRecord(Data, kw_only=True):
    id: int
    uri: str
    extra: dict[str, Any] = {}
    timestamp: datetime
    source_dag_id: str | None = None
    source_run_id: str | None = None
    source_task_id: str | None = None
    source_map_index: int = -1
    partition_key: str | None = None


class DagRecord(Data, kw_only=True):
    dag_id: str
    fileloc: str
    is_paused: bool
    is_active: bool
    """False once its file no longer defines it."""
    has_import_errors: bool
    dag_hash: str
    """The current version."""
    spec_digest: str
    is_never_due: bool = False
    """Its start date moves with the clock, ahead of its schedule."""
    owners: str = ""
    description: str | None = None
    last_interval_start: datetime | None = None
    last_interval_end: datetime | None = None
    """The latest interval that the schedule has dealt with."""
    next_dagrun: datetime | None = None
    next_dagrun_create_after: datetime | None = None

    @property
    def last_interval(self) -> Interval | None:
        start, end = self.last_interval_start, self.last_interval_end
        return Interval(start, end) if start and end else None

    def holds(self, options: RunOptions) -> str | None:
        """Return why a run with these options may start no task now, or None if it may."""
        if not self.is_active:
            return f"The DAG is no longer defined in {self.fileloc}."
        if self.has_import_errors:
            return f"The DAG's file, {self.fileloc}, cannot be loaded."
        return "The DAG is paused." if self.is_paused and not options.ignore_pause else None
