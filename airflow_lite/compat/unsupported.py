"""What airflow-lite leaves out on purpose, with the way round each."""

_INTERNALS = "It is part of Airflow's own machinery. Use the command line or the REST API."
_PARTITIONS = "Runs have no partitions here. Put the partition into the update's extra."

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
    "airflow.sdk.CronPartitionTimetable airflow.sdk.PartitionedAssetTimetable "
    "airflow.sdk.PartitionedAtRuntime airflow.sdk.PartitionMapper airflow.sdk.AllowedKeyMapper "
    "airflow.sdk.IdentityMapper airflow.sdk.PartitionAtRuntime airflow.partition_mappers": (
        _PARTITIONS
    ),
    "airflow.sdk.LoopDecision": "Loop inside one task, or let the DAG trigger itself.",
    "airflow.sdk.ResumableJobMixin": "Keep the job's id in task_state_store.",
    "airflow.sdk.BaseDeadlineReference airflow.sdk.definitions.deadline.BaseDeadlineReference "
    "airflow.sdk.definitions.deadline.deadline_reference "
    "airflow.sdk.definitions.deadline.VariableInterval": (
        "Use one of DeadlineReference's four references, with a timedelta."
    ),
    "airflow.lineage.AUTO airflow.lineage.apply_lineage airflow.lineage.prepare_lineage": (
        "Outlets are not passed on. List the task's inlets."
    ),
    "airflow.utils.log.log_reader airflow.utils.log.file_task_handler": (
        "Read the file at ti.log_filepath, or use the REST API."
    ),
    "airflow.utils.db_cleanup": "Run `airflow db clean` in a BashOperator.",
    "airflow.models.dataset airflow.models.asset": "Read updates through inlet_events.",
    "airflow.sdk.result": "Read the task's XCom.",
    "airflow.sdk.AssetAndTimeSchedule": "Use a time schedule, and wait for the data with a sensor.",
}


def advice_for(dotted: str) -> str | None:
    return next((advice for paths, advice in UNSUPPORTED.items() if dotted in paths.split()), None)
