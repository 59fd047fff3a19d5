"""The settings in [scheduler]."""

from airflow_lite.config.option import Option, optional_boolean, pattern, seconds, whole_number


class SchedulerSettings:
    catchup_by_default = Option(
        "scheduler.catchup_by_default",
        optional_boolean,
        "",
        "catchup for DAGs that do not set it. Empty is True for Airflow 2, False for Airflow 3.",
    )
    create_cron_data_intervals = Option(
        "scheduler.create_cron_data_intervals",
        optional_boolean,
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
