"""Where the modules of Airflow 1.10 have gone.

A key lists old modules. Its value is today's module under `airflow.providers`, followed by any
names that have changed, as `Old=New`.
"""

FROM_CORE = {
    "hooks.dbapi_hook hooks.dbapi": "common.sql.hooks.sql",
    "hooks.docker_hook": "docker.hooks.docker",
    "hooks.druid_hook": "apache.druid.hooks.druid",
    "hooks.hive_hooks": "apache.hive.hooks.hive",
    "hooks.http_hook": "http.hooks.http",
    "hooks.jdbc_hook": "jdbc.hooks.jdbc",
    "hooks.mssql_hook": "microsoft.mssql.hooks.mssql",
    "hooks.mysql_hook": "mysql.hooks.mysql",
    "hooks.oracle_hook": "oracle.hooks.oracle",
    "hooks.pig_hook": "apache.pig.hooks.pig",
    "hooks.postgres_hook": "postgres.hooks.postgres",
    "hooks.presto_hook": "presto.hooks.presto",
    "hooks.S3_hook": "amazon.aws.hooks.s3",
    "hooks.samba_hook": "samba.hooks.samba",
    "hooks.slack_hook": "slack.hooks.slack",
    "hooks.sqlite_hook": "sqlite.hooks.sqlite",
    "hooks.webhdfs_hook": "apache.hdfs.hooks.webhdfs",
    "hooks.zendesk_hook": "zendesk.hooks.zendesk",
    "kubernetes.secret contrib.kubernetes.secret": "cncf.kubernetes.secret",
    "macros.hive": "apache.hive.macros.hive",
    "operators.docker_operator": "docker.operators.docker",
    "operators.gcs_to_s3 contrib.operators.gcs_to_s3": "amazon.aws.transfers.gcs_to_s3 "
    "GoogleCloudStorageToS3Operator=GCSToS3Operator",
    "operators.generic_transfer": "common.sql.operators.generic_transfer",
    "operators.hive_operator": "apache.hive.operators.hive",
    "operators.hive_stats_operator": "apache.hive.operators.hive_stats",
    "operators.hive_to_druid": "apache.druid.transfers.hive_to_druid "
    "HiveToDruidTransfer=HiveToDruidOperator",
    "operators.hive_to_mysql": "apache.hive.transfers.hive_to_mysql "
    "HiveToMySqlTransfer=HiveToMySqlOperator",
    "operators.hive_to_samba_operator": "apache.hive.transfers.hive_to_samba "
    "Hive2SambaOperator=HiveToSambaOperator",
    "operators.http_operator": "http.operators.http",
    "operators.mssql_to_hive": "apache.hive.transfers.mssql_to_hive "
    "MsSqlToHiveTransfer=MsSqlToHiveOperator",
    "operators.mysql_to_hive": "apache.hive.transfers.mysql_to_hive "
    "MySqlToHiveTransfer=MySqlToHiveOperator",
    "operators.papermill_operator": "papermill.operators.papermill",
    "operators.pig_operator": "apache.pig.operators.pig",
    "operators.presto_check_operator": "common.sql.operators.sql "
    "PrestoCheckOperator=SQLCheckOperator PrestoValueCheckOperator=SQLValueCheckOperator "
    "PrestoIntervalCheckOperator=SQLIntervalCheckOperator",
    "operators.presto_to_mysql": "mysql.transfers.presto_to_mysql "
    "PrestoToMySqlTransfer=PrestoToMySqlOperator",
    "operators.redshift_to_s3_operator": "amazon.aws.transfers.redshift_to_s3 "
    "RedshiftToS3Transfer=RedshiftToS3Operator",
    "operators.s3_file_transform_operator contrib.operators.s3_copy_object_operator "
    "contrib.operators.s3_delete_objects_operator "
    "contrib.operators.s3_list_operator": "amazon.aws.operators.s3",
    "operators.s3_to_hive_operator": "apache.hive.transfers.s3_to_hive "
    "S3ToHiveTransfer=S3ToHiveOperator",
    "operators.s3_to_redshift_operator": "amazon.aws.transfers.s3_to_redshift "
    "S3ToRedshiftTransfer=S3ToRedshiftOperator",
    "operators.slack_operator": "slack.operators.slack",
    "operators.sql operators.check_operator operators.sql_branch_operator": (
        "common.sql.operators.sql CheckOperator=SQLCheckOperator "
        "ValueCheckOperator=SQLValueCheckOperator IntervalCheckOperator=SQLIntervalCheckOperator "
        "ThresholdCheckOperator=SQLThresholdCheckOperator BranchSqlOperator=BranchSQLOperator"
    ),
    "sensors.hive_partition_sensor": "apache.hive.sensors.hive_partition",
    "sensors.http_sensor": "http.sensors.http",
    "sensors.metastore_partition_sensor": "apache.hive.sensors.metastore_partition",
    "sensors.named_hive_partition_sensor": "apache.hive.sensors.named_hive_partition",
    "sensors.s3_key_sensor": "amazon.aws.sensors.s3",
    "sensors.sql sensors.sql_sensor": "common.sql.sensors.sql",
    "sensors.web_hdfs_sensor": "apache.hdfs.sensors.web_hdfs",
}
"""Old modules are under `airflow`."""

