"""Airflow's exceptions and warnings, which DAG files and providers raise and catch."""

from datetime import datetime, timedelta
from typing import Any


class AirflowException(Exception):
    status_code = 500


class AirflowBadRequest(AirflowException):
    status_code = 400


class AirflowNotFoundException(AirflowException):
    status_code = 404


class AirflowSkipException(AirflowException):
    """Ends the task as skipped."""


class AirflowFailException(AirflowException):
    """Fails the task without a retry."""


class AirflowSensorTimeout(AirflowException):
    """Fails the task without a retry."""


class AirflowRescheduleException(AirflowException):
    """Gives up the task's slot until `reschedule_date`."""

    def __init__(self, reschedule_date: datetime) -> None:
        super().__init__(reschedule_date)
        self.reschedule_date = reschedule_date


class AirflowTaskTimeout(BaseException):
    """Not an `Exception`, so that a task's `except Exception` cannot swallow its timeout."""


class AirflowTaskTerminated(BaseException):
    """The task's process was asked to stop."""


class TaskDeferred(BaseException):
    """Gives up the task's process until `trigger` fires."""

    def __init__(
        self,
        *,
        trigger: Any,
        method_name: str,
        kwargs: dict[str, Any] | None = None,
        timeout: timedelta | float | None = None,
    ) -> None:
        super().__init__()
        self.trigger, self.method_name, self.kwargs = trigger, method_name, kwargs
        self.timeout = timedelta(seconds=timeout) if isinstance(timeout, int | float) else timeout

    def __repr__(self) -> str:
        return f"<TaskDeferred trigger={self.trigger} method={self.method_name}>"


class TaskDeferralError(AirflowException):
    """The trigger failed."""


class TaskDeferralTimeout(TaskDeferralError):
    """The trigger did not fire in time."""


class UnsafeTriggerText(AirflowFailException):
    """Text that came with a trigger would have become part of a command or a query."""


class VariableNotFound(AirflowNotFoundException, KeyError):
    """Airflow 2's callers catch `KeyError`."""

    __str__ = Exception.__str__


class ParamValidationError(AirflowException, ValueError): ...


class AirflowConfigException(AirflowException): ...


class AirflowOptionalProviderFeatureException(AirflowException): ...


class AirflowRuntimeError(AirflowException): ...


class AirflowDagCycleException(AirflowException): ...


class AirflowDagDuplicatedIdException(AirflowException): ...


class AirflowDagInconsistent(AirflowException): ...


class AirflowTimetableInvalid(AirflowException): ...


class AirflowClusterPolicyViolation(AirflowException): ...


class AirflowClusterPolicySkipDag(AirflowException): ...


class AirflowClusterPolicyError(AirflowException): ...


class AirflowWebServerTimeout(AirflowException): ...


class DuplicateTaskIdFound(AirflowException): ...


class TaskAlreadyInTaskGroup(AirflowException): ...


class FailFastDagInvalidTriggerRule(AirflowException): ...


class SerializationError(AirflowException): ...


class ConnectionNotUnique(AirflowException): ...


class PodMutationHookException(AirflowException): ...


class PodReconciliationError(AirflowException): ...


class XComNotFound(AirflowException): ...


class XComForMappingNotPushed(AirflowException): ...


class UnmappableXComTypePushed(AirflowException): ...


class UnmappableXComLengthPushed(AirflowException): ...


class DagNotFound(AirflowNotFoundException): ...


class DagRunNotFound(AirflowNotFoundException): ...


class TaskNotFound(AirflowNotFoundException): ...


class TaskInstanceNotFound(AirflowNotFoundException): ...


class PoolNotFound(AirflowNotFoundException): ...


class DagRunAlreadyExists(AirflowBadRequest): ...


class DeserializingResultError(ValueError): ...


class RemovedInAirflow3Warning(DeprecationWarning): ...


class RemovedInAirflow4Warning(DeprecationWarning): ...


class AirflowProviderDeprecationWarning(DeprecationWarning): ...


class AirflowContextDeprecationWarning(RemovedInAirflow3Warning): ...
