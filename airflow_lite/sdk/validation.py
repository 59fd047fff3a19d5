"""What is checked once a DAG is complete. Only parsing pays for it."""

from airflow_lite.config.settings import current_settings
from airflow_lite.core.clock import utcnow
from airflow_lite.core.errors import UserError
from airflow_lite.core.limits import LARGEST_REQUEST, check_shape
from airflow_lite.sdk.dag import DAG
from airflow_lite.sdk.enums import NOTSET, TriggerRule
from airflow_lite.sdk.exceptions import (
    AirflowException,
    AirflowTimetableInvalid,
    FailFastDagInvalidTriggerRule,
    ParamValidationError,
)
from airflow_lite.sdk.node import TaskNode
from airflow_lite.sdk.operator import BaseOperator
from airflow_lite.sdk.params import ParamsDict
from airflow_lite.sdk.timetables import Timetable

_LONGEST_TAG = 100


def validate(dag: DAG) -> None:
    for task in dag.tasks:
        if isinstance(task, BaseOperator):
            task.set_xcomargs_dependencies()  # A field may have been assigned since it was made.
        _check_task(dag, task)
    dag.topological_sort()
    _check_schedule(dag)
    _check_params(dag.params, f"the DAG {dag.dag_id!r}")
    if dag.timetable.can_be_scheduled or dag.timetable.dataset_condition:
        for name, param in dag.params.items():
            if param.value is NOTSET:
                raise ParamValidationError(
                    f"The DAG {dag.dag_id!r} has a schedule, so its param {name!r} needs a default."
                )
    for tag in dag.tags:
        if not isinstance(tag, str) or len(tag) > _LONGEST_TAG:
            raise AirflowException(f"A tag must be text of at most 100 characters, not {tag!r}.")
    for link in dag.owner_links.values():
        if not link.lower().startswith(("http://", "https://", "mailto:")):
            raise AirflowException(f"An owner's link must be http, https or mailto, not {link!r}.")


def _check_schedule(dag: DAG) -> None:
    timetable = dag.timetable
    if not isinstance(timetable, Timetable):
        raise AirflowTimetableInvalid(f"The timetable of {dag.dag_id!r} must subclass Timetable.")
    timetable.validate()
    try:
        if not timetable.is_custom:
            dag.following_schedule(utcnow())
    except UserError as error:
        raise AirflowTimetableInvalid(f"The schedule of {dag.dag_id!r}: {error}") from None
    is_timed = timetable.can_be_scheduled and timetable.periodic and dag.schedule is not NOTSET
    if is_timed and dag.catchup and dag.time_restriction().earliest is None:
        raise ValueError(
            f"The DAG {dag.dag_id!r} has a schedule, so it needs a start_date or catchup=False."
        )
    limit = timetable.active_runs_limit
    if limit is not None and dag.max_active_runs > limit:
        raise AirflowException(
            f"The schedule {timetable.summary} of {dag.dag_id!r} needs max_active_runs={limit}."
        )


def _check_params(params: ParamsDict, owner: str) -> None:
    for name, param in params.items():
        check_shape(param.value, f"The default of {name!r} in {owner}", LARGEST_REQUEST)
        try:
            if param.has_value:
                param.resolve()
        except ParamValidationError as error:
            raise ParamValidationError(f"The default of {name!r} in {owner}: {error}") from None


def _check_task(dag: DAG, task: TaskNode) -> None:
    if task._own_params:
        _check_params(ParamsDict(task._own_params), f"the task {task.task_id!r}")
    needs_success = task.trigger_rule == TriggerRule.ALL_SUCCESS or task.is_teardown
    if dag.fail_fast and not needs_success:
        raise FailFastDagInvalidTriggerRule(
            f"{dag.dag_id!r} stops at its first failure, so {task.task_id!r} cannot have the "
            f"trigger rule {task.trigger_rule}."
        )
    if not needs_success and any(upstream.is_setup for upstream in task.upstream_list):
        raise ValueError(f"{task.task_id!r} follows a setup task, so its rule must be all_success.")
    configured = current_settings().executor
    if task.executor and task.executor.rpartition(".")[2] != configured.rpartition(".")[2]:
        raise AirflowException(
            f"The task {task.task_id!r} has executor={task.executor!r}, but all tasks run on "
            f"[core] executor, which is {configured}. Remove the argument, or use a queue."
        )