FROM_CONTRIB = {
    "hooks.aws_athena_hook": "amazon.aws.hooks.athena AWSAthenaHook=AthenaHook",
    "hooks.aws_dynamodb_hook": "amazon.aws.hooks.dynamodb AwsDynamoDBHook=DynamoDBHook",
    "hooks.aws_firehose_hook": "amazon.aws.hooks.firehose AwsFirehoseHook=FirehoseHook",
    "hooks.aws_glue_catalog_hook": "amazon.aws.hooks.glue_catalog "
    "AwsGlueCatalogHook=GlueCatalogHook",
    "hooks.aws_hook": "amazon.aws.hooks.base_aws",
    "hooks.aws_lambda_hook": "amazon.aws.hooks.lambda_function AwsLambdaHook=LambdaHook",
    "hooks.aws_logs_hook": "amazon.aws.hooks.logs",
    "hooks.aws_sns_hook": "amazon.aws.hooks.sns AwsSnsHook=SnsHook",
    "hooks.aws_sqs_hook": "amazon.aws.hooks.sqs SQSHook=SqsHook",
    "hooks.azure_container_instance_hook": "microsoft.azure.hooks.container_instance",
    "hooks.azure_container_registry_hook": "microsoft.azure.hooks.container_registry",
    "hooks.azure_container_volume_hook": "microsoft.azure.hooks.container_volume",
    "hooks.azure_cosmos_hook": "microsoft.azure.hooks.cosmos",
    "hooks.azure_data_lake_hook": "microsoft.azure.hooks.data_lake",
    "hooks.azure_fileshare_hook": "microsoft.azure.hooks.fileshare",
    "hooks.cassandra_hook": "apache.cassandra.hooks.cassandra",
    "hooks.databricks_hook": "databricks.hooks.databricks",
    "hooks.datadog_hook": "datadog.hooks.datadog",
    "hooks.dingding_hook": "dingding.hooks.dingding",
    "hooks.discord_webhook_hook": "discord.hooks.discord_webhook",
    "hooks.emr_hook": "amazon.aws.hooks.emr",
    "hooks.ftp_hook": "ftp.hooks.ftp",
    "hooks.grpc_hook": "grpc.hooks.grpc",
    "hooks.imap_hook": "imap.hooks.imap",
    "hooks.jenkins_hook": "jenkins.hooks.jenkins",
    "hooks.jira_hook": "atlassian.jira.hooks.jira",
    "hooks.mongo_hook": "mongo.hooks.mongo",
    "hooks.openfaas_hook": "openfaas.hooks.openfaas",
    "hooks.pagerduty_hook": "pagerduty.hooks.pagerduty",
    "hooks.redis_hook": "redis.hooks.redis",
    "hooks.redshift_hook": "amazon.aws.hooks.redshift_cluster",
    "hooks.sagemaker_hook": "amazon.aws.hooks.sagemaker",
    "hooks.salesforce_hook": "salesforce.hooks.salesforce",
    "hooks.sftp_hook": "sftp.hooks.sftp",
    "hooks.slack_webhook_hook": "slack.hooks.slack_webhook",
    "hooks.snowflake_hook": "snowflake.hooks.snowflake",
    "hooks.spark_jdbc_hook": "apache.spark.hooks.spark_jdbc",
    "hooks.spark_sql_hook": "apache.spark.hooks.spark_sql",
    "hooks.spark_submit_hook": "apache.spark.hooks.spark_submit",
    "hooks.sqoop_hook": "apache.sqoop.hooks.sqoop",
    "hooks.ssh_hook": "ssh.hooks.ssh",
    "hooks.vertica_hook": "vertica.hooks.vertica",
    "hooks.wasb_hook": "microsoft.azure.hooks.wasb",
    "hooks.winrm_hook": "microsoft.winrm.hooks.winrm",
    "operators.adls_list_operator": "microsoft.azure.operators.adls "
    "AzureDataLakeStorageListOperator=ADLSListOperator",
    "operators.aws_athena_operator": "amazon.aws.operators.athena AWSAthenaOperator=AthenaOperator",
    "operators.aws_sqs_publish_operator": "amazon.aws.operators.sqs "
    "SQSPublishOperator=SqsPublishOperator",
    "operators.awsbatch_operator": "amazon.aws.operators.batch AWSBatchOperator=BatchOperator",
    "operators.azure_container_instances_operator": "microsoft.azure.operators.container_instances",
    "operators.azure_cosmos_operator": "microsoft.azure.operators.cosmos",
    "operators.databricks_operator": "databricks.operators.databricks",
    "operators.dingding_operator": "dingding.operators.dingding",
    "operators.discord_webhook_operator": "discord.operators.discord_webhook",
    "operators.docker_swarm_operator": "docker.operators.docker_swarm",
    "operators.druid_operator": "apache.druid.operators.druid",
    "operators.dynamodb_to_s3": "amazon.aws.transfers.dynamodb_to_s3",
    "operators.ecs_operator": "amazon.aws.operators.ecs ECSOperator=EcsRunTaskOperator",
    "operators.emr_add_steps_operator operators.emr_create_job_flow_operator "
    "operators.emr_terminate_job_flow_operator": "amazon.aws.operators.emr",
    "operators.file_to_wasb": "microsoft.azure.transfers.local_to_wasb "
    "FileToWasbOperator=LocalFilesystemToWasbOperator",
    "operators.hive_to_dynamodb": "amazon.aws.transfers.hive_to_dynamodb "
    "HiveToDynamoDBTransferOperator=HiveToDynamoDBOperator",
    "operators.imap_attachment_to_s3_operator": "amazon.aws.transfers.imap_attachment_to_s3",
    "operators.jenkins_job_trigger_operator": "jenkins.operators.jenkins_job_trigger",
    "operators.jira_operator": "atlassian.jira.operators.jira",
    "operators.kubernetes_pod_operator": "cncf.kubernetes.operators.pod",
    "operators.mongo_to_s3": "amazon.aws.transfers.mongo_to_s3",
    "operators.oracle_to_azure_data_lake_transfer": "microsoft.azure.transfers"
    ".oracle_to_azure_data_lake "
    "OracleToAzureDataLakeTransfer=OracleToAzureDataLakeOperator",
    "operators.oracle_to_oracle_transfer": "oracle.transfers.oracle_to_oracle "
    "OracleToOracleTransfer=OracleToOracleOperator",
    "operators.redis_publish_operator": "redis.operators.redis_publish",
    "operators.s3_to_sftp_operator": "amazon.aws.transfers.s3_to_sftp",
    "operators.sagemaker_base_operator "
    "operators.sagemaker_endpoint_config_operator": "amazon.aws.operators.sagemaker",
    "operators.sagemaker_endpoint_operator operators.sagemaker_model_operator "
    "operators.sagemaker_training_operator operators.sagemaker_transform_operator "
    "operators.sagemaker_tuning_operator": "amazon.aws.operators.sagemaker",
    "operators.sftp_operator": "sftp.operators.sftp",
    "operators.sftp_to_s3_operator": "amazon.aws.transfers.sftp_to_s3",
    "operators.slack_webhook_operator": "slack.operators.slack_webhook",
    "operators.sns_publish_operator": "amazon.aws.operators.sns",
    "operators.spark_jdbc_operator": "apache.spark.operators.spark_jdbc",
    "operators.spark_sql_operator": "apache.spark.operators.spark_sql",
    "operators.spark_submit_operator": "apache.spark.operators.spark_submit",
    "operators.sqoop_operator": "apache.sqoop.operators.sqoop",
    "operators.ssh_operator": "ssh.operators.ssh",
    "operators.vertica_to_hive": "apache.hive.transfers.vertica_to_hive "
    "VerticaToHiveTransfer=VerticaToHiveOperator",
    "operators.vertica_to_mysql": "mysql.transfers.vertica_to_mysql "
    "VerticaToMySqlTransfer=VerticaToMySqlOperator",
    "operators.wasb_delete_blob_operator": "microsoft.azure.operators.wasb_delete_blob",
    "operators.winrm_operator": "microsoft.winrm.operators.winrm",
    "secrets.aws_secrets_manager": "amazon.aws.secrets.secrets_manager",
    "secrets.aws_systems_manager": "amazon.aws.secrets.systems_manager",
    "secrets.azure_key_vault": "microsoft.azure.secrets.key_vault",
    "secrets.hashicorp_vault": "hashicorp.secrets.vault",
    "sensors.aws_athena_sensor": "amazon.aws.sensors.athena",
    "sensors.aws_glue_catalog_partition_sensor": "amazon.aws.sensors.glue_catalog_partition "
    "AwsGlueCatalogPartitionSensor=GlueCatalogPartitionSensor",
    "sensors.aws_redshift_cluster_sensor": "amazon.aws.sensors.redshift_cluster "
    "AwsRedshiftClusterSensor=RedshiftClusterSensor",
    "sensors.aws_sqs_sensor": "amazon.aws.sensors.sqs SQSSensor=SqsSensor",
    "sensors.azure_cosmos_sensor": "microsoft.azure.sensors.cosmos",
    "sensors.cassandra_record_sensor": "apache.cassandra.sensors.record",
    "sensors.cassandra_table_sensor": "apache.cassandra.sensors.table",
    "sensors.emr_base_sensor sensors.emr_job_flow_sensor "
    "sensors.emr_step_sensor": "amazon.aws.sensors.emr",
    "sensors.ftp_sensor": "ftp.sensors.ftp",
    "sensors.imap_attachment_sensor": "imap.sensors.imap_attachment",
    "sensors.mongo_sensor": "mongo.sensors.mongo",
    "sensors.redis_key_sensor": "redis.sensors.redis_key",
    "sensors.sagemaker_base_sensor sensors.sagemaker_endpoint_sensor "
    "sensors.sagemaker_training_sensor sensors.sagemaker_transform_sensor "
    "sensors.sagemaker_tuning_sensor": "amazon.aws.sensors.sagemaker",
    "sensors.sftp_sensor": "sftp.sensors.sftp",
    "sensors.wasb_sensor": "microsoft.azure.sensors.wasb",
}
"""Old modules are under `airflow.contrib`."""
