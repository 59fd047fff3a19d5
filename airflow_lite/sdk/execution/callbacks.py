"""The callbacks of tasks and DAGs. One that fails is logged, and changes nothing."""

import html
from contextlib import suppress
from importlib import import_module
from types import SimpleNamespace
from typing import Any

from airflow_lite.core.clock import utcnow
from airflow_lite.core.launch import Callback
from airflow_lite.core.records import InstanceRecord
from airflow_lite.core.states import FINISHED, RunState, TaskState
from airflow_lite.sdk.context import set_current_context
from airflow_lite.sdk.dag import DAG
from airflow_lite.sdk.dag_run import DagRun
from airflow_lite.sdk.exceptions import AirflowException
from airflow_lite.sdk.execution.preparation import render_task
from airflow_lite.sdk.listeners import listening_to_endings, notify, notify_ending
from airflow_lite.sdk.logging_mixin import task_log
from airflow_lite.sdk.task_instance import TaskInstance
from airflow_lite.sdk.task_options import as_list
from airflow_lite.sdk.timezone import convert_to_utc

_CALLBACKS = {
    TaskState.SUCCESS: "on_success_callback",
    TaskState.FAILED: "on_failure_callback",
    TaskState.UP_FOR_RETRY: "on_retry_callback",
    TaskState.SKIPPED: "on_skipped_callback",
}
_EMAIL_SWITCHES = {TaskState.FAILED: "email_on_failure", TaskState.UP_FOR_RETRY: "email_on_retry"}


def call_each(callbacks: Any, *arguments: Any) -> None:
    for callback in as_list(callbacks or None):
        try:
            callback(*arguments)
        except (Exception, SystemExit):
            task_log.exception("The callback %s failed", getattr(callback, "__name__", callback))


def has_follow_up(task: Any) -> bool:
    """Any callback counts, since a person may have marked the task with another state."""
    has_callbacks = any(getattr(task, name) for name in _CALLBACKS.values())
    return has_callbacks or bool(task.email) or listening_to_endings()


def follow_up(ti: Any, context: Any, state: TaskState, error: BaseException | None) -> None:
    ti.state, ti.end_date = state, ti.record.end_date or convert_to_utc(utcnow())
    if ti.record.start_date:
        ti.duration = ti.end_date.timestamp() - ti.record.start_date.timestamp()
    if state in _EMAIL_SWITCHES:
        context["exception"] = error = error or AirflowException("The task was marked as failed.")
        if ti.task.email and getattr(ti.task, _EMAIL_SWITCHES[state]):
            import_module("airflow_lite.sdk.alerts").send_alert(ti, context, error)
    if state in _CALLBACKS:
        with set_current_context(context):
            call_each(getattr(ti.task, _CALLBACKS[state]), context)
        notify_ending(ti, state, error)


def run_callback(dag: DAG, callback: Callback) -> None:
    run = DagRun(callback.run, dag)
    if callback.kind == "sla":
        _report_late_tasks(dag, run, callback.late_task_ids)
    elif callback.deadline:
        number = callback.deadline[0]  # The file may have lost that alert since.
        call_each([alert.report for alert in dag.deadline[number : number + 1]], callback)
    elif callback.kind == "run":
        _report_run(dag, run, callback)
    elif (record := callback.instance) and record.state and dag.has_task(record.task_id):
        ti = TaskInstance.of(record, dag.get_task(record.task_id), run)
        context = ti.get_template_context()
        with suppress(Exception):  # Whatever stopped the task must not stop its callbacks.
            render_task(ti, context)
        follow_up(ti, context, record.state, AirflowException(callback.reason))


def _report_run(dag: DAG, run: DagRun, callback: Callback) -> None:
    record = callback.instance
    if (record is None or not dag.has_task(record.task_id)) and dag.task_dict:
        record = InstanceRecord(dag_id=dag.dag_id, run_id=run.run_id, task_id=dag.task_ids[-1])
    context: Any = {"dag": dag, "dag_run": run, "run_id": run.run_id}
    if record and dag.task_dict:
        context = TaskInstance.of(record, dag.get_task(record.task_id), run).get_template_context()
    context["reason"] = callback.reason
    succeeded = run.state == RunState.SUCCESS
    call_each(dag.on_success_callback if succeeded else dag.on_failure_callback, context)
    notify(f"on_dag_run_{run.state}", dag_run=run, msg=callback.reason)


def _report_late_tasks(dag: DAG, run: DagRun, task_ids: tuple[str, ...]) -> None:
    place = {"dag_id": dag.dag_id, "execution_date": run.logical_date, "timestamp": utcnow()}
    misses = [SimpleNamespace(task_id=task_id, **place) for task_id in task_ids]
    blocking = [ti for ti in run.get_task_instances() if ti.state not in FINISHED]
    when = (run.logical_date or run.run_after).isoformat()
    late_list = "\n".join(f"{task_id} on {when}" for task_id in task_ids)
    blocking_list = "\n".join(f"{ti.task_id} on {when}" for ti in blocking)
    call_each(dag.sla_miss_callback, dag, late_list, blocking_list, misses, blocking)

    emails = [dag.get_task(task_id).email for task_id in task_ids if dag.has_task(task_id)]
    if addresses := sorted({address for email in emails for address in as_list(email or None)}):
        body = (
            f"These tasks missed their SLA:<pre>{html.escape(late_list)}</pre>"
            f"These have not finished:<pre>{html.escape(blocking_list)}</pre>"
        )
        send_email = import_module("airflow_lite.sdk.email").send_email
        call_each(send_email, addresses, f"[airflow] SLA miss on DAG={dag.dag_id}", body)
