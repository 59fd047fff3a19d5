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
    "airflow.api.client.local_client": {"compat.administration": "Client"},
    "airflow.api.client": {"compat.administration": "get_current_api_client=Client"},
    "airflow.api.common.mark_tasks airflow.api.common.experimental.mark_tasks": {
        "compat.marking": "set_state set_dag_run_state_to_failed set_dag_run_state_to_queued "
        "set_dag_run_state_to_running set_dag_run_state_to_success"
    },
    "airflow.api.common.delete_dag": {"compat.administration": "delete_dag"},
    **{
        f"airflow.api.common.experimental.{name}": {"compat.administration": name}
        for name in ("delete_dag", "get_dag_run_state", "get_task_instance")
    },
    "airflow.api.common.experimental.pool": {
        "compat.administration": "create_pool delete_pool get_pool get_pools"
    },
    "airflow.models.dag airflow.sdk.definitions._internal.contextmanager": {
        "compat.open_blocks": "DagContext"
    },
    "airflow.utils.task_group airflow.sdk.definitions._internal.contextmanager": {
        "compat.open_blocks": "TaskGroupContext"
    },
    "airflow.utils.log.logging_mixin": {"compat.log_streams": "StreamLogWriter"},
    "airflow.lineage.entities": {"compat.lineage": "Column File Table Tag User"},
    "airflow.lineage.hook airflow.sdk.lineage": {
        "compat.hook_lineage": "* get_hook_lineage_collector DatasetLineageInfo=AssetLineageInfo"
    },
    "airflow.stats airflow.observability.stats": {"compat.stats": "Stats"},
    "airflow.sdk.observability.stats": {"compat.stats": "Stats decr gauge incr timer=Timer timing"},
    "airflow.models.asset": {"compat.provider_support": "expand_alias_to_assets"},
    "airflow.datasets": {
        "compat.provider_support": "expand_alias_to_datasets=expand_alias_to_assets"
    },
    "airflow.api_fastapi.auth.managers.models.resource_details": {
        "compat.provider_support": "AssetAliasDetails AssetDetails"
    },
    "airflow.utils.operator_helpers airflow.sdk.bases.decorator": {
        "compat.provider_support": "KeywordParameters"
    },
    "airflow.utils.file airflow.utils.dag_processing": {"compat.files": "list_py_file_paths"},
    "airflow.utils.compression": {"compat.files": "uncompress_file"},
    "airflow.models airflow.models.base": {"core.limits": "ID_LEN=LONGEST_NAME"},
    "airflow.utils.sqlalchemy": {"store.columns": "UtcDateTime=Moment"},
    "airflow.decorators.setup_teardown airflow.sdk.definitions.decorators.setup_teardown": {
        "sdk.setup_teardown": "context_wrapper=Block",
        "sdk.decorators": "setup_task=setup teardown_task=teardown",
    },
    "airflow.decorators": {
        "operators.decorators": "bash_task branch_external_python_task branch_task "
        "branch_virtualenv_task external_python_task python_task sensor_task short_circuit_task "
        "virtualenv_task",
        "sdk.decorators": "setup_task=setup teardown_task=teardown",
    },
}
