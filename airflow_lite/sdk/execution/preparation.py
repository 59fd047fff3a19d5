"""Gets a task ready to execute: its instance, its own operator, and its rendered fields."""

import os
from typing import Any

import msgspec

from airflow_lite.config.settings import current_settings
from airflow_lite.core.codec import to_json
from airflow_lite.core.launch import Launch
from airflow_lite.core.records import RunRecord
from airflow_lite.core.requests import SetRunInterval
from airflow_lite.core.states import RunType, TaskState
from airflow_lite.sdk.backend import ask
from airflow_lite.sdk.dag import DAG
from airflow_lite.sdk.dag_run import DagRun
from airflow_lite.sdk.display import displayable
from airflow_lite.sdk.exceptions import AirflowFailException
from airflow_lite.sdk.masking import masker
from airflow_lite.sdk.operator import BaseOperator
from airflow_lite.sdk.task_instance import TaskInstance
from airflow_lite.sdk.timetables import core_interval
from airflow_lite.sdk.timezone import convert_to_utc


def launched_instance(dag: DAG, launch: Launch) -> TaskInstance:
    run = DagRun(_with_interval(dag, launch.run), dag)
    ti = TaskInstance.of(launch.instance, dag.get_task(launch.instance.task_id), run)
    ti.launch, ti.test_mode, ti.state = launch, launch.test_mode, TaskState.RUNNING
    ti.pid = os.getpid()
    ti.next_method = launch.deferral.method if launch.deferral else None
    return ti


def _with_interval(dag: DAG, run: RunRecord) -> RunRecord:
    """The scheduler cannot ask a custom timetable what a manual run covers, so a task does."""
    date = run.execution_date
    is_undecided = dag.timetable.is_custom and run.data_interval_start == run.data_interval_end
    if not (date and is_undecided and run.run_type == RunType.MANUAL):
        return run
    interval = core_interval(
        dag.timetable.infer_manual_data_interval(run_after=convert_to_utc(date))
    )
    if run.id:
        ask(SetRunInterval(run.id, interval))
    return msgspec.structs.replace(
        run, data_interval_start=interval.start, data_interval_end=interval.end
    )


def render_task(ti: TaskInstance, context: Any) -> Any:
    """Give the instance an operator of its own, and render that."""
    made_by_tasks: set[int] = set()
    if ti.task.is_mapped:
        task, made_by_tasks = ti.task.unmap(context)
    else:
        task = ti.task.prepare_for_execution()
    ti.task = context["task"] = task
    if ti.dag_run.record.conf or task.dag.params or task._own_params or task._default_params:
        task.params = context["params"]  # `self.params` in `execute` has the run's values.
    if type(task).prepare_template is not BaseOperator.prepare_template:
        task.resolve_template_files()
    if made_by_tasks:
        task._do_render_template_fields(task, task.template_fields, context, None, made_by_tasks)
    else:
        task.render_template_fields(context)
    return task


def shown_fields(task: Any) -> dict[str, Any]:
    fields = {}
    for name in task.template_fields:
        value = displayable(getattr(task, name, None))
        fields[name] = value and masker().value(value, name)
    return fields


def fields_to_keep(task: Any) -> dict[str, Any]:
    longest, fields = current_settings().max_templated_field_length, shown_fields(task)
    for name, value in fields.items():
        text = value if isinstance(value, str) else to_json(value).decode()
        if len(text) > longest:
            fields[name] = f"{text[:longest]}... (cut at [core] max_templated_field_length)"
    return fields


def become_user(name: str | None) -> None:
    if not name:
        return
    import pwd

    try:
        user = pwd.getpwnam(name)
        if user.pw_uid != os.geteuid():
            os.initgroups(name, user.pw_gid)
            os.setgid(user.pw_gid)
            os.setuid(user.pw_uid)
            os.environ.update(HOME=user.pw_dir, USER=name, LOGNAME=name)
    except (KeyError, PermissionError):
        raise AirflowFailException(
            f"run_as_user={name!r} needs that user to exist, and the worker to run as root. "
            "Otherwise, remove it and use sudo in the command."
        ) from None
