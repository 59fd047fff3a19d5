"""The classes that were only their sibling with `deferrable=True`."""

from typing import Any

from airflow_lite.sdk.module_loading import import_string

_SIBLINGS = {
    "BigQueryTableExistenceAsyncSensor": "google.cloud.sensors.bigquery"
    ".BigQueryTableExistenceSensor",
    "BigQueryTableExistencePartitionAsyncSensor": "google.cloud.sensors.bigquery"
    ".BigQueryTablePartitionExistenceSensor",
    "DatabricksRunNowDeferrableOperator": "databricks.operators.databricks"
    ".DatabricksRunNowOperator",
    "DatabricksSubmitRunDeferrableOperator": "databricks.operators.databricks"
    ".DatabricksSubmitRunOperator",
    "GCSObjectExistenceAsyncSensor": "google.cloud.sensors.gcs.GCSObjectExistenceSensor",
    "WasbBlobAsyncSensor": "microsoft.azure.sensors.wasb.WasbBlobSensor",
}


def __getattr__(name: str) -> type:
    """Each is made when it is asked for, since they need different providers."""
    if name not in _SIBLINGS:
        raise AttributeError(name)
    sibling = import_string(f"airflow.providers.{_SIBLINGS[name]}")

    def init(self: Any, **kwargs: Any) -> None:
        sibling.__init__(self, **kwargs | {"deferrable": True})

    made = globals()[name] = type(name, (sibling,), {"__init__": init, "__module__": __name__})
    return made
