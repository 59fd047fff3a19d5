"""Airflow's import paths for plugins, sessions, models and running DAGs by hand."""

from airflow_lite.compat.table import Table

NAMES: Table = {
    "airflow.plugins_manager airflow.sdk.plugins_manager": {
        "sdk.plugins": "AirflowPlugin AirflowPluginException"
    },
    "airflow.listeners airflow.policies": {"sdk.listeners": "hookimpl"},
    "airflow.settings": {"compat.sessions": "Session engine"},
    "airflow.utils.session": {"compat.sessions": "create_session provide_session NEW_SESSION"},
    "airflow.utils.db": {"compat.sessions": "create_session provide_session merge_conn"},
    "airflow.models airflow.models.dagbag airflow.dag_processing.dagbag": {
        "compat.dag_bag": "DagBag"
    },
    "airflow.models airflow.models.dag": {"compat.orm.history": "DagModel DagTag"},
    "airflow.models airflow.models.log": {"compat.orm.history": "Log"},
    "airflow.models airflow.models.slamiss": {"compat.orm.history": "SlaMiss"},
    "airflow.models airflow.models.errors": {
        "compat.orm.history": "ParseImportError ImportError=ParseImportError"
    },
    "airflow.models airflow.models.pool": {"compat.orm.configured": "Pool"},
    "airflow.models airflow.models.taskinstance": {"compat.control": "clear_task_instances"},
    "airflow.jobs airflow.jobs.job airflow.jobs.base_job": {
        "compat.orm.history": "Job BaseJob=Job"
    },
    "airflow.api.common.trigger_dag airflow.api.common.experimental.trigger_dag": {
        "compat.control": "trigger_dag"
    },
    "airflow.api.client.local_client": {"compat.control": "Client"},
}
