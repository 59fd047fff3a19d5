"""A task in one run: the `ti` of the context."""

from __future__ import annotations

import getpass
from collections.abc import Iterable
from datetime import timedelta
from functools import cached_property, partialmethod
from typing import Any, NamedTuple

from airflow_lite.config.settings import current_settings
from airflow_lite.core.launch import Launch
from airflow_lite.core.records import InstanceRecord
from airflow_lite.core.requests import (
    ClearInstances,
    FindInstances,
    GetDagSpec,
    MarkInstance,
)
from airflow_lite.core.states import RunState, TaskState
from airflow_lite.sdk.backend import ask
from airflow_lite.sdk.context import Context
from airflow_lite.sdk.context_values import context_for
from airflow_lite.sdk.dag_run import DagRun, dag_page
from airflow_lite.sdk.logging_mixin import LoggingMixin
from airflow_lite.sdk.node import TaskNode
from airflow_lite.sdk.record_view import RecordView
from airflow_lite.sdk.state_queries import StateQueries
from airflow_lite.sdk.stored import Stored
from airflow_lite.sdk.xcom import XComMethods


class TaskInstanceKey(NamedTuple):
    dag_id: str
    task_id: str
    run_id: str
    try_number: int = 1
    map_index: int = -1

    @property
    def primary(self) -> tuple[str, str, str, int]:
        return self.dag_id, self.task_id, self.run_id, self.map_index


