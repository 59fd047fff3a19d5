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
    "airflow.api_connexion airflow.api_fastapi.app airflow.api_fastapi.core_api "
    "airflow.api_internal airflow.cli airflow.executors.workloads": _INTERNALS,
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
    "airflow.models.dataset airflow.models.asset.AssetEvent airflow.models.asset.AssetModel": (
        "Read updates through inlet_events."
    ),
    "airflow.sdk.result": "Read the task's XCom.",
    "airflow.sdk.AssetAndTimeSchedule": "Use a time schedule, and wait for the data with a sensor.",
}

WITHOUT_EFFECT = {
    "resources": "Executors ignore it, in Airflow too. Use `executor_config`.",
    "allow_nested_operators": "A task may always call another operator's `execute`.",
    "Asset(access_control=...) AssetAccessControl": (
        "It chooses among teams, and there are none. Airflow too ignores it without "
        "`[core] multi_team`, which is refused here."
    ),
    "expect_airflow expect_pendulum": (
        "The context that another interpreter is sent needs neither. Its dates are pendulum's "
        "wherever that is installed."
    ),
    "SubDagOperator(executor=...)": "The scheduler runs the sub-DAG's tasks.",
    "ExternalTaskMarker(recursion_depth=...)": "A clear visits each instance once, so it ends.",
    "DagBag(include_examples=...)": "There are no example DAGs to include.",
}
"""What is accepted although it has no meaning here, with the reason."""


def _in(module: str, names: str) -> str:
    return " ".join(f"airflow.{module}.{name}" for name in names.split())


_GOOGLE = "providers.google.cloud"

GONE = {
    "airflow.providers.openlineage": (
        "The OpenLineage provider reads Airflow's own scheduler and tables, so it cannot run here. "
        "Send lineage from a plugin's listeners and hook_lineage_readers."
    ),
    _in("providers.amazon.aws.sensors", "s3.S3KeySizeSensor s3_key.S3KeySizeSensor"): (
        "Use S3KeySensor with check_fn."
    ),
    "airflow.providers.amazon.aws.hooks.kinesis.AwsFirehoseHook": "Use FirehoseHook.",
    f"airflow.{_GOOGLE}.operators.bigquery.BigQueryPatchDatasetOperator "
    "airflow.contrib.operators.bigquery_operator.BigQueryPatchDatasetOperator": (
        "Use BigQueryUpdateDatasetOperator."
    ),
    f"airflow.{_GOOGLE}.operators.dataproc.DataprocScaleClusterOperator "
    "airflow.contrib.operators.dataproc_operator.DataprocClusterScaleOperator": (
        "Use DataprocUpdateClusterOperator."
    ),
    _in("contrib.operators.dataflow_operator", "DataFlowJavaOperator DataFlowPythonOperator")
    + " "
    + _in(
        f"{_GOOGLE}.operators.dataflow",
        "DataflowCreateJavaJobOperator DataflowCreatePythonJobOperator",
    ): "Use BeamRunJavaPipelineOperator or BeamRunPythonPipelineOperator, of apache-beam.",
    _in(_GOOGLE, "hooks.automl hooks.mlengine operators.automl operators.mlengine")
    + " airflow.contrib.hooks.gcp_mlengine_hook airflow.contrib.operators.mlengine_operator": (
        "Use the Google provider's vertex_ai modules."
    ),
    _in(_GOOGLE, "hooks.datacatalog operators.datacatalog"): "Use the dataplex modules.",
    _in(_GOOGLE, "hooks.datapipeline operators.datapipeline"): "Use the dataflow modules.",
    _in(_GOOGLE, "hooks.life_sciences operators.life_sciences"): "Use the cloud_batch modules.",
    _in(f"{_GOOGLE}.hooks.kubernetes_engine", "GKECustomResourceHook GKEDeploymentHook GKEJobHook")
    + f" airflow.{_GOOGLE}.hooks.kubernetes_engine.GKEPodHook": "Use GKEKubernetesHook.",
    f"airflow.{_GOOGLE}.hooks.secret_manager.SecretsManagerHook": (
        "Use GoogleCloudSecretManagerHook."
    ),
    f"airflow.{_GOOGLE}.sensors.cloud_composer.CloudComposerEnvironmentSensor": (
        "Give the operator that changes the environment deferrable=True."
    ),
    _in("providers.google.marketing_platform", "hooks.analytics operators.analytics"): (
        "Use the analytics_admin modules."
    ),
    _in(
        f"{_GOOGLE}.operators.vertex_ai.generative_model",
        "GenerateTextEmbeddingsOperator PromptLanguageModelOperator PromptMultimodalModelOperator "
        "PromptMultimodalModelWithMediaOperator",
    ): "Use the Google provider's gen_ai module.",
    "airflow.contrib.operators.hipchat_operator": "HipChat has closed. Use the slack provider.",
    "airflow.contrib.hooks.opsgenie_alert_hook airflow.contrib.operators.opsgenie_alert_operator": (
        "Use OpsgenieCreateAlertOperator, of the opsgenie provider."
    ),
    "airflow.providers.slack.transfers.sql_to_slack.SqlToSlackOperator "
    "airflow.providers.snowflake.transfers.snowflake_to_slack": "Use SqlToSlackWebhookOperator.",
    "airflow.providers.snowflake.transfers.s3_to_snowflake": (
        "Use CopyFromExternalStageToSnowflakeOperator."
    ),
}
"""What providers have dropped with nothing that takes the same arguments, or cannot do here."""


def advice_for(dotted: str) -> str | None:
    tables = (UNSUPPORTED | GONE).items()
    return next((advice for paths, advice in tables if dotted in paths.split()), None)


def advice_within(dotted: str) -> str | None:
    """The advice for a module is also that for all that it held."""
    return (advice_for(dotted) or advice_within(dotted.rpartition(".")[0])) if dotted else None
