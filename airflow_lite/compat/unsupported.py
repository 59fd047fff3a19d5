"""What airflow-lite leaves out on purpose, with the way round each."""

_INTERNALS = "It is part of Airflow's own machinery. Use the command line or the REST API."
_PARTITIONS = "Assets have no partitions here. Put the partition into the update's extra."
_DEADLINES = "Use dagrun_timeout with on_failure_callback, or an sla on a task."

UNSUPPORTED = {
    "airflow.ti_deps airflow.callbacks": _INTERNALS,
    "airflow.models.TaskFail airflow.models.TaskReschedule airflow.models.taskfail "
    "airflow.models.RenderedTaskInstanceFields airflow.models.taskreschedule "
    "airflow.models.renderedtifields": (
        "There is no such table. What it holds is kept, and deleted, with each TaskInstance."
    ),
    "airflow.api_connexion airflow.api_fastapi airflow.api_internal airflow.cli": _INTERNALS,
    "airflow.models.serialized_dag airflow.serialization.serialized_objects": (
        "DAGs are stored in another form. Load them with DagBag."
    ),
    "airflow.www airflow.auth": "Give a plugin a plain Flask blueprint.",
    "airflow.example_dags": "Copy the example that you need into your dags folder.",
    "airflow.sdk.AssetWatcher": (
        "Wait with a deferrable sensor in a @continuous DAG that has the asset as an outlet."
    ),
    "airflow.sdk.DeadlineAlert airflow.sdk.DeadlineReference airflow.sdk.definitions.deadline "
    "airflow.sdk.AsyncCallback airflow.sdk.SyncCallback": _DEADLINES,
    "airflow.sdk.CronPartitionTimetable airflow.sdk.PartitionedAssetTimetable "
    "airflow.sdk.PartitionedAtRuntime airflow.sdk.PartitionMapper airflow.sdk.AllowedKeyMapper "
    "airflow.sdk.IdentityMapper airflow.partition_mappers": _PARTITIONS,
    "airflow.sdk.AssetAccessControl": "There are no teams. Give the DAG an access_control.",
    "airflow.sdk.LoopDecision": "Loop inside one task, or let the DAG trigger itself.",
    "airflow.sdk.NEVER_EXPIRE airflow.sdk.execution_time.context.NEVER_EXPIRE "
    "airflow.sdk.ResumableJobMixin": "Tasks have no state store. Keep the state in a Variable.",
    "airflow.sdk.result": "Read the task's XCom.",
    "airflow.sdk.AssetAndTimeSchedule": "Use a time schedule, and wait for the data with a sensor.",
    "airflow.providers.standard.operators.hitl": (
        "Wait with a sensor on a Variable, or have a person mark a waiting task as successful."
    ),
    "airflow.providers.standard.sensors.asset": "Schedule the DAG on the asset instead.",
    "airflow.task.priority_strategy": "Use priority_weight with one of the three weight rules.",
}


def advice_for(dotted: str) -> str | None:
    return next((advice for paths, advice in UNSUPPORTED.items() if dotted in paths.split()), None)
