"""Every setting, declared once. airflow.cfg.example is generated from this file."""

import os
import sys
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from airflow_lite.config.option import (
    Option,
    boolean,
    expanded,
    folder,
    json_object,
    log_line_format,
    one_of,
    optional,
    pattern,
    patterns,
    seconds,
    time_zone,
    whole_number,
    words,
)
from airflow_lite.config.source import Source


class Settings:
    def __init__(self, environment: Mapping[str, str] = os.environ) -> None:
        self.home = folder(environment.get("AIRFLOW_HOME") or "~/airflow")
        config_file = folder(environment.get("AIRFLOW_CONFIG") or str(self.home / "airflow.cfg"))
        self.source = Source(config_file, environment)

    @classmethod
    def options(cls) -> list[Option[Any]]:
        return [option for option in vars(cls).values() if isinstance(option, Option)]

    @property
    def run_folder(self) -> Path:
        """Holds what the processes of this machine share: locks, doorbells and bytecode."""
        return self.home / "run"

    @property
    def import_folders(self) -> list[Path]:
        """Where DAG files find the user's own modules."""
        return [self.dags_folder, self.home / "config", self.plugins_folder]

    dags_folder = Option("core.dags_folder", folder, "{AIRFLOW_HOME}/dags", "Where DAG files are.")
    plugins_folder = Option(
        "core.plugins_folder", folder, "{AIRFLOW_HOME}/plugins", "Where plugins are."
    )
    executor = Option(
        "core.executor",
        str,
        "LocalExecutor",
        "LocalExecutor, SequentialExecutor, CeleryExecutor, KubernetesExecutor, or the dotted path "
        "of your own executor class.",
    )
    parallelism = Option(
        "core.parallelism", whole_number, "32", "Most tasks running at once. 0 is no limit."
    )
    max_active_tasks_per_dag = Option(
        "core.max_active_tasks_per_dag core.dag_concurrency",
        whole_number,
        "16",
        "Most tasks of one DAG running at once, unless the DAG says otherwise.",
    )
    max_active_runs_per_dag = Option(
        "core.max_active_runs_per_dag",
        whole_number,
        "16",
        "Most runs of one DAG under way at once, unless the DAG says otherwise.",
    )
    max_consecutive_failed_dag_runs_per_dag = Option(
        "core.max_consecutive_failed_dag_runs_per_dag",
        whole_number,
        "0",
        "Pause a DAG after this many failed runs in a row. 0 never does.",
    )
    state_retention_days = Option(
        "state_store.default_retention_days",
        whole_number,
        "30",
        "How long a value in task_state_store is kept, unless the task says. 0 is for good.",
    )
    default_pool_task_slot_count = Option(
        "core.default_pool_task_slot_count core.non_pooled_task_slot_count",
        whole_number,
        "128",
        "The slots that default_pool is made with. Change them later with `pools set`.",
    )
    dags_are_paused_at_creation = Option(
        "core.dags_are_paused_at_creation", boolean, "True", "Whether a new DAG starts paused."
    )
    default_timezone = Option(
        "core.default_timezone",
        time_zone,
        "utc",
        "The zone of dates that name none: utc, system (this server's own) or an IANA name.",
    )
    dag_defaults = Option(
        "core.dag_defaults",
        one_of("auto", "airflow2", "airflow3"),
        "auto",
        "Whose defaults DAGs get. auto gives Airflow 3's to DAGs built from airflow.sdk, and "
        "Airflow 2's to the rest; airflow2 and airflow3 apply to all.",
    )
    fernet_key = Option(
        "core.fernet_key",
        words,
        "",
        "Encrypts Variables and Connections. Of several keys, separated by commas, the first "
        "encrypts. Empty uses the key in the keys folder.",
        is_secret=True,
    )
    dagbag_import_timeout = Option(
        "core.dagbag_import_timeout",
        seconds,
        "30",
        "Seconds that loading one DAG file may take. 0 is no limit.",
    )
    dag_discovery_safe_mode = Option(
        "core.dag_discovery_safe_mode",
        boolean,
        "True",
        "Load only the files that contain the word airflow and the word dag or asset.",
    )
    dag_ignore_file_syntax = Option(
        "core.dag_ignore_file_syntax",
        one_of("regexp", "glob"),
        "regexp",
        "How the lines of .airflowignore are read: regexp or glob.",
    )
    dag_run_conf_overrides_params = Option(
        "core.dag_run_conf_overrides_params", boolean, "True", "Whether a run's conf sets params."
    )
    default_task_retries = Option(
        "core.default_task_retries", whole_number, "0", "Retries of a task that names none."
    )
    default_task_retry_delay = Option(
        "core.default_task_retry_delay", seconds, "300", "Seconds between tries, by default."
    )
    max_task_retry_delay = Option(
        "core.max_task_retry_delay", seconds, "86400", "Seconds at which backoff stops growing."
    )
    default_task_execution_timeout = Option(
        "core.default_task_execution_timeout",
        seconds,
        "0",
        "Seconds that a task may run, unless it says otherwise. 0 is no limit.",
    )
    default_task_weight_rule = Option(
        "core.default_task_weight_rule",
        one_of("downstream", "upstream", "absolute"),
        "downstream",
        "How priority weights add up: downstream, upstream or absolute.",
    )
    killed_task_cleanup_time = Option(
        "core.killed_task_cleanup_time",
        seconds,
        "60",
        "Seconds between asking a task to stop and killing it.",
    )
    execute_tasks_new_python_interpreter = Option(
        "core.execute_tasks_new_python_interpreter",
        lambda text: boolean(text) if text else sys.platform != "linux",
        "",
        "Start a new Python for each try, which is slow, instead of forking a warm one. Empty "
        "forks on Linux only, since macOS's system libraries do not survive a fork.",
    )
    callback_timeout = Option(
        "core.callback_timeout", seconds, "600", "Seconds that callbacks and alerts may take."
    )
    max_map_length = Option(
        "core.max_map_length",
        whole_number,
        "1024",
        "Longest result that a task can be mapped over.",
    )
    max_templated_field_length = Option(
        "core.max_templated_field_length",
        whole_number,
        "4096",
        "Characters of each rendered field that are kept for display.",
    )
    xcom_backend = Option(
        "core.xcom_backend", optional, "", "The dotted path of your own subclass of BaseXCom."
    )
    enable_xcom_pickling = Option(
        "core.enable_xcom_pickling",
        boolean,
        "False",
        "Whether a value that JSON cannot hold is pickled. Only tasks ever load one.",
    )
    xcom_classes = Option(
        "core.allowed_deserialization_classes",
        lambda text: text.replace(",", " ").split(),
        "",
        "Patterns such as shop.models.* for classes that may be imported to read an XCom.",
    )
    sensitive_var_conn_names = Option(
        "core.sensitive_var_conn_names admin.sensitive_variable_fields",
        words,
        "",
        "More words, separated by commas, that mark a Variable or a field as secret.",
    )

    sql_alchemy_conn = Option(
        "database.sql_alchemy_conn core.sql_alchemy_conn",
        expanded,
        "sqlite:///{AIRFLOW_HOME}/airflow.db",
        "The URL of the metadata database.",
        is_secret=True,
    )

    secrets_backend = Option(
        "secrets.backend",
        optional,
        "",
        "The dotted path of a class that is asked first for Variables and Connections.",
    )
    secrets_backend_kwargs = Option(
        "secrets.backend_kwargs", str, "", "That class's arguments, as JSON.", is_secret=True
    )

    base_log_folder = Option(
        "logging.base_log_folder core.base_log_folder",
        folder,
        "{AIRFLOW_HOME}/logs",
        "Where task logs are written.",
    )
    log_filename_template = Option(
        "logging.log_filename_template core.log_filename_template",
        str,
        "dag_id={{ ti.dag_id }}/run_id={{ ti.run_id }}/task_id={{ ti.task_id }}/"
        "{% if ti.map_index >= 0 %}map_index={{ ti.map_index }}/{% endif %}"
        "attempt={{ try_number }}.log",
        "The log file of a try, in Jinja or with {fields}. Airflow 1.10's layout is "
        "{dag_id}/{task_id}/{execution_date}/{try_number}.log",
    )
    logging_level = Option(
        "logging.logging_level core.logging_level",
        one_of("debug", "info", "warning", "warn", "error", "critical"),
        "INFO",
        "The least severe messages that are logged.",
    )
    log_format = Option(
        "logging.log_format core.log_format",
        log_line_format,
        "[%(asctime)s] {%(filename)s:%(lineno)d} %(levelname)s - %(message)s",
        "The form of a line in a task's log.",
    )
    remote_base_log_folder = Option(
        "logging.remote_base_log_folder core.remote_base_log_folder",
        str,
        "",
        "A URL that fsspec can open, such as s3://bucket/logs. Each log is copied there.",
    )
    remote_logging = Option(
        "logging.remote_logging core.remote_logging",
        lambda text: boolean(text) if text else None,
        "",
        "Whether remote_base_log_folder is used. Empty is True if that is set.",
    )
    remote_storage_options = Option(
        "logging.remote_storage_options",
        json_object,
        "",
        "Arguments for that file system, such as its credentials, as JSON.",
        is_secret=True,
    )
    serves_logs = Option(
        "logging.serve_logs",
        boolean,
        "True",
        "Whether workers and schedulers serve their logs to signed requests. Never on SQLite.",
    )
    log_server_host = Option(
        "logging.worker_log_server_host",
        str,
        "",
        "The address that they listen on. Empty is the one from which they reach the database.",
    )
    log_server_port = Option(
        "logging.worker_log_server_port celery.worker_log_server_port",
        whole_number,
        "8793",
        "The port that they listen on. If it is taken, they choose a free one.",
    )
    log_fetch_timeout = Option(
        "webserver.log_fetch_timeout_sec api.log_fetch_timeout_sec",
        seconds,
        "5",
        "Seconds to wait for the log of another machine.",
    )

    broker_url = Option(
        "celery.broker_url", str, "", "The URL of Redis or RabbitMQ.", is_secret=True
    )
    worker_concurrency = Option(
        "celery.worker_concurrency celery.celeryd_concurrency",
        whole_number,
        "16",
        "Most tasks that one worker runs at once.",
    )
    broker_ssl_active = Option(
        "celery.ssl_active", boolean, "False", "Whether the broker uses TLS."
    )
    broker_ssl_cacert = Option("celery.ssl_cacert", expanded, "", "The authority that signed it.")
    broker_ssl_cert = Option("celery.ssl_cert", expanded, "", "The certificate to show it.")
    broker_ssl_key = Option("celery.ssl_key", expanded, "", "The file with that one's key.")

    pod_template_file = Option(
        "kubernetes_executor.pod_template_file kubernetes.pod_template_file",
        expanded,
        "",
        "A YAML file with the pod that tasks run in.",
    )
    worker_container_repository = Option(
        "kubernetes_executor.worker_container_repository kubernetes.worker_container_repository",
        str,
        "",
        "An image, which replaces the template's.",
    )
    worker_container_tag = Option(
        "kubernetes_executor.worker_container_tag kubernetes.worker_container_tag",
        str,
        "latest",
        "That image's tag.",
    )
    kubernetes_namespace = Option(
        "kubernetes_executor.namespace kubernetes.namespace", str, "default", "Where pods are made."
    )
    kubernetes_more_namespaces = Option(
        "kubernetes_executor.multi_namespace_mode_namespace_list",
        words,
        "",
        "Other namespaces that tasks choose, in which a new scheduler looks for pods too.",
    )
    kubernetes_in_cluster = Option(
        "kubernetes_executor.in_cluster kubernetes.in_cluster",
        boolean,
        "True",
        "Whether the scheduler is in a pod, and uses its service account.",
    )
    kubernetes_config_file = Option(
        "kubernetes_executor.config_file kubernetes.config_file",
        expanded,
        "",
        "Otherwise, the kubeconfig file. Empty is the client's default.",
    )
    kubernetes_context = Option(
        "kubernetes_executor.cluster_context kubernetes.cluster_context",
        optional,
        "",
        "The context in that file.",
    )
    kubernetes_verify_ssl = Option(
        "kubernetes_executor.verify_ssl kubernetes.verify_ssl",
        boolean,
        "True",
        "Whether the API server's certificate is checked.",
    )
    delete_pods = Option(
        "kubernetes_executor.delete_worker_pods kubernetes.delete_worker_pods",
        boolean,
        "True",
        "Whether pods that have ended are deleted.",
    )
    delete_failed_pods = Option(
        "kubernetes_executor.delete_worker_pods_on_failure "
        "kubernetes.delete_worker_pods_on_failure",
        boolean,
        "False",
        "Also those that crashed or were evicted. A task's own failure does not count.",
    )
    pod_pending_timeout = Option(
        "kubernetes_executor.worker_pods_pending_timeout kubernetes.worker_pods_pending_timeout",
        seconds,
        "300",
        "Seconds after which a pod that has not started fails its try.",
    )
    pod_fatal_reasons = Option(
        "kubernetes_executor.worker_pod_pending_fatal_container_state_reasons",
        words,
        "CreateContainerConfigError,CreateContainerError,ErrImageNeverPull,ErrImagePull,"
        "ImageInspectError,ImagePullBackOff,InvalidImageName",
        "Why a container may wait that fails its try at once.",
    )

    catchup_by_default = Option(
        "scheduler.catchup_by_default",
        lambda text: boolean(text) if text else None,
        "",
        "catchup for DAGs that do not set it. Empty is True for Airflow 2, False for Airflow 3.",
    )
    create_cron_data_intervals = Option(
        "scheduler.create_cron_data_intervals",
        lambda text: boolean(text) if text else None,
        "",
        "Whether a cron run covers the interval before it starts. Empty is True for Airflow 2, "
        "False for Airflow 3.",
    )
    min_file_process_interval = Option(
        "scheduler.min_file_process_interval dag_processor.min_file_process_interval",
        seconds,
        "30",
        "Seconds after which an unchanged file is parsed again. Edits are noticed at once.",
    )
    dag_dir_list_interval = Option(
        "scheduler.dag_dir_list_interval dag_processor.refresh_interval",
        seconds,
        "5",
        "Seconds between looks for changes that the file system did not report, as on NFS.",
    )
    parsing_processes = Option(
        "scheduler.parsing_processes scheduler.max_threads dag_processor.parsing_processes",
        whole_number,
        "2",
        "Files parsed at once. A file that is slow gives up its place.",
    )
    task_queued_timeout = Option(
        "scheduler.task_queued_timeout",
        seconds,
        "600",
        "Seconds after which a queued task that no worker has taken is handed out again.",
    )
    zombie_threshold = Option(
        "scheduler.scheduler_zombie_task_threshold scheduler.task_instance_heartbeat_timeout",
        seconds,
        "300",
        "Seconds of silence after which a process on another machine counts as dead. A machine "
        "that cannot reach the database for four fifths of this kills its tasks.",
    )
    allowed_run_id_pattern = Option(
        "scheduler.allowed_run_id_pattern",
        pattern,
        "^[A-Za-z0-9_.~:+-]+$",
        "The regular expression that the id of a triggered run must match.",
    )

    email_backend = Option(
        "email.email_backend",
        optional,
        "",
        "The dotted path of your own function that sends email. Empty sends by SMTP.",
    )
    email_conn_id = Option(
        "email.email_conn_id", str, "smtp_default", "The Connection with the mail server's login."
    )
    from_email = Option(
        "email.from_email smtp.smtp_mail_from", str, "airflow@example.com", "The sender of email."
    )
    email_subject_template = Option(
        "email.subject_template", expanded, "", "A Jinja file for the subject of an alert."
    )
    email_content_template = Option(
        "email.html_content_template", expanded, "", "A Jinja file for the body of an alert."
    )
    email_ssl_context = Option(
        "email.ssl_context",
        one_of("default", "none"),
        "default",
        "default verifies the mail server's certificate; none accepts any.",
    )

    smtp_host = Option("smtp.smtp_host", str, "localhost", "The mail server.")
    smtp_port = Option("smtp.smtp_port", whole_number, "25", "The mail server's port.")
    smtp_starttls = Option(
        "smtp.smtp_starttls", boolean, "True", "Whether to switch to TLS after connecting."
    )
    smtp_ssl = Option(
        "smtp.smtp_ssl", boolean, "False", "Whether to use TLS from the start, as on port 465."
    )
    smtp_user = Option("smtp.smtp_user", optional, "", "The login, if no Connection gives one.")
    smtp_password = Option(
        "smtp.smtp_password", optional, "", "The password of smtp_user.", is_secret=True
    )
    smtp_timeout = Option("smtp.smtp_timeout", seconds, "30", "Seconds to wait for the server.")
    smtp_retry_limit = Option(
        "smtp.smtp_retry_limit", whole_number, "5", "Attempts to reach a server that hangs up."
    )

    statsd_on = Option(
        "metrics.statsd_on scheduler.statsd_on",
        boolean,
        "False",
        "Whether what tasks give to `Stats` is sent to StatsD. The scheduler's metrics are not.",
    )
    statsd_host = Option("metrics.statsd_host scheduler.statsd_host", str, "localhost", "Its host.")
    statsd_port = Option(
        "metrics.statsd_port scheduler.statsd_port", whole_number, "8125", "Its UDP port."
    )
    statsd_ipv6 = Option("metrics.statsd_ipv6", boolean, "False", "Whether to reach it by IPv6.")
    statsd_prefix = Option(
        "metrics.statsd_prefix scheduler.statsd_prefix", str, "airflow", "Goes before each name."
    )
    metrics_allow_list = Option(
        "metrics.metrics_allow_list metrics.statsd_allow_list scheduler.statsd_allow_list",
        patterns,
        "",
        "Regular expressions, with commas between. Only the metrics that match one are sent.",
    )
    metrics_block_list = Option(
        "metrics.metrics_block_list metrics.statsd_block_list",
        patterns,
        "",
        "The same for the metrics that are not sent. It counts only if there is no allow list.",
    )

    blocked_trigger_timeout = Option(
        "triggerer.blocked_trigger_timeout",
        seconds,
        "20",
        "Seconds that a trigger may block its event loop before its task fails.",
    )
    sensor_timeout = Option(
        "sensors.default_timeout", seconds, "604800", "Seconds that a sensor waits, by default."
    )

    default_deferrable = Option(
        "operators.default_deferrable", boolean, "False", "Whether operators that can defer do so."
    )
    allow_illegal_arguments = Option(
        "operators.allow_illegal_arguments",
        boolean,
        "False",
        "Whether an operator ignores an argument that it does not know, as in Airflow 1.10.",
    )
    default_owner = Option("operators.default_owner", str, "airflow", "The owner of a task.")
    default_queue = Option(
        "operators.default_queue celery.default_queue", str, "default", "The queue of a task."
    )

    base_url = Option(
        "webserver.base_url api.base_url",
        lambda text: text.rstrip("/"),
        "http://localhost:8080",
        "The address of the web interface, for links in emails. Pages are served under its path.",
    )
    secret_key = Option(
        "webserver.secret_key api.secret_key",
        optional,
        "",
        "Signs session cookies. Empty uses the key in the keys folder.",
        is_secret=True,
    )
    web_server_host = Option(
        "webserver.web_server_host api.host",
        str,
        "127.0.0.1",
        "The address that the webserver listens on. 0.0.0.0 opens it to other machines.",
    )
    web_server_port = Option(
        "webserver.web_server_port api.port", whole_number, "8080", "The port that it listens on."
    )
    web_workers = Option(
        "webserver.workers api.workers", whole_number, "2", "Processes that serve pages."
    )
    web_worker_timeout = Option(
        "webserver.web_server_worker_timeout api.worker_timeout",
        whole_number,
        "120",
        "Seconds after which a process that has stopped serving is replaced.",
    )
    web_ssl_cert = Option(
        "webserver.web_server_ssl_cert api.ssl_cert", expanded, "", "A certificate, to serve HTTPS."
    )
    web_ssl_key = Option(
        "webserver.web_server_ssl_key api.ssl_key", expanded, "", "The file with its private key."
    )
    web_access_logfile = Option(
        "webserver.access_logfile", expanded, "", "A file that lists each request, or - for stdout."
    )
    web_error_logfile = Option(
        "webserver.error_logfile", expanded, "-", "The webserver's own log, or - for stderr."
    )
    enable_proxy_fix = Option(
        "webserver.enable_proxy_fix",
        boolean,
        "False",
        "Trust the X-Forwarded headers of one reverse proxy.",
    )
    cookie_secure = Option(
        "webserver.cookie_secure",
        boolean,
        "False",
        "Send the session cookie over HTTPS only. A certificate or an https base_url implies it.",
    )
    session_lifetime_minutes = Option(
        "webserver.session_lifetime_minutes", whole_number, "43200", "How long a sign-in lasts."
    )
    instance_name = Option(
        "webserver.instance_name api.instance_name", str, "", "A name shown on every page."
    )
    expose_config = Option(
        "webserver.expose_config api.expose_config",
        lambda text: text.lower() == "non-sensitive-only" or boolean(text),
        "True",
        "Whether Admin and Op can see the settings. Secrets are always hidden.",
    )
    page_size = Option("webserver.page_size", whole_number, "50", "Rows on one page of a list.")
    runs_shown = Option(
        "webserver.default_dag_run_display_number",
        whole_number,
        "25",
        "Runs in the grid and the charts, unless the viewer asks for more.",
    )
    auto_refresh_interval = Option(
        "webserver.auto_refresh_interval api.auto_refresh_interval",
        seconds,
        "3",
        "Seconds between updates of an open page. 0 turns them off.",
    )
    dag_default_view = Option(
        "webserver.dag_default_view",
        one_of("grid", "tree", "graph", "duration", "gantt", "landing_times"),
        "grid",
        "The page that a DAG opens with, unless it has a default_view.",
    )
    default_ui_timezone = Option(
        "webserver.default_ui_timezone",
        time_zone,
        "utc",
        "The zone that pages show times in, until the viewer chooses one.",
    )

    maximum_page_limit = Option(
        "api.maximum_page_limit", whole_number, "100", "Most items in one reply of the REST API."
    )
    fallback_page_limit = Option(
        "api.fallback_page_limit", whole_number, "100", "Items in a reply that names no limit."
    )


@cache
def current_settings() -> Settings:
    """The settings of this process, for code that DAG files call and so cannot be handed them."""
    return Settings()
