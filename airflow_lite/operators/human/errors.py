"""How a wait for a person can fail."""

from airflow_lite.sdk.exceptions import AirflowException


class HITLTriggerEventError(Exception):
    pass


class HITLTimeoutError(HITLTriggerEventError):
    """No one answered in time, and there are no defaults."""


class HITLRejectException(AirflowException):
    """An approval with `fail_on_reject` was rejected."""
