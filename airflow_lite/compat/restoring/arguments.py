"""The arguments that providers have renamed, translated where today's classes receive them."""

from collections.abc import Callable, Mapping
from functools import wraps
from importlib import import_module
from typing import Any

from airflow_lite.sdk.callables import parameters_of
from airflow_lite.sdk.default_args import defaults_for

Old = Mapping[str, str | Callable[[Any], dict[str, Any]] | None]
"""For each old argument: its new name, what turns its value into new arguments, or None if it
has no successor and so is accepted only while it asks for nothing."""


def _docker_mounts(volumes: list[str] | None) -> dict[str, Any]:
    mount = import_module("docker.types").Mount
    return {"mounts": [mount.parse_mount_string(volume) for volume in volumes or ()]}


def _docker_removal(when: bool | str) -> dict[str, Any]:
    return {"auto_remove": when if isinstance(when, str) else "success" if when else "never"}


def _pod_removal(deletes: bool | None) -> dict[str, Any]:
    return {} if deletes is None else {"on_finish_action": "delete_pod" if deletes else "keep_pod"}


def _pod_resources(resources: Any) -> dict[str, Any]:
    if isinstance(resources, dict) and resources.keys() & {"cpus", "disk", "gpus", "ram"}:
        return {"resources": resources}  # What any operator takes under this name.
    if isinstance(resources, dict):
        resources = import_module("airflow_lite.compat.adapters.kubernetes").Resources(**resources)
    return {} if resources is None else {"container_resources": resources}


def _sftp_hook(ssh_hook: Any) -> dict[str, Any]:
    kind = import_module("airflow.providers.sftp.hooks.sftp").SFTPHook
    if ssh_hook is None or isinstance(ssh_hook, kind):
        return {"sftp_hook": ssh_hook}
    hook = kind(ssh_conn_id=ssh_hook.ssh_conn_id, remote_host=ssh_hook.remote_host)
    vars(hook).update(vars(ssh_hook), client=None)
    return {"sftp_hook": hook}


def _ssh_timeouts(seconds: float | None) -> dict[str, Any]:
    return {} if seconds is None else {"conn_timeout": seconds, "cmd_timeout": seconds}


BIGQUERY: Old = {"bigquery_conn_id": "gcp_conn_id", "delegate_to": None}
_STORAGE: Old = {"google_cloud_storage_conn_id": "gcp_conn_id", "delegate_to": None}
_GCS_METHODS = "compose delete download exists get_crc32c get_md5hash get_size is_updated_after "
_GCS_METHODS += "insert_bucket_acl insert_object_acl list upload"

