"""Old import paths of hooks and operators that now live in Apache's provider packages."""

from airflow_lite.compat.table import Table

_MOVED = {
    "hooks.dbapi_hook hooks.dbapi": "common.sql.hooks.sql",
    "hooks.docker_hook": "docker.hooks.docker",
    "hooks.druid_hook": "apache.druid.hooks.druid",
    "hooks.hdfs_hook": "apache.hdfs.hooks.hdfs",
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
    "macros.hive": "apache.hive.macros.hive",
    "operators.docker_operator": "docker.operators.docker",
    "operators.generic_transfer": "common.sql.operators.generic_transfer",
    "operators.hive_operator": "apache.hive.operators.hive",
    "operators.hive_stats_operator": "apache.hive.operators.hive_stats",
    "operators.hive_to_mysql": "apache.hive.transfers.hive_to_mysql "
    "HiveToMySqlTransfer=HiveToMySqlOperator",
    "operators.http_operator": "http.operators.http SimpleHttpOperator=HttpOperator",
    "operators.mysql_to_hive": "apache.hive.transfers.mysql_to_hive "
    "MySqlToHiveTransfer=MySqlToHiveOperator",
    "operators.papermill_operator": "papermill.operators.papermill",
    "operators.pig_operator": "apache.pig.operators.pig",
    "operators.redshift_to_s3_operator": "amazon.aws.transfers.redshift_to_s3 "
    "RedshiftToS3Transfer=RedshiftToS3Operator",
    "operators.s3_file_transform_operator": "amazon.aws.operators.s3",
    "operators.s3_to_redshift_operator": "amazon.aws.transfers.s3_to_redshift "
    "S3ToRedshiftTransfer=S3ToRedshiftOperator",
    "operators.slack_operator": "slack.operators.slack",
    "operators.sql operators.check_operator": "common.sql.operators.sql "
    "CheckOperator=SQLCheckOperator "
    "ValueCheckOperator=SQLValueCheckOperator IntervalCheckOperator=SQLIntervalCheckOperator",
    "sensors.hive_partition_sensor": "apache.hive.sensors.hive_partition",
    "sensors.http_sensor": "http.sensors.http",
    "sensors.metastore_partition_sensor": "apache.hive.sensors.metastore_partition",
    "sensors.named_hive_partition_sensor": "apache.hive.sensors.named_hive_partition",
    "sensors.s3_key_sensor": "amazon.aws.sensors.s3",
    "sensors.sql sensors.sql_sensor": "common.sql.sensors.sql",
    "sensors.web_hdfs_sensor": "apache.hdfs.sensors.web_hdfs",
    "contrib.hooks.aws_hook": "amazon.aws.hooks.base_aws AwsHook=AwsBaseHook",
    "contrib.hooks.bigquery_hook": "google.cloud.hooks.bigquery",
    "contrib.hooks.ftp_hook": "ftp.hooks.ftp",
    "contrib.hooks.gcs_hook": "google.cloud.hooks.gcs GoogleCloudStorageHook=GCSHook",
    "contrib.hooks.mongo_hook": "mongo.hooks.mongo",
    "contrib.hooks.redis_hook": "redis.hooks.redis",
    "contrib.hooks.sftp_hook": "sftp.hooks.sftp",
    "contrib.hooks.slack_webhook_hook": "slack.hooks.slack_webhook",
    "contrib.hooks.snowflake_hook": "snowflake.hooks.snowflake",
    "contrib.hooks.spark_submit_hook": "apache.spark.hooks.spark_submit",
    "contrib.hooks.ssh_hook": "ssh.hooks.ssh",
    "contrib.hooks.wasb_hook": "microsoft.azure.hooks.wasb",
    "contrib.operators.databricks_operator": "databricks.operators.databricks",
    "contrib.operators.emr_add_steps_operator contrib.operators.emr_create_job_flow_operator "
    "contrib.operators.emr_terminate_job_flow_operator": "amazon.aws.operators.emr",
    "contrib.operators.gcs_to_bq": "google.cloud.transfers.gcs_to_bigquery "
    "GoogleCloudStorageToBigQueryOperator=GCSToBigQueryOperator",
    "contrib.operators.kubernetes_pod_operator": "cncf.kubernetes.operators.pod",
    "contrib.operators.sftp_operator": "sftp.operators.sftp",
    "contrib.operators.slack_webhook_operator": "slack.operators.slack_webhook",
    "contrib.operators.spark_sql_operator": "apache.spark.operators.spark_sql",
    "contrib.operators.spark_submit_operator": "apache.spark.operators.spark_submit",
    "contrib.operators.sqoop_operator": "apache.sqoop.operators.sqoop",
    "contrib.operators.ssh_operator": "ssh.operators.ssh",
    "contrib.sensors.emr_step_sensor contrib.sensors.emr_job_flow_sensor": "amazon.aws.sensors.emr",
    "contrib.sensors.ftp_sensor": "ftp.sensors.ftp",
    "contrib.sensors.sftp_sensor": "sftp.sensors.sftp",
    "kubernetes.secret contrib.kubernetes.secret": "cncf.kubernetes.secret",
}
"""By old path without `airflow.`: the provider's module, then any names that have changed."""

