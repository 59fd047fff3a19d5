"""The settings in [logging]."""

from airflow_lite.config.option import (
    Option,
    boolean,
    folder,
    json_object,
    log_line_format,
    one_of,
    optional_boolean,
    seconds,
    whole_number,
)


class LogSettings:
    base_log_folder = Option(
        "logging.base_log_folder core.base_log_folder",
        folder,
        "{AIRFLOW_HOME}/logs",
        "Where task logs are written.",
    )
    log_filename_template = Option(
        "logging.log_filename_template core.log_filename_template",
        str,
        "dag_id={dag_id}/run_id={run_id}/task_id={task_id}/attempt={try_number}.log",
        "The log file of a try, in Jinja or with {fields}. Unless it names map_index, a mapped "
        "instance gets a folder map_index=N before the file. Airflow 1.10's layout is "
        "{dag_id}/{task_id}/{execution_date}/{try_number}.log",
    )
    logging_level = Option(
        "logging.logging_level core.logging_level",
        one_of("debug", "info", "warning", "warn", "error", "critical", "fatal"),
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
        optional_boolean,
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