OLD_ARGUMENTS: dict[str, Old] = {
    "amazon.aws.operators.athena:AthenaOperator amazon.aws.operators.emr:EmrContainerOperator": {
        "max_tries": "max_polling_attempts"
    },
    "amazon.aws.operators.batch:BatchOperator": {"overrides": "container_overrides"},
    "amazon.aws.operators.emr:EmrCreateJobFlowOperator": {
        "waiter_check_interval_seconds": "waiter_delay"
    },
    "amazon.aws.transfers.gcs_to_s3:GCSToS3Operator": {**_STORAGE, "bucket": "gcs_bucket"},
    "amazon.aws.transfers.imap_attachment_to_s3:ImapAttachmentToS3Operator "
    "amazon.aws.transfers.mongo_to_s3:MongoToS3Operator "
    "amazon.aws.transfers.s3_to_sftp:S3ToSFTPOperator": {"s3_conn_id": "aws_conn_id"},
    "apache.hive.hooks.hive:HiveCliHook": {"run_as": "proxy_user"},
    "apache.hive.hooks.hive:HiveServer2Hook.get_pandas_df,HiveServer2Hook.get_records,"
    "HiveServer2Hook.get_results,HiveServer2Hook.to_csv": {"hql": "sql"},
    "apache.hive.hooks.hive:HiveMetastoreHook.get_partitions": {"filter": "partition_filter"},
    "apache.hive.operators.hive:HiveOperator": {"run_as_owner": None},
    "cncf.kubernetes.operators.pod:KubernetesPodOperator": {
        "is_delete_operator_pod": _pod_removal,
        "node_selectors": "node_selector",
        "resources": _pod_resources,
    },
    "common.sql.sensors.sql:SqlSensor": {"allow_null": None},
    "docker.operators.docker:DockerOperator": {
        "auto_remove": _docker_removal,
        "skip_exit_code": "skip_on_exit_code",
        "volumes": _docker_mounts,
    },
    "google.cloud.hooks.bigquery:BigQueryHook "
    "google.cloud.operators.bigquery:BigQueryCheckOperator,BigQueryCreateEmptyDatasetOperator,"
    "BigQueryDeleteDatasetOperator,BigQueryDeleteTableOperator,BigQueryGetDataOperator,"
    "BigQueryIntervalCheckOperator,BigQueryValueCheckOperator "
    "google.cloud.sensors.bigquery:BigQueryTableExistenceSensor,"
    "BigQueryTablePartitionExistenceSensor "
    "google.cloud.transfers.bigquery_to_bigquery:BigQueryToBigQueryOperator "
    "google.cloud.transfers.bigquery_to_gcs:BigQueryToGCSOperator": BIGQUERY,
    "google.cloud.hooks.gcs:GCSHook "
    "google.cloud.operators.gcs:GCSBucketCreateAclEntryOperator,GCSCreateBucketOperator,"
    "GCSDeleteObjectsOperator,GCSListObjectsOperator,GCSObjectCreateAclEntryOperator "
    "google.cloud.transfers.adls_to_gcs:ADLSToGCSOperator "
    "google.cloud.transfers.cassandra_to_gcs:CassandraToGCSOperator "
    "google.cloud.transfers.gcs_to_gcs:GCSToGCSOperator "
    "google.cloud.transfers.local_to_gcs:LocalFilesystemToGCSOperator "
    "google.cloud.transfers.sql_to_gcs:BaseSQLToGCSOperator": _STORAGE,
    "google.cloud.hooks.gcs:" + ",".join(f"GCSHook.{name}" for name in _GCS_METHODS.split()): {
        "bucket": "bucket_name",
        "maxResults": "max_results",
        "object": "object_name",
    },
    "google.cloud.hooks.datastore:DatastoreHook": {"datastore_conn_id": "gcp_conn_id"},
    "google.cloud.operators.dataproc:DataprocSubmitJobOperator,DataprocUpdateClusterOperator "
    "google.cloud.sensors.dataproc:DataprocJobSensor": {"location": "region"},
    "google.cloud.operators.cloud_build:CloudBuildCreateBuildOperator": {"body": "build"},
    "google.cloud.operators.kubernetes_engine:GKEDeleteClusterOperator": {"name": "cluster_name"},
    "google.cloud.operators.pubsub:PubSubCreateTopicOperator,PubSubDeleteSubscriptionOperator,"
    "PubSubDeleteTopicOperator,PubSubPublishMessageOperator "
    "google.cloud.sensors.pubsub:PubSubPullSensor": {"project": "project_id"},
    "google.cloud.operators.pubsub:PubSubCreateSubscriptionOperator": {
        "subscription_project": "subscription_project_id",
        "topic_project": "project_id",
    },
    # It has one Connection now. BigQuery's comes last and so wins, since the job runs as it.
    "google.cloud.transfers.gcs_to_bigquery:GCSToBigQueryOperator": {**_STORAGE, **BIGQUERY},
    "google.cloud.transfers.gcs_to_local:GCSToLocalFilesystemOperator": {
        **_STORAGE,
        "object": "object_name",
    },
    "google.cloud.transfers.s3_to_gcs:S3ToGCSOperator": {"dest_gcs_conn_id": "gcp_conn_id"},
    "mongo.hooks.mongo:MongoHook": {"conn_id": "mongo_conn_id"},
    "sftp.hooks.sftp:SFTPHook": {"ftp_conn_id": "ssh_conn_id"},
    "sftp.operators.sftp:SFTPOperator": {"ssh_hook": _sftp_hook},
    "ssh.hooks.ssh:SSHHook": {"timeout": "conn_timeout"},
    "ssh.operators.ssh:SSHOperator": {"timeout": _ssh_timeouts},
}
"""A key lists `module:Class,Class.method`, with modules under `airflow.providers`."""


def accept(owner: Any, member: str, old: Old) -> None:
    """Let a method take the old arguments. Those that it still has are left to it."""
    if (method := getattr(owner, member, None)) is None:
        return
    current = parameters_of(method).names
    old = {name: new for name, new in old.items() if callable(new) or name not in current}
    is_operators = hasattr(method, "accepted")

    @wraps(method)
    def translating(self: Any, *args: Any, **kwargs: Any) -> Any:
        if is_operators:
            kwargs = _default_connections(old, kwargs) | kwargs
        result = method(self, *args, **_translated(old, kwargs, owner.__name__))
        if is_operators and type(self).__init__ is translating:
            self.set_xcomargs_dependencies()  # The outermost `__init__` has to.
        return result

    if is_operators:
        vars(translating)["accepted"] = method.accepted | set(old)
    setattr(owner, member, translating)


def _default_connections(old: Old, given: dict[str, Any]) -> dict[str, Any]:
    """Of `default_args` only these count. A `timeout` there is meant for other tasks today."""
    defaults = defaults_for(given)
    return {
        name: defaults[name]
        for name, new in old.items()
        if name.endswith("_conn_id") and name in defaults and new not in given
    }


def _translated(old: Old, arguments: dict[str, Any], owner: str) -> dict[str, Any]:
    for name, new in old.items():
        if name not in arguments:
            continue
        value = arguments.pop(name)
        if callable(new):
            arguments = new(value) | arguments
        elif new and value is not None:
            arguments[new] = value
        elif value:
            raise TypeError(f"The provider's {owner} no longer has {name}. Leave it out.")
    return arguments
