"""The import paths that lead to Apache's provider packages, and to our adapters over them."""

from airflow_lite.compat import moved_paths
from airflow_lite.compat.table import Table
from airflow_lite.config.installed_providers import install_command


def _moved(root: str, moves: dict[str, str]) -> Table:
    table = {}
    for paths, target in moves.items():
        module, _, renamed = target.partition(" ")
        old_paths = " ".join(f"{root}.{path}" for path in paths.split())
        table[old_paths] = {f":airflow.providers.{module}": f"* {renamed}"}
    return table


_SQL_OPERATORS = {
    "PostgresOperator": ("operators.postgres_operator", "postgres.operators.postgres"),
    "MySqlOperator": ("operators.mysql_operator", "mysql.operators.mysql"),
    "MsSqlOperator": ("operators.mssql_operator", "microsoft.mssql.operators.mssql"),
    "OracleOperator": ("operators.oracle_operator", "oracle.operators.oracle"),
    "JdbcOperator": ("operators.jdbc_operator", "jdbc.operators.jdbc"),
    "SqliteOperator": ("operators.sqlite_operator", "sqlite.operators.sqlite"),
    "SnowflakeOperator": ("contrib.operators.snowflake_operator", "snowflake.operators.snowflake"),
    "VerticaOperator": ("contrib.operators.vertica_operator", "vertica.operators.vertica"),
}
PROVIDER_OF = {
    name: "airflow.providers." + path.partition(".operators.")[0]
    for name, (_, path) in _SQL_OPERATORS.items()
}
"""These adapters import only the common SQL provider, but need their database's to run."""

_SENSORS = {
    ":airflow.providers.amazon.aws.sensors.s3": "S3KeySensor",
    ":airflow.providers.apache.hdfs.sensors.web_hdfs": "WebHdfsSensor",
    ":airflow.providers.apache.hive.sensors.hive_partition": "HivePartitionSensor",
    ":airflow.providers.apache.hive.sensors.metastore_partition": "MetastorePartitionSensor",
    ":airflow.providers.apache.hive.sensors.named_hive_partition": "NamedHivePartitionSensor",
    ":airflow.providers.common.sql.sensors.sql": "SqlSensor",
    ":airflow.providers.http.sensors.http": "HttpSensor",
    "compat.adapters.amazon": "S3PrefixSensor",
}
_FROM_PACKAGES: Table = {
    "airflow.hooks": {
        ":airflow.providers.amazon.aws.hooks.s3": "S3Hook",
        ":airflow.providers.apache.hive.hooks.hive": (
            "HiveCliHook HiveMetastoreHook HiveServer2Hook"
        ),
        ":airflow.providers.http.hooks.http": "HttpHook",
        ":airflow.providers.mysql.hooks.mysql": "MySqlHook",
        ":airflow.providers.postgres.hooks.postgres": "PostgresHook",
        ":airflow.providers.sqlite.hooks.sqlite": "SqliteHook",
        ":airflow.providers.ssh.hooks.ssh": "SSHHook",
    },
    "airflow.operators": {
        ":airflow.providers.apache.hive.operators.hive": "HiveOperator",
        "compat.adapters.http": "SimpleHttpOperator",
        "compat.adapters.sql": "MySqlOperator PostgresOperator SqliteOperator",
    },
    "airflow.operators airflow.operators.sensors airflow.sensors": _SENSORS,
}
_ADAPTED: Table = {
    **{f"airflow.{old}": {"compat.adapters.sql": n} for n, (old, _) in _SQL_OPERATORS.items()},
    "airflow.contrib.operators.bigquery_operator": {
        "compat.adapters.bigquery": "BigQueryOperator=BigQueryExecuteQueryOperator"
    },
    "airflow.contrib.operators.slack_webhook_operator": {
        "compat.adapters.slack": "SlackWebhookOperator"
    },
    "airflow.contrib.operators.ssh_operator": {"compat.adapters.ssh": "SSHOperator"},
    "airflow.operators.http_operator": {"compat.adapters.http": "SimpleHttpOperator"},
    "airflow.operators.slack_operator": {"compat.adapters.slack": "SlackAPIPostOperator"},
    "airflow.sensors.s3_prefix_sensor": {"compat.adapters.amazon": "S3PrefixSensor"},
}

TABLES = (
    _moved("airflow", moved_paths.FROM_CORE),
    _moved("airflow.contrib", moved_paths.FROM_CONTRIB),
    _FROM_PACKAGES,
    _ADAPTED,
)
"""Paths that airflow-lite serves."""

_AWS = "airflow.providers.amazon.aws"
DROPPED: Table = {
    **_moved("airflow.providers", moved_paths.FROM_PROVIDERS),
    **{
        f"airflow.providers.{path}": {"compat.adapters.sql": name}
        for name, (_, path) in _SQL_OPERATORS.items()
    },
    f"{_AWS}.operators.athena": {f":{_AWS}.operators.athena": "AWSAthenaOperator=AthenaOperator"},
    f"{_AWS}.operators.ecs": {
        f":{_AWS}.operators.ecs": "ECSOperator=EcsRunTaskOperator EcsOperator=EcsRunTaskOperator"
    },
    f"{_AWS}.operators.glue": {f":{_AWS}.operators.glue": "AwsGlueJobOperator=GlueJobOperator"},
    f"{_AWS}.operators.redshift_sql": {"compat.adapters.sql": "RedshiftSQLOperator"},
    f"{_AWS}.sensors.s3 {_AWS}.sensors.s3_prefix": {"compat.adapters.amazon": "S3PrefixSensor"},
    f"{_AWS}.transfers.mysql_to_s3": {"compat.adapters.amazon": "MySQLToS3Operator"},
    "airflow.providers.elasticsearch.hooks.elasticsearch": {
        ":airflow.providers.elasticsearch.hooks.elasticsearch": (
            "ElasticsearchHook=ElasticsearchSQLHook"
        )
    },
    "airflow.providers.google.cloud.operators.bigquery": {
        "compat.adapters.bigquery": "BigQueryExecuteQueryOperator"
    },
    "airflow.providers.http.operators.http": {"compat.adapters.http": "SimpleHttpOperator"},
    "airflow.providers.trino.operators.trino": {"compat.adapters.sql": "TrinoOperator"},
}
"""What providers once had. A module or a name is served only if the installed one lacks it."""

_FAMILIES = frozenset({"apache", "atlassian", "cncf", "common", "dbt", "microsoft"})
"""Providers whose names have two parts, such as apache.hive."""


def is_family(module: str) -> bool:
    return module.removeprefix("airflow.providers.") in _FAMILIES and "." in module


def install_advice(module: str) -> str | None:
    """Return what to install, if `module` is where a provider package would begin."""
    root, parts = module.split(".")[:2], module.split(".")[2:]
    if root == ["airflow", "providers"] and parts and len(parts) == 1 + (parts[0] in _FAMILIES):
        return install_command("-".join(parts))
    return None
