"""Suspends a try until its trigger fires, and resumes it in a new process."""

from datetime import datetime
from types import SimpleNamespace
from typing import Any, NoReturn

from airflow_lite.core.clock import utcnow
from airflow_lite.core.input_requests import INPUT_TRIGGER
from airflow_lite.core.launch import Deferral
from airflow_lite.core.states import TaskState
from airflow_lite.sdk.exceptions import TaskDeferred
from airflow_lite.sdk.logging_mixin import task_log
from airflow_lite.sdk.module_loading import import_string
from airflow_lite.sdk.operator import RESUME_FAILED
from airflow_lite.sdk.task_options import as_duration
from airflow_lite.sdk.xcom_codec import decode, encode


def suspend(wait: TaskDeferred, ti: Any) -> dict[str, Any]:
    """Return the fields of the outcome."""
    path, arguments = wait.trigger.serialize()
    deadline = None if path == INPUT_TRIGGER else _deadline(ti)
    limits = [deadline, None if wait.timeout is None else utcnow() + wait.timeout]
    task_log.info("Waiting for %s", path)
    return {
        "state": TaskState.DEFERRED,
        "deferral": Deferral(path, encode(arguments), wait.method_name, encode(wait.kwargs or {})),
        "resume_at": min(filter(None, limits), default=None),
    }


def resume(task: Any, deferral: Deferral, context: Any) -> Any:
    if deferral.event is None:
        problem = {"error": deferral.error or "Trigger timeout", "timed_out": not deferral.error}
        return task.resume_execution(RESUME_FAILED, problem, context)
    arguments = decode(deferral.method_kwargs) | {"event": decode(deferral.event)}
    return task.resume_execution(deferral.method, arguments, context)


def start_from_trigger(task: Any, context: Any) -> NoReturn:
    start = task.start_trigger_args
    arguments = _rendered(start.trigger_kwargs or {}, task, context)
    trigger = import_string(start.trigger_cls)(**arguments)
    raise TaskDeferred(
        trigger=trigger,
        method_name=start.next_method,
        kwargs=start.next_kwargs,
        timeout=start.timeout,
    )


def _rendered(arguments: dict[str, Any], task: Any, context: Any) -> dict[str, Any]:
    """Render those of a trigger's arguments that are template fields of its operator."""
    # What the operator's own rendering left alone, such as an upstream task's text, stays so.
    fields = [
        name
        for name in task.template_fields
        if name in arguments and arguments[name] is not getattr(task, name)
    ]
    holder = SimpleNamespace(**arguments, template_fields_renderers=task.template_fields_renderers)
    task._do_render_template_fields(holder, fields, context, None, set())
    return {name: getattr(holder, name) for name in arguments}


def seconds_left(ti: Any) -> float | None:
    """The time spent deferred counts towards `execution_timeout`, unless it was for a person."""
    if not ti.task.execution_timeout:
        return None
    wait = ti.launch.deferral
    if wait and wait.trigger_class != INPUT_TRIGGER and (deadline := _deadline(ti)):
        return max((deadline - utcnow()).total_seconds(), 0)
    return as_duration(ti.task.execution_timeout, "execution_timeout").total_seconds()


def _deadline(ti: Any) -> datetime | None:
    if not ti.task.execution_timeout:
        return None
    start: datetime = ti.record.start_date or utcnow()
    return start + as_duration(ti.task.execution_timeout, "execution_timeout")
