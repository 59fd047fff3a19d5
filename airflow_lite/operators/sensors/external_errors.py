"""The ways in which waiting for another DAG fails, under Airflow 3's names."""

from airflow_lite.sdk.exceptions import AirflowException


class AirflowExternalTaskSensorException(AirflowException): ...


class DuplicateStateError(AirflowExternalTaskSensorException): ...


class ExternalDagDeletedError(AirflowExternalTaskSensorException): ...


class ExternalDagFailedError(AirflowExternalTaskSensorException): ...


class ExternalDagNotFoundError(AirflowExternalTaskSensorException): ...


class ExternalTaskFailedError(AirflowExternalTaskSensorException): ...


class ExternalTaskGroupFailedError(AirflowExternalTaskSensorException): ...


class ExternalTaskGroupNotFoundError(AirflowExternalTaskSensorException): ...


class ExternalTaskNotFoundError(AirflowExternalTaskSensorException): ...


NOT_FOUND = {"task": ExternalTaskNotFoundError, "task group": ExternalTaskGroupNotFoundError}
