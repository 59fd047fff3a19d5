"""Whether a try that raised is followed by another, and when."""

from typing import Any

from airflow_lite.core.clock import utcnow
from airflow_lite.core.launch import Launch
from airflow_lite.core.states import TaskState
from airflow_lite.sdk.exceptions import AirflowFailException, AirflowSensorTimeout
from airflow_lite.sdk.logging_mixin import task_log
from airflow_lite.sdk.retry_policy import ChainRetryPolicy, RetryAction, RetryDecision, RetryPolicy


def verdict(error: BaseException, launch: Launch, task: Any, context: Any) -> dict[str, Any]:
    """Return the fields of the outcome. Without `resume_at`, the task's own delay applies."""
    if isinstance(error, AirflowFailException | AirflowSensorTimeout):
        return {"state": TaskState.FAILED}
    tries = launch.instance.try_number, launch.instance.max_tries
    # An operator may have an argument of its own by this name.
    policies = [task.retry_policy] if task and isinstance(task.retry_policy, RetryPolicy) else []
    decision = ChainRetryPolicy(policies).evaluate(error, *tries, context)
    if decision.action is not RetryAction.DEFAULT:
        task_log.info("The retry policy says %s. %s", decision.action.value, decision.reason or "")
    delay = decision.retry_delay
    if decision.action is RetryAction.RESCHEDULE and _is_within_bounds(decision, launch):
        when = utcnow() + (task.retry_delay if delay is None else delay)
        return {"state": TaskState.UP_FOR_RESCHEDULE, "resume_at": when}
    if decision.action is RetryAction.FAIL or tries[0] > tries[1]:
        return {"state": TaskState.FAILED}
    if decision.action is RetryAction.RETRY and delay is not None:
        return {"state": TaskState.UP_FOR_RETRY, "resume_at": utcnow() + delay}
    return {"state": TaskState.UP_FOR_RETRY}


def _is_within_bounds(decision: RetryDecision, launch: Launch) -> bool:
    count, timeout = decision.max_reschedules, decision.reschedule_timeout
    waited = utcnow() - (launch.instance.start_date or utcnow())
    return (count is None or launch.resumptions < count) and (timeout is None or waited < timeout)
