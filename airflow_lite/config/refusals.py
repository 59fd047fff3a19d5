"""Settings of Airflow's that ask for something we do not do. Only a harmless value is accepted."""

import re
from typing import NamedTuple


class Refusal(NamedTuple):
    places: str
    """"section.key" names."""
    harmless: str
    """A regular expression for the values, besides an empty one, that ask for nothing."""
    reason: str

    def allows(self, text: str) -> bool:
        value = text.partition(" #")[0].strip()
        return not value or bool(re.fullmatch(self.harmless, value, re.IGNORECASE | re.DOTALL))


_OFF, _ON, _EMPTY = "false|f|0|no|off", "true|t|1|yes|on", "none"

REFUSALS = (
    Refusal("cli.api_client", r".*\.local_client", "Commands always act on the database."),
    Refusal("core.auth_manager", r".*\.(Fab|Simple)AuthManager", "Users are in the database."),
    Refusal("core.check_slas", _ON, "SLAs are checked for every task that has one."),
    Refusal(
        "core.dataset_manager_class core.asset_manager_class",
        r"airflow\.\w+\.manager\.\w+",
        "Dataset updates cannot be intercepted.",
    ),
    Refusal("core.default_impersonation", _EMPTY, "Tasks run as the scheduler's user."),
    Refusal(
        "core.might_contain_dag_callable",
        r".*_via_default_heuristic",
        "Choose files with .airflowignore or [core] dag_discovery_safe_mode.",
    ),
    Refusal("core.multi_team", _OFF, "There are no teams. Give each DAG an access_control."),
    Refusal("core.security", _EMPTY, "Kerberos tickets are not renewed; use k5start or cron."),
    Refusal("core.task_runner", "(Standard|Bash)TaskRunner", "Tasks run as plain processes."),
    Refusal(
        "dag_processor.dag_bundle_config_list",
        r'(?!.*("path"|(?<!Local)DagBundle")).*',
        "DAG files are read from [core] dags_folder only.",
    ),
    Refusal(
        "database.sql_alchemy_connect_args core.sql_alchemy_connect_args",
        _EMPTY,
        "Put the driver's arguments in the query of sql_alchemy_conn.",
    ),
    Refusal(
        "database.sql_alchemy_schema core.sql_alchemy_schema",
        _EMPTY,
        "Tables are made in the default schema of the database's user.",
    ),
    Refusal("database.sql_alchemy_session_maker", _EMPTY, "Sessions cannot be replaced."),
    Refusal(
        "email.default_email_on_failure email.default_email_on_retry",
        _ON,
        "Set email_on_failure and email_on_retry in default_args.",
    ),
    Refusal("state_store.backend", r"airflow\..*\.MetastoreBackend", "State is in the database."),
    Refusal("state_store.clear_on_success", _OFF, "Call task_state_store.clear() in the task."),
    Refusal("lineage.backend", _EMPTY, "Lineage is not sent anywhere."),
    Refusal(
        "logging.logging_config_class core.logging_config_class",
        r"airflow\..*\.DEFAULT_LOGGING_CONFIG",
        "Logs are shaped by [logging] log_format and log_filename_template.",
    ),
    Refusal(
        "logging.remote_log_conn_id core.remote_log_conn_id logging.google_key_path",
        _EMPTY,
        "Give credentials in the environment, or in [logging] remote_storage_options.",
    ),
    Refusal("logging.delete_local_logs", _OFF, "Old logs are removed by `db clean`."),
    Refusal(
        "logging.encrypt_s3_logs core.encrypt_s3_logs",
        _OFF,
        "Use the bucket's default encryption, or [logging] remote_storage_options.",
    ),
    Refusal(
        "celery.celery_config_options",
        r"airflow\..*\.DEFAULT_CELERY_CONFIG",
        "Use [celery] and [celery_broker_transport_options].",
    ),
    Refusal("celery.worker_autoscale", _EMPTY, "Set [celery] worker_concurrency to the most."),
    Refusal(
        "kubernetes.git_repo kubernetes.dags_volume_claim kubernetes.dags_volume_host "
        "kubernetes.logs_volume_claim kubernetes.airflow_configmap kubernetes.image_pull_secrets "
        "kubernetes.env_from_configmap_ref kubernetes.env_from_secret_ref "
        "kubernetes.worker_service_account_name kubernetes.affinity kubernetes.tolerations",
        _EMPTY,
        "Describe the pod in [kubernetes_executor] pod_template_file.",
    ),
    Refusal(
        "metrics.otel_on traces.otel_on sentry.sentry_on",
        _OFF,
        "Nothing is sent to OpenTelemetry or Sentry.",
    ),
    Refusal(
        "metrics.statsd_datadog_enabled metrics.statsd_influxdb_enabled metrics.stat_name_handler "
        "metrics.statsd_socket_path metrics.statsd_custom_client_path "
        "scheduler.statsd_custom_client_path",
        f"{_OFF}|{_EMPTY}",
        "`Stats` sends plain StatsD over UDP.",
    ),
    Refusal(
        "openlineage.transport openlineage.config_path openlineage.config_conn_id",
        _EMPTY,
        "The OpenLineage provider cannot run here. Use a plugin's listeners.",
    ),
    Refusal("scheduler.allow_trigger_in_future", _OFF, "A run waits for its logical date."),
    Refusal("scheduler.enable_health_check", _OFF, "Use `jobs check`."),
    Refusal(
        "scheduler.ignore_first_depends_on_past_by_default",
        _ON,
        "Set ignore_first_depends_on_past in default_args.",
    ),
    Refusal(
        "scheduler.num_runs scheduler.run_duration",
        "-1",
        "Pass --num-runs or --run-duration to `scheduler`.",
    ),
    Refusal("scheduler.use_job_schedule", _ON, "Pause the DAGs that should not be scheduled."),
    Refusal(
        "workers.secrets_backend",
        _EMPTY,
        "Set [secrets] backend, which tasks use too.",
    ),
)
