"""Whether a try that raised is followed by another, and when."""

from typing import Any

from airflow_lite.core.clock import utcnow
from airflow_lite.core.launch import Launch
from airflow_lite.core.states import TaskState
from airflow_lite.sdk.exceptions import AirflowFailException, AirflowSensorTimeout
from airflow_lite.sdk.logging_mixin import task_log


def verdict(error: BaseException, launch: Launch, task: Any, context: Any) -> dict[str, Any]:
    """Return the fields of the outcome. Without `resume_at`, the task's own delay applies."""
    if isinstance(error, AirflowFailException | AirflowSensorTimeout):
        return {"state": TaskState.FAILED}
    has_tries_left = launch.instance.try_number <= launch.instance.max_tries
    usual = {"state": TaskState.UP_FOR_RETRY if has_tries_left else TaskState.FAILED}
    if task and task.retry_policy is not None:
        return usual | _as_policy_decides(error, launch, task, context)
    return usual


def _as_policy_decides(
    error: BaseException, launch: Launch, task: Any, context: Any
) -> dict[str, Any]:
    from airflow_lite.sdk.retry_policy import ChainRetryPolicy, RetryAction, RetryPolicy

    if not isinstance(task.retry_policy, RetryPolicy):  # An operator's own argument of this name.
        return {}
    tries = launch.instance.try_number, launch.instance.max_tries
    decision = ChainRetryPolicy([task.retry_policy]).evaluate(error, *tries, context)
    action, delay = decision.action, decision.retry_delay
    if action is not RetryAction.DEFAULT:
        task_log.info("The retry policy says %s. %s", action.value, decision.reason or "")
    if action is RetryAction.RESCHEDULE and _is_within_bounds(decision, launch):
        when = utcnow() + (task.retry_delay if delay is None else delay)
        return {"state": TaskState.UP_FOR_RESCHEDULE, "resume_at": when}
    if action is RetryAction.RETRY and delay is not None and tries[0] <= tries[1]:
        return {"resume_at": utcnow() + delay}
    return {"state": TaskState.FAILED} if action is RetryAction.FAIL else {}


def _is_within_bounds(decision: Any, launch: Launch) -> bool:
    count, timeout = decision.max_reschedules, decision.reschedule_timeout
    waited = utcnow() - (launch.instance.start_date or utcnow())
    return (count is None or launch.resumptions < count) and (timeout is None or waited < timeout)
