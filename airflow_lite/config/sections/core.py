"""The settings in [core], [state_store], [database] and [secrets]."""

import sys

from airflow_lite.config.option import (
    Option,
    boolean,
    expanded,
    folder,
    one_of,
    optional,
    seconds,
    time_zone,
    whole_number,
    words,
)


class CoreSettings:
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
        one_of("auto", "airflow1", "airflow2", "airflow3"),
        "auto",
        "Whose defaults DAGs get. auto gives Airflow 3's to DAGs built from airflow.sdk, and "
        "Airflow 2's to the rest; airflow1, airflow2 and airflow3 apply to all.",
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
