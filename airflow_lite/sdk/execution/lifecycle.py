"""The life of one try, from its launch to its outcome."""

import os
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from airflow_lite.core.clock import plain_utc, utcnow
from airflow_lite.core.codec import printable
from airflow_lite.core.launch import Launch, Outcome, Started
from airflow_lite.core.states import TaskState
from airflow_lite.sdk import context as contexts
from airflow_lite.sdk import xcom
from airflow_lite.sdk.dag import DAG
from airflow_lite.sdk.exceptions import (
    AirflowRescheduleException,
    AirflowSkipException,
    AirflowTaskTerminated,
    AirflowTaskTimeout,
    TaskDeferred,
)
from airflow_lite.sdk.execution import callbacks, deferral, preparation, results, retrying
from airflow_lite.sdk.execution.interruptions import Interruptions
from airflow_lite.sdk.listeners import notify
from airflow_lite.sdk.logging_mixin import task_log
from airflow_lite.sdk.masking import masker
from airflow_lite.sdk.operator import RESUME_AFRESH
from airflow_lite.sdk.plugins import plugins

_LONGEST_ERROR = 2000


class Try:
    def __init__(self, dag: DAG, launch: Launch) -> None:
        self._dag, self._launch = dag, launch
        self._ti: Any = None
        self._context: Any = None
        self.error: BaseException | None = None

    @property
    def task(self) -> Any:
        """The operator as it was rendered, once the try has begun."""
        return self._ti and self._ti.task

    def run(self, on_started: Callable[[Started], None]) -> Outcome:
        """Whatever the task does, this returns how it ended and does not raise."""
        depth = len(contexts.running)
        try:
            try:
                ending = self._live(on_started)
            except AirflowSkipException as skip:
                task_log.info("Skipping: %s", skip)
                ending = {"state": TaskState.SKIPPED}
            except AirflowRescheduleException as pause:
                when = plain_utc(pause.reschedule_date)
                ending = {"state": TaskState.UP_FOR_RESCHEDULE, "resume_at": when}
            except TaskDeferred as wait:
                ending = deferral.suspend(wait, self._ti)
        except BaseException as error:
            ending = self._failure(error)
        outcome = self._outcome(ending)
        del contexts.running[depth:]
        xcom.unstored.clear()
        return outcome

    def _live(self, on_started: Callable[[Started], None]) -> dict[str, Any]:
        launch, instance = self._launch, self._launch.instance
        task_log.info(
            "Starting %s.%s in %s, try %d of %d",
            *(instance.dag_id, instance.task_id, instance.run_id),
            *(instance.try_number, max(instance.max_tries + 1, instance.try_number)),
        )
        self._ti = ti = preparation.launched_instance(self._dag, launch)
        self._context = context = ti.get_template_context()
        contexts.running.append(context)
        with Interruptions(ti) as interruptions:
            for name, value in contexts.environment_of(ti).items():
                os.environ[name] = value
            task = preparation.render_task(ti, context)
            preparation.become_user(task.run_as_user)
            seconds = deferral.seconds_left(ti)
            on_started(Started(os.getpid(), preparation.fields_to_keep(task), seconds))
            interruptions.time_out_in(seconds)
            notify("on_task_instance_running", previous_state=TaskState.QUEUED, task_instance=ti)
            task.pre_execute(context=context)
            callbacks.call_each(task.on_execute_callback, context)
            result = self._execute(task, context)
            returned = results.returned(ti, result)
            task.post_execute(context=context, result=result)
        updates = context["outlet_events"].updates(task.outlets) if task.outlets else ()
        return {"state": TaskState.SUCCESS, "updates": updates, **returned}

    def _execute(self, task: Any, context: Any) -> Any:
        try:
            if self._launch.deferral and self._launch.deferral.method != RESUME_AFRESH:
                return deferral.resume(task, self._launch.deferral, context)
            if task.start_from_trigger and task.start_trigger_args:
                deferral.start_from_trigger(task, context)
            # By keyword, as Airflow does: some operators define `execute(self, **kwargs)`.
            return results.completed(task.execute(context=context), context)
        except SystemExit as leaving:
            if leaving.code not in (0, None):
                raise
            return None

    def _failure(self, error: BaseException) -> dict[str, Any]:
        self.error = error
        task_log.error("The task failed", exc_info=error)
        return {
            **retrying.verdict(error, self._launch, self._ti and self._ti.task, self._context),
            "error": printable(masker().text(results.one_line(error)))[:_LONGEST_ERROR],
            "was_interrupted": isinstance(error, AirflowTaskTimeout | AirflowTaskTerminated),
        }

    def _outcome(self, ending: dict[str, Any]) -> Outcome:
        state, ti = ending["state"], self._ti
        if self._context is not None:
            ending["has_follow_up"] = callbacks.has_follow_up(ti.task)
            if state in (TaskState.SUCCESS, TaskState.SKIPPED):
                ending["skips"] = ti.ruled_out
            if ti.task.map_index_template:
                ending["rendered_map_index"] = results.map_index_label(ti, self._context)
            with suppress(Exception):  # The list of links may be a property that raises.
                if ti.task.operator_extra_links or plugins().concern_every_try:
                    ending["extra_links"] = results.link_urls(ti)
        task_log.info("The task's state is now %s", state)
        return Outcome(end_date=utcnow(), **ending)

    def follow_up(self, state: TaskState | None) -> None:
        """Call back and send email for the state that was stored. None means it was cleared."""
        if state is not None and self._context is not None:
            callbacks.follow_up(self._ti, self._context, state, self.error)


def render(dag: DAG, launch: Launch) -> dict[str, Any]:
    """Return the task's rendered fields, whole and masked, without running it."""
    ti = preparation.launched_instance(dag, launch)
    with contexts.set_current_context(ti.get_template_context()) as context:
        return preparation.shown_fields(preparation.render_task(ti, context))