NAMES: Table = {
    " ".join(f"airflow.{path}" for path in paths.split()): {
        f":airflow.providers.{target.partition(' ')[0]}": f"* {target.partition(' ')[2]}"
    }
    for paths, target in _MOVED.items()
} | {
    "airflow.hooks": {
        ":airflow.providers.amazon.aws.hooks.s3": "S3Hook",
        ":airflow.providers.apache.hive.hooks.hive": "HiveCliHook HiveServer2Hook",
        ":airflow.providers.http.hooks.http": "HttpHook",
        ":airflow.providers.mysql.hooks.mysql": "MySqlHook",
        ":airflow.providers.postgres.hooks.postgres": "PostgresHook",
        ":airflow.providers.ssh.hooks.ssh": "SSHHook",
    }
}

_SQL_OPERATORS = {
    "PostgresOperator": ("operators.postgres_operator", "postgres.operators.postgres"),
    "MySqlOperator": ("operators.mysql_operator", "mysql.operators.mysql"),
    "MsSqlOperator": ("operators.mssql_operator", "microsoft.mssql.operators.mssql"),
    "OracleOperator": ("operators.oracle_operator", "oracle.operators.oracle"),
    "JdbcOperator": ("operators.jdbc_operator", "jdbc.operators.jdbc"),
    "SqliteOperator": ("operators.sqlite_operator", "sqlite.operators.sqlite"),
    "SnowflakeOperator": ("contrib.operators.snowflake_operator", "snowflake.operators.snowflake"),
}
NAMES |= {f"airflow.{old}": {"compat.sql_operators": n} for n, (old, _) in _SQL_OPERATORS.items()}

DROPPED: Table = {
    **{f"airflow.providers.{path.rpartition('.')[0]}": {} for _, path in _SQL_OPERATORS.values()},
    **{
        f"airflow.providers.{path}": {"compat.sql_operators": name}
        for name, (_, path) in _SQL_OPERATORS.items()
    },
    "airflow.providers.cncf.kubernetes.operators.kubernetes_pod": {
        ":airflow.providers.cncf.kubernetes.operators.pod": "*"
    },
}
"""Modules that Airflow 2's providers had. Each is served only if the installed one lacks it."""

_FAMILIES = frozenset({"apache", "atlassian", "cncf", "common", "dbt", "microsoft"})
"""Providers whose names have two parts, such as apache.hive."""


def install_advice(module: str) -> str | None:
    """Return what to install, if `module` is where a provider package would begin."""
    root, parts = module.split(".")[:2], module.split(".")[2:]
    if root != ["airflow", "providers"] or not parts:
        return None
    if len(parts) == 1 and parts[0] in _FAMILIES:
        return f"Install the package apache-airflow-providers-{parts[0]}-<name>."
    if len(parts) == (2 if parts[0] in _FAMILIES else 1):
        return f"Install the package apache-airflow-providers-{'-'.join(parts)}."
    return None
