"""The import paths that lead to Apache's provider packages, and to our adapters over them."""

from airflow_lite.compat import moved_google_paths, moved_paths
from airflow_lite.compat.table import Table
from airflow_lite.config.installed_providers import install_command


def moved(root: str, moves: dict[str, str]) -> Table:
    table = {}
    for paths, target in moves.items():
        module, _, renamed = target.partition(" ")
        old_paths = " ".join(f"{root}.{path}" for path in paths.split())
        table[old_paths] = {f":airflow.providers.{module}": f"* {renamed}"}
    return table


SQL_OPERATORS = {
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
    for name, (_, path) in SQL_OPERATORS.items()
} | dict.fromkeys(
    ("Port", "PodRuntimeInfoEnv", "Resources", "Volume", "VolumeMount"),
    "airflow.providers.cncf.kubernetes",
)
"""These adapters do not import the provider that they need, whose absence is to be reported."""

DATAPROC_JOBS = ("Hadoop", "Hive", "Pig", "PySpark", "Spark", "SparkSql")
POD_PARTS = {
    "pod": "Port Resources",
    "pod_runtime_info_env": "PodRuntimeInfoEnv",
    "volume": "Volume",
    "volume_mount": "VolumeMount",
}

_SENSORS = {
    ":airflow.providers.amazon.aws.sensors.s3": "S3KeySensor",
    ":airflow.providers.apache.hdfs.sensors.web_hdfs": "WebHdfsSensor",
    ":airflow.providers.apache.hive.sensors.hive_partition": "HivePartitionSensor",
    ":airflow.providers.apache.hive.sensors.metastore_partition": "MetastorePartitionSensor",
    ":airflow.providers.apache.hive.sensors.named_hive_partition": "NamedHivePartitionSensor",
    ":airflow.providers.common.sql.sensors.sql": "SqlSensor",
    ":airflow.providers.http.sensors.http": "HttpSensor",
    "compat.adapters.amazon": "S3PrefixSensor",
    "compat.adapters.hdfs": "HdfsSensor",
}
_FROM_PACKAGES: Table = {
    "airflow.hooks": {
        ":airflow.providers.amazon.aws.hooks.s3": "S3Hook",
        ":airflow.providers.apache.hive.hooks.hive": (
            "HiveCliHook HiveMetastoreHook HiveServer2Hook"
        ),
        ":airflow.providers.http.hooks.http": "HttpHook",
        ":airflow.providers.mysql.hooks.mysql": "MySqlHook",
        ":airflow.providers.sqlite.hooks.sqlite": "SqliteHook",
        ":airflow.providers.ssh.hooks.ssh": "SSHHook",
        "compat.adapters.hdfs": "HDFSHook",
        "compat.adapters.postgres": "PostgresHook",
    },
    "airflow.operators": {
        ":airflow.providers.apache.hive.operators.hive": "HiveOperator",
        "compat.adapters.http": "SimpleHttpOperator",
        "compat.adapters.sql": "MySqlOperator PostgresOperator SqliteOperator",
    },
    "airflow.operators airflow.operators.sensors airflow.sensors": _SENSORS,
}
_ADAPTED: Table = {
    **{f"airflow.{old}": {"compat.adapters.sql": n} for n, (old, _) in SQL_OPERATORS.items()},
    **{
        f"airflow.kubernetes.{module} airflow.contrib.kubernetes.{module}": {
            "compat.adapters.kubernetes": names
        }
        for module, names in POD_PARTS.items()
    },
    "airflow.contrib.hooks.aws_hook": {"compat.adapters.amazon": "AwsHook"},
    "airflow.contrib.operators.bigquery_operator": {
        "compat.adapters.bigquery": "BigQueryOperator=BigQueryExecuteQueryOperator "
        "BigQueryCreateEmptyTableOperator BigQueryCreateExternalTableOperator"
    },
    "airflow.contrib.operators.dataproc_operator": {
        "compat.adapters.dataproc": " ".join(
            f"DataProc{kind}Operator=DataprocSubmit{kind}JobOperator" for kind in DATAPROC_JOBS
        )
    },
    "airflow.contrib.sensors.hdfs_sensor": {
        "compat.adapters.hdfs": "HdfsSensor HdfsSensorFolder=HdfsFolderSensor "
        "HdfsSensorRegex=HdfsRegexSensor"
    },
    "airflow.hooks.hdfs_hook": {"compat.adapters.hdfs": "HDFSHook HDFSHookException"},
    "airflow.hooks.postgres_hook": {"compat.adapters.postgres": "PostgresHook"},
    "airflow.sensors.hdfs_sensor": {"compat.adapters.hdfs": "HdfsSensor"},
    "airflow.contrib.operators.ssh_operator": {"compat.adapters.ssh": "SSHOperator"},
    "airflow.operators.http_operator": {"compat.adapters.http": "SimpleHttpOperator"},
    "airflow.sensors.s3_prefix_sensor": {"compat.adapters.amazon": "S3PrefixSensor"},
}

TABLES = (
    moved("airflow", moved_paths.FROM_CORE),
    moved("airflow.contrib", moved_paths.FROM_CONTRIB | moved_google_paths.FROM_CONTRIB),
    _FROM_PACKAGES,
    _ADAPTED,
)
"""Paths that airflow-lite serves."""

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