class TaskInstance(RecordView, XComMethods, StateQueries, LoggingMixin, metaclass=Stored):
    record: InstanceRecord
    state: TaskState | None
    pid: int | None
    task: Any = None
    launch: Launch | None = None
    """Set on the instance that this process runs."""
    test_mode = False
    ruled_out: tuple[str, ...] = ()
    rendered_map_index: str | None = None
    next_method: str | None = None

    def __init__(
        self,
        task: TaskNode,
        execution_date: Any = None,
        run_id: str | None = None,
        state: TaskState | None = None,
        map_index: int = -1,
    ) -> None:
        """Users' code makes one to ask about another task, or to test an operator."""
        self.task = task
        if run_id is None:
            found = DagRun.find(task.dag_id, None, execution_date) if execution_date else []
            made_up = DagRun(dag_id=task.dag_id, run_id="manual", execution_date=execution_date)
            self.dag_run = found[0] if found else made_up
            self.dag_run.dag, run_id = task._dag, self.dag_run.run_id
        self.record = InstanceRecord(
            dag_id=task.dag_id,
            run_id=run_id,
            task_id=task.task_id,
            map_index=map_index,
            state=state,
        )

    @classmethod
    def of(
        cls, record: InstanceRecord, task: Any = None, run: DagRun | None = None
    ) -> TaskInstance:
        instance = object.__new__(cls)
        instance.record, instance.task = record, task
        if run is not None:
            instance.dag_run = run
        return instance

    def __repr__(self) -> str:
        index = f" map_index={self.map_index}" if self.map_index >= 0 else ""
        return f"<TaskInstance: {self.dag_id}.{self.task_id} {self.run_id}{index} [{self.state}]>"

    @cached_property
    def dag_run(self) -> DagRun:
        run = DagRun(dag=self.task and self.task._dag, dag_id=self.dag_id, run_id=self.run_id)
        run.refresh_from_db()
        return run

    def get_dagrun(self, session: Any = None) -> DagRun:
        return self.dag_run

    @property
    def logical_date(self) -> Any:
        return self.dag_run.execution_date

    execution_date = logical_date

    @property
    def key(self) -> TaskInstanceKey:
        return TaskInstanceKey(
            self.dag_id, self.task_id, self.run_id, self.try_number, self.map_index
        )

    @property
    def prev_attempted_tries(self) -> int:
        return self.record.try_number

    _try_number = prev_attempted_tries

    @property
    def next_try_number(self) -> int:
        return self.record.try_number + 1

    @property
    def task_display_name(self) -> str:
        return str(self.task.task_display_name if self.task else self.task_id)

    @property
    def operator_name(self) -> str | None:
        return self.task.operator_name if self.task else self.record.operator

    @property
    def executor_config(self) -> Any:
        return self.task.executor_config if self.task else {}

    @property
    def run_as_user(self) -> str | None:
        return self.task.run_as_user if self.task else None

    @property
    def is_mapped(self) -> bool:
        return self.record.map_index >= 0

    @property
    def unixname(self) -> str:
        return getpass.getuser()

    @property
    def log_url(self) -> str:
        index = self.map_index if self.map_index >= 0 else None
        return dag_page(self.dag_id, self.run_id, task_id=self.task_id, map_index=index, tab="logs")

    @property
    def mark_success_url(self) -> str:
        return self.log_url.removesuffix("&tab=logs")

    @property
    def log_filepath(self) -> str | None:
        return self.launch.log_path if self.launch else None

    def is_eligible_to_retry(self) -> bool:
        return self.record.try_number <= self.record.max_tries

    def next_retry_datetime(self) -> Any:
        """For `on_retry_callback`. The scheduler works the same moment out."""
        from airflow_lite.core.delays import retry_delay
        from airflow_lite.core.progress import Instance

        spec = ask(GetDagSpec(self.dag_id))
        task = next((t for t in spec.tasks if t.task_id == self.task_id), None) if spec else None
        if task is None:  # A test may run a DAG that is not stored.
            return self.end_date + self.task.retry_delay
        place = (self.id, self.task_id, self.map_index, self.state, self.try_number, self.max_tries)
        longest = timedelta(seconds=current_settings().max_task_retry_delay)
        return self.end_date + retry_delay(task, Instance(*place), longest)

    def get_first_reschedule_date(self, context: Any = None) -> Any:
        return self.launch.first_start_date if self.launch and self.launch.resumptions else None

    def rule_out(self, task_ids: Iterable[str]) -> None:
        """Have these downstream tasks skipped when this try's success is stored."""
        self.ruled_out = tuple(sorted({*self.ruled_out, *task_ids}))

    def get_template_context(self, session: Any = None, **_: Any) -> Context:
        return context_for(self)

    def render_templates(self, context: Any = None, jinja_env: Any = None) -> Any:
        self.task.render_template_fields(context or self.get_template_context(), jinja_env)
        return self.task

    def run(self, *args: Any, **kwargs: Any) -> None:
        """Make a try here and now, as users' tests do."""
        self.task.dag._local_runs().run_instance(self, *args, **kwargs)

    _run_raw_task = partialmethod(run, ignore_all_deps=True, ignore_ti_state=True)

    def dry_run(self) -> None:
        self.task = self.task.prepare_for_execution()
        self.render_templates().dry_run()

    def refresh_from_task(self, task: TaskNode) -> None:
        self.task = task

    @staticmethod
    def get_task_instance(
        dag_id: str, run_id: str, task_id: str, map_index: int = -1, session: Any = None
    ) -> TaskInstance | None:
        found = ask(FindInstances(dag_id, [run_id], task_ids=[task_id]))
        return next((TaskInstance.of(one) for one in found if one.map_index == map_index), None)

    def refresh_from_db(self, session: Any = None, lock_for_update: bool = False) -> None:
        if stored := self._stored():
            self._show(stored.record)

    def current_state(self, session: Any = None) -> TaskState | None:
        stored = self._stored()
        return stored.record.state if stored else None

    def _stored(self) -> TaskInstance | None:
        return self.dag_run.get_task_instance(self.task_id, map_index=self.map_index)

    def set_state(self, state: str | None, session: Any = None) -> bool:
        """None clears it."""
        changes, key = self.state != state, self.record.key
        if state is None:
            ask(ClearInstances(key.dag_id, [key.run_id], [key.task_id], False, [key.map_index]))
        else:
            ask(MarkInstance(key, TaskState(state)))
        self.state = None if state is None else TaskState(state)
        return bool(changes)

    def error(self, session: Any = None) -> None:
        self.set_state(TaskState.FAILED)

    def get_previous_dagrun(self, state: Any = None, session: Any = None) -> DagRun | None:
        return self.dag_run.get_previous_dagrun(state)

    @cached_property
    def previous_successful_run(self) -> DagRun | None:
        return self.get_previous_dagrun(RunState.SUCCESS)

    def get_previous_ti(self, state: Any = None, session: Any = None) -> TaskInstance | None:
        """As in Airflow, `state` is that of the earlier run."""
        run = self.get_previous_dagrun(state)
        return run.get_task_instance(self.task_id, map_index=self.map_index) if run else None

    previous_ti = property(get_previous_ti)

    @property
    def previous_ti_success(self) -> TaskInstance | None:
        return self.get_previous_ti(RunState.SUCCESS)

    def get_previous_execution_date(self, state: Any = None, session: Any = None) -> Any:
        return getattr(self.get_previous_ti(state), "execution_date", None)

    def get_previous_start_date(self, state: Any = None, session: Any = None) -> Any:
        return getattr(self.get_previous_ti(state), "start_date", None)

    previous_start_date_success = property(lambda ti: ti.get_previous_start_date(RunState.SUCCESS))
    previous_execution_date_success = property(
        lambda ti: ti.get_previous_execution_date(RunState.SUCCESS)
    )

    def count_siblings(self) -> int | None:
        """Return how many instances the task has in this run, if it is mapped."""
        if self.map_index < 0:
            return None
        found = ask(FindInstances(self.dag_id, [self.record.run_id], task_ids=[self.task_id]))
        return sum(record.state != TaskState.REMOVED for record in found)
