"""The modules and classes that providers once had. Paths are under `airflow.providers`."""

from airflow_lite.compat import provider_names
from airflow_lite.compat.table import Index, Table


def _aws(kind: str, names: str) -> str:
    return " ".join(f"amazon.aws.{kind}.{name}" for name in names.split())


def _eks(names: str) -> str:
    return " ".join(f"EKS{name}=Eks{name}" for name in names.split())


_MOVED = {
    "amazon.aws.hooks.emr_containers": "amazon.aws.hooks.emr EMRContainerHook=EmrContainerHook",
    "amazon.aws.hooks.redshift": "amazon.aws.hooks.redshift_cluster",
    _aws("operators", "dms_create_task dms_delete_task dms_describe_tasks dms_start_task")
    + " amazon.aws.operators.dms_stop_task": "amazon.aws.operators.dms",
    _aws("operators", "ec2_start_instance ec2_stop_instance"): "amazon.aws.operators.ec2",
    _aws("operators", "emr_add_steps emr_create_job_flow emr_modify_cluster")
    + " amazon.aws.operators.emr_terminate_job_flow": "amazon.aws.operators.emr",
    "amazon.aws.operators.emr_containers": "amazon.aws.operators.emr "
    "EMRContainerOperator=EmrContainerOperator",
    _aws(
        "operators",
        "s3_bucket s3_bucket_tagging s3_copy_object s3_delete_objects s3_file_transform s3_list "
        "s3_list_prefixes",
    ): "amazon.aws.operators.s3",
    _aws(
        "operators",
        "sagemaker_base sagemaker_endpoint sagemaker_endpoint_config sagemaker_model "
        "sagemaker_processing sagemaker_training sagemaker_transform sagemaker_tuning",
    ): "amazon.aws.operators.sagemaker",
    _aws("operators", "step_function_get_execution_output step_function_start_execution"): (
        "amazon.aws.operators.step_function"
    ),
    "amazon.aws.sensors.dms_task": "amazon.aws.sensors.dms",
    "amazon.aws.sensors.ec2_instance_state": "amazon.aws.sensors.ec2",
    _aws("sensors", "emr_base emr_job_flow emr_step"): "amazon.aws.sensors.emr",
    "amazon.aws.sensors.emr_containers": "amazon.aws.sensors.emr "
    "EMRContainerSensor=EmrContainerSensor",
    "amazon.aws.sensors.redshift": "amazon.aws.sensors.redshift_cluster "
    "AwsRedshiftClusterSensor=RedshiftClusterSensor",
    _aws("sensors", "s3_key s3_keys_unchanged"): "amazon.aws.sensors.s3",
    _aws("sensors", "sagemaker_base sagemaker_endpoint sagemaker_training sagemaker_transform")
    + " amazon.aws.sensors.sagemaker_tuning": "amazon.aws.sensors.sagemaker",
    "amazon.aws.sensors.step_function_execution": "amazon.aws.sensors.step_function",
    "cncf.kubernetes.operators.kubernetes_pod": "cncf.kubernetes.operators.pod",
    **{
        f"microsoft.azure.{kind}.azure_{name}": f"microsoft.azure.{kind}.{name}"
        for kind, names in {
            "hooks": "batch container_instance container_registry container_volume cosmos "
            "data_factory data_lake fileshare",
            "operators": "batch container_instances cosmos",
            "sensors": "cosmos",
        }.items()
        for name in names.split()
    },
    "microsoft.azure.operators.adls_delete microsoft.azure.operators.adls_list": (
        "microsoft.azure.operators.adls AzureDataLakeStorageDeleteOperator=ADLSDeleteOperator "
        "AzureDataLakeStorageListOperator=ADLSListOperator"
    ),
    "microsoft.azure.transfers.azure_blob_to_gcs": "google.cloud.transfers.azure_blob_to_gcs",
    "microsoft.azure.transfers.file_to_wasb": "microsoft.azure.transfers.local_to_wasb "
    "FileToWasbOperator=LocalFilesystemToWasbOperator",
}
"""In the form of `moved_paths`."""

_RENAMED = {
    "amazon.aws.hooks.athena": "AWSAthenaHook=AthenaHook",
    "amazon.aws.hooks.batch_client": "AwsBatchClientHook=BatchClientHook",
    "amazon.aws.hooks.batch_waiters": "AwsBatchWaitersHook=BatchWaitersHook",
    "amazon.aws.hooks.cloud_formation": "AWSCloudFormationHook=CloudFormationHook",
    "amazon.aws.hooks.datasync": "AWSDataSyncHook=DataSyncHook",
    "amazon.aws.hooks.dynamodb": "AwsDynamoDBHook=DynamoDBHook",
    "amazon.aws.hooks.eks": _eks("Hook"),
    "amazon.aws.hooks.glue": "AwsGlueJobHook=GlueJobHook",
    "amazon.aws.hooks.glue_catalog": "AwsGlueCatalogHook=GlueCatalogHook",
    "amazon.aws.hooks.glue_crawler": "AwsGlueCrawlerHook=GlueCrawlerHook",
    "amazon.aws.hooks.lambda_function": "AwsLambdaHook=LambdaHook",
    "amazon.aws.hooks.ses": "SESHook=SesHook",
    "amazon.aws.hooks.sns": "AwsSnsHook=SnsHook",
    "amazon.aws.hooks.sqs": "SQSHook=SqsHook",
    "amazon.aws.operators.athena": "AWSAthenaOperator=AthenaOperator",
    "amazon.aws.operators.batch": "AwsBatchOperator=BatchOperator",
    "amazon.aws.operators.datasync": "AWSDataSyncOperator=DataSyncOperator",
    "amazon.aws.operators.ecs": "ECSOperator=EcsRunTaskOperator EcsOperator=EcsRunTaskOperator",
    "amazon.aws.operators.eks": _eks(
        "CreateClusterOperator CreateFargateProfileOperator CreateNodegroupOperator PodOperator "
        "DeleteClusterOperator DeleteFargateProfileOperator DeleteNodegroupOperator"
    ),
    "amazon.aws.operators.glue": "AwsGlueJobOperator=GlueJobOperator",
    "amazon.aws.operators.glue_crawler": "AwsGlueCrawlerOperator=GlueCrawlerOperator",
    "amazon.aws.operators.lambda_function": "AwsLambdaInvokeFunctionOperator="
    "LambdaInvokeFunctionOperator",
    "amazon.aws.operators.sqs": "SQSPublishOperator=SqsPublishOperator",
    "amazon.aws.sensors.eks": _eks(
        "ClusterStateSensor FargateProfileStateSensor NodegroupStateSensor"
    ),
    "amazon.aws.sensors.glue": "AwsGlueJobSensor=GlueJobSensor",
    "amazon.aws.sensors.glue_catalog_partition": "AwsGlueCatalogPartitionSensor="
    "GlueCatalogPartitionSensor",
    "amazon.aws.sensors.glue_crawler": "AwsGlueCrawlerSensor=GlueCrawlerSensor",
    "amazon.aws.sensors.sqs": "SQSSensor=SqsSensor",
    "elasticsearch.hooks.elasticsearch": "ElasticsearchHook=ElasticsearchSQLHook",
    "google.cloud.sensors.gcs": "GCSObjectsWtihPrefixExistenceSensor="
    "GCSObjectsWithPrefixExistenceSensor",
    "microsoft.azure.transfers.local_to_adls": "LocalToAzureDataLakeStorageOperator="
    "LocalFilesystemToADLSOperator",
}
"""Classes that have a new name in the same module."""

_ADAPTED = {
    **{path: f"sql {name}" for name, (_, path) in provider_names.SQL_OPERATORS.items()},
    _aws("operators", "redshift redshift_sql"): "sql RedshiftSQLOperator",
    _aws("sensors", "s3 s3_prefix"): "amazon S3PrefixSensor",
    "amazon.aws.transfers.mysql_to_s3": "amazon MySQLToS3Operator",
    "apache.hdfs.hooks.hdfs": "hdfs HDFSHook HDFSHookException",
    "apache.hdfs.sensors.hdfs": "hdfs HdfsFolderSensor HdfsRegexSensor HdfsSensor",
    **{
        f"cncf.kubernetes.backcompat.{module}": f"kubernetes {names}"
        for module, names in provider_names.POD_PARTS.items()
    },
    "databricks.operators.databricks": "deferring DatabricksRunNowDeferrableOperator "
    "DatabricksSubmitRunDeferrableOperator",
    "google.cloud.operators.bigquery": "bigquery BigQueryCreateEmptyTableOperator "
    "BigQueryCreateExternalTableOperator BigQueryExecuteQueryOperator",
    "google.cloud.operators.dataproc": "dataproc "
    + " ".join(f"DataprocSubmit{kind}JobOperator" for kind in provider_names.DATAPROC_JOBS),
    "google.cloud.sensors.bigquery": "deferring BigQueryTableExistenceAsyncSensor "
    "BigQueryTableExistencePartitionAsyncSensor",
    "google.cloud.sensors.gcs": "deferring GCSObjectExistenceAsyncSensor",
    "http.operators.http": "http SimpleHttpOperator",
    "microsoft.azure.sensors.wasb": "deferring WasbBlobAsyncSensor",
    "openlineage.extractors openlineage.extractors.base": "openlineage OperatorLineage",
    "trino.operators.trino": "sql TrinoOperator",
}
"""A module of `adapters`, followed by the classes that it has for that path."""


def _paths(paths: str) -> str:
    return " ".join(f"airflow.providers.{path}" for path in paths.split())


TABLES: tuple[Table, ...] = (
    provider_names.moved("airflow.providers", _MOVED),
    {_paths(path): {f":{_paths(path)}": names} for path, names in _RENAMED.items()},
    {
        _paths(paths): {f"compat.adapters.{entry.split()[0]}": entry.partition(" ")[2]}
        for paths, entry in _ADAPTED.items()
    },
    {_paths("amazon.aws.hooks.redshift"): {":" + _paths("amazon.aws.hooks.redshift_sql"): "*"}},
)
INDEX = Index(*TABLES)
"""A module or a name is served only if the installed provider lacks it."""

CANNOT_RUN = frozenset(
    _paths("openlineage.extractors openlineage.extractors.base openlineage.utils.utils").split()
)
"""Modules that are served though they are installed, since they need Airflow's own machinery."""
