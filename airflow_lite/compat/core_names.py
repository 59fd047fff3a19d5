"""Airflow's import paths for the authoring API, in Airflow 1.10, 2 and 3."""

from airflow_lite.compat.table import Table

_CHAINS = "chain chain_linear cross_downstream"
_DATASETS = "Dataset DatasetAlias DatasetAll DatasetAny BaseDataset Metadata"
_ASSETS = (
    "Asset AssetAlias=DatasetAlias AssetAll=DatasetAll AssetAny=DatasetAny BaseAsset=BaseDataset "
    "Metadata"
)
_STATES = "TaskInstanceState=TaskState DagRunState=RunState"
_TIMETABLES = (
    "CronDataIntervalTimetable CronTriggerTimetable DeltaDataIntervalTimetable "
    "DeltaTriggerTimetable EventsTimetable MultipleCronTriggerTimetable "
    "AssetOrTimeSchedule=DatasetOrTimeSchedule AssetTriggeredTimetable=DatasetTriggeredTimetable"
)
_TASKFLOW = "setup task task_group teardown"

NAMES: Table = {
    "airflow": {
        "sdk.dag": "DAG",
        "sdk.datasets": "Dataset Asset",
        "sdk.xcom_arg": "XComArg",
        "sdk.exceptions": "AirflowException",
        "sdk.configuration": "conf",
    },
    "airflow.executors.base_executor": {"executors.base": "BaseExecutor"},
    "airflow.executors.local_executor": {"executors.local": "LocalExecutor"},
    "airflow.executors.sequential_executor": {"executors.local": "SequentialExecutor"},
    "airflow.version": {"compat": "version=AIRFLOW_VERSION"},
    "airflow.sdk": {
        "compat": "__version__=AIRFLOW_VERSION",
        "core.states": _STATES,
        "sdk.configuration": "conf",
        "sdk.connection": "Connection",
        "sdk.context": "Context get_current_context",
        "sdk.dag": "DAG=SdkDAG",
        "sdk.datasets": _ASSETS,
        "sdk.decorators": f"{_TASKFLOW} asset dag=sdk_dag",
        "sdk.discovery": "get_parsing_context",
        "sdk.edges": f"{_CHAINS} Label EdgeModifier=Label",
        "sdk.enums": "TriggerRule WeightRule",
        "sdk.hook": "BaseHook",
        "sdk.macros": "macros=",
        "sdk.notifier": "BaseNotifier",
        "sdk.operator": "BaseOperator",
        "sdk.params": "Param ParamsDict",
        "sdk.task_group": "TaskGroup",
        "sdk.task_instance": "TaskInstance",
        "sdk.templating": "literal",
        "sdk.built_in_timetables": _TIMETABLES,
        "sdk.variable": "Variable",
        "sdk.xcom_model": "BaseXCom",
        "sdk.xcom_arg": "XComArg",
    },
    "airflow.models": {
        "sdk.connection": "Connection",
        "sdk.dag": "DAG",
        "sdk.dag_run": "DagRun",
        "sdk.mapped": "MappedOperator",
        "sdk.node": "Operator=TaskNode",
        "sdk.operator": "BaseOperator",
        "sdk.params": "Param",
        "sdk.task_instance": "TaskInstance",
        "sdk.variable": "Variable",
        "sdk.xcom_model": "XCom=BaseXCom XCOM_RETURN_KEY",
    },
    # DAGs, tasks and groups
    "airflow.models.dag": {"sdk.dag": "DAG", "sdk.decorators": "dag"},
    "airflow.sdk.definitions.dag": {"sdk.dag": "DAG=SdkDAG", "sdk.decorators": "dag=sdk_dag"},
    "airflow.models.dag airflow.sdk.definitions.dag": {
        ":typing": "ScheduleArg=Any ScheduleInterval=Any",
        "sdk.context": "DagStateChangeCallback=StateChangeCallback",
    },
    "airflow.models.abstractoperator airflow.models.baseoperator airflow.sdk.bases.operator "
    "airflow.sdk.definitions._internal.abstractoperator": {
        "sdk.context": "TaskStateChangeCallback=StateChangeCallback"
    },
    "airflow.models.baseoperator airflow.sdk.bases.operator": {
        "sdk.operator": "BaseOperator",
        "sdk.edges": _CHAINS,
    },
    "airflow.models.operator": {"sdk.node": "Operator=TaskNode"},
    "airflow.models.abstractoperator airflow.sdk.definitions._internal.abstractoperator": {
        "sdk.node": "AbstractOperator=TaskNode"
    },
    "airflow.models.taskmixin airflow.sdk.definitions._internal.mixins": {
        "sdk.edges": "DependencyMixin=Linkable TaskMixin=Linkable DAGNode=Linkable"
    },
    "airflow.models.mappedoperator airflow.sdk.definitions.mappedoperator": {
        "sdk.mapped": "MappedOperator OperatorPartial"
    },
    "airflow.utils.task_group airflow.sdk.definitions.taskgroup": {
        "sdk.task_group": "TaskGroup MappedTaskGroup"
    },
    "airflow.utils.edgemodifier airflow.sdk.definitions.edges": {
        "sdk.edges": "Label EdgeModifier=Label"
    },
    "airflow.utils.decorators": {"sdk.default_args": "apply_defaults"},
    "airflow.utils.dag_cycle_tester": {"sdk.dag_graph": "check_cycle test_cycle=check_cycle"},
    "airflow.utils.dag_parsing_context": {"sdk.discovery": "get_parsing_context"},
    "airflow.models.param airflow.sdk.definitions.param": {
        "sdk.params": "Param ParamsDict DagParam"
    },
    "airflow.notifications.basenotifier airflow.sdk.bases.notifier": {
        "sdk.notifier": "BaseNotifier"
    },
    # TaskFlow
    "airflow.decorators": {
        "sdk.decorators": f"{_TASKFLOW} dag TaskDecorator",
        "sdk.decorators.variants": "TaskDecoratorCollection",
    },
    "airflow.sdk.definitions.decorators": {"sdk.decorators": f"{_TASKFLOW} dag=sdk_dag"},
    "airflow.decorators.base airflow.sdk.bases.decorator": {
        "sdk.decorators": "DecoratedOperator TaskDecorator Task=TaskDecorator "
        "_TaskDecorator=TaskDecorator get_unique_task_id task_decorator_factory",
        "sdk.callables": "determine_kwargs is_async_callable",
        "sdk.mapped": "DecoratedMappedOperator=MappedOperator",
    },
    "airflow.models.xcom_arg airflow.sdk.definitions.xcom_arg": {
        "sdk.xcom_arg": "XComArg PlainXComArg"
    },
    # A running task
    "airflow.models.dagrun": {"sdk.dag_run": "DagRun"},
    "airflow.models.taskinstance": {
        "sdk.task_instance": "TaskInstance TaskInstanceKey",
        "sdk.context": "Context set_current_context",
    },
    "airflow.models.taskinstancekey": {"sdk.task_instance": "TaskInstanceKey"},
    "airflow.sdk.types": {
        "sdk.task_instance": "RuntimeTaskInstanceProtocol=TaskInstance TaskInstanceKey",
        "sdk.dag_run": "DagRunProtocol=DagRun",
        "sdk.node": "Operator=TaskNode",
    },
    "airflow.sdk.execution_time.task_runner": {
        "sdk.task_instance": "RuntimeTaskInstance=TaskInstance"
    },
    "airflow.utils.context airflow.sdk.definitions.context": {
        "sdk.context": "Context context_merge context_copy_partial get_current_context",
        "sdk.context_values": "KNOWN_CONTEXT_KEYS",
        "sdk.discovery": "get_parsing_context",
        "sdk.exceptions": "AirflowContextDeprecationWarning",
    },
    "airflow.utils.operator_helpers airflow.sdk.execution_time.context": {
        "sdk.context": "DEFAULT_FORMAT_PREFIX ENV_VAR_FORMAT_PREFIX "
        "AIRFLOW_VAR_NAME_FORMAT_MAPPING context_to_airflow_vars "
        "set_current_context",
        "sdk.callables": "determine_kwargs make_kwargs_callable",
    },
    "airflow.models.xcom airflow.sdk.execution_time.xcom "
    "airflow.sdk.bases.xcom airflow.utils.xcom": {
        "sdk.xcom_model": "XCom=BaseXCom BaseXCom XCOM_RETURN_KEY",
        "sdk.xcom": "LazyXComSelectSequence=LazyXComSequence",
    },
    "airflow.serialization.serde airflow.sdk.serde": {"sdk.xcom_codec": "serialize deserialize"},
    "airflow.utils.timeout airflow.sdk.execution_time.timeout": {
        "sdk.execution.interruptions": "timeout=Timeout"
    },
    "airflow.macros airflow.sdk.execution_time.macros": {"sdk.macros": "*"},
    "airflow.utils.template airflow.template.templater airflow.sdk.definitions.template": {
        "sdk.templating": "literal LiteralValue"
    },
    # Variables, connections and settings
    "airflow.models.variable airflow.sdk.definitions.variable": {"sdk.variable": "Variable"},
    "airflow.models.connection airflow.sdk.definitions.connection": {
        "sdk.connection": "Connection"
    },
    "airflow.hooks airflow.hooks.base airflow.hooks.base_hook airflow.sdk.bases.hook": {
        "sdk.hook": "BaseHook"
    },
    "airflow.secrets airflow.secrets.base_secrets airflow.sdk.bases.secrets_backend": {
        "sdk.secrets": "BaseSecretsBackend"
    },
    "airflow.secrets.environment_variables": {"sdk.secrets": "EnvironmentVariablesBackend"},
    "airflow.secrets.local_filesystem": {"compat.file_secrets": "LocalFilesystemBackend"},
    "airflow.secrets.metastore": {"sdk.secrets": "MetastoreBackend"},
    "airflow.configuration airflow.sdk.configuration": {
        "sdk.configuration": "conf AirflowConfigParser get getboolean getint getfloat has_option "
        "getsection as_dict get_airflow_home AIRFLOW_HOME AIRFLOW_CONFIG",
        "sdk.exceptions": "AirflowConfigException",
    },
    "airflow.settings": {
        "sdk.configuration": "conf AIRFLOW_HOME DAGS_FOLDER PLUGINS_FOLDER SQL_ALCHEMY_CONN "
        "LOG_FORMAT LOGGING_LEVEL TIMEZONE",
        "sdk.policies": "pod_mutation_hook",
        ":json": "json=",
    },
    "airflow.providers_manager": {"sdk.providers": "ProvidersManager"},
    "airflow.sdk.providers_manager_runtime": {
        "sdk.providers": "ProvidersManagerTaskRuntime=ProvidersManager"
    },
    "airflow.sdk airflow.sdk.execution_time.context": {"sdk.state_store": "NEVER_EXPIRE"},
    "airflow.task.priority_strategy": {"sdk.priority": "PriorityWeightStrategy"},
    "airflow.sdk airflow.sdk.definitions.deadline airflow.sdk.definitions.callback": {
        "sdk.deadlines": "AsyncCallback DeadlineAlert DeadlineReference SyncCallback"
    },
    # Schedules
    "airflow.sdk airflow.sdk.definitions.asset airflow.sdk.definitions.asset.access_control": {
        "sdk.datasets": "AssetAccessControl",
        "sdk.watchers": "AssetWatcher",
    },
    "airflow.datasets airflow.datasets.metadata": {"sdk.datasets": _DATASETS},
    "airflow.sdk.definitions.asset airflow.sdk.definitions.asset.metadata": {
        "sdk.datasets": f"{_ASSETS} Dataset"
    },
    "airflow.sdk.definitions.asset.decorators": {"sdk.decorators": "asset"},
    "airflow.timetables.base": {
        "sdk.timetables": "DagRunInfo DataInterval TimeRestriction Timetable"
    },
    "airflow.timetables.interval": {
        "sdk.built_in_timetables": "CronDataIntervalTimetable DeltaDataIntervalTimetable"
    },
    "airflow.timetables.trigger": {
        "sdk.built_in_timetables": "CronTriggerTimetable DeltaTriggerTimetable "
        "MultipleCronTriggerTimetable"
    },
    "airflow.timetables.events": {"sdk.built_in_timetables": "EventsTimetable"},
    "airflow.timetables.simple": {
        "sdk.built_in_timetables": "ContinuousTimetable NullTimetable OnceTimetable "
        "DatasetTriggeredTimetable AssetTriggeredTimetable=DatasetTriggeredTimetable"
    },
    "airflow.timetables.datasets": {"sdk.built_in_timetables": "DatasetOrTimeSchedule"},
    "airflow.timetables.assets": {
        "sdk.built_in_timetables": "AssetOrTimeSchedule=DatasetOrTimeSchedule"
    },
    " ".join(
        f"airflow.sdk.definitions.timetables.{name}"
        for name in ("assets", "events", "interval", "trigger")
    ): {"sdk.built_in_timetables": _TIMETABLES},
    "airflow.sdk.definitions.timetables.simple": {
        "sdk.built_in_timetables": "ContinuousTimetable NullTimetable OnceTimetable"
    },
    # Constants, errors and small tools
    "airflow.exceptions airflow.sdk.exceptions": {
        "sdk.exceptions": "* FailStopDagInvalidTriggerRule=FailFastDagInvalidTriggerRule"
    },
    "airflow.utils.state": {"sdk.enums": "State", "core.states": _STATES},
    "airflow.utils.trigger_rule airflow.task.trigger_rule": {"sdk.enums": "TriggerRule"},
    "airflow.utils.weight_rule airflow.task.weight_rule": {"sdk.enums": "WeightRule"},
    "airflow.utils.weekday airflow.contrib.utils.weekday "
    "airflow.providers.standard.utils.weekday": {"sdk.enums": "WeekDay"},
    "airflow.utils.types airflow.sdk.definitions._internal.types": {
        "sdk.enums": "NOTSET SET_DURING_EXECUTION=NOTSET ArgNotSet is_arg_set",
        "core.states": "DagRunType=RunType",
    },
    "airflow.utils.timezone airflow.sdk.timezone airflow._shared.timezones.timezone": {
        "sdk.timezone": "*"
    },
    "airflow.utils.dates": {"compat.dates": "*", "core.cron": "cron_presets=PRESETS"},
    "airflow.utils": {"sdk.default_args": "apply_defaults"},
    "airflow.utils.helpers": {
        "compat.containers": "*",
        "compat.text": "convert_camel_to_snake parse_template_string render_template_to_string",
        "sdk.edges": _CHAINS,
        "sdk.identifiers": "validate_key",
    },
    "airflow.utils.strings": {"compat.text": "to_boolean get_random_string"},
    "airflow.utils.hashlib_wrapper": {"compat.text": "md5"},
    "airflow.utils.yaml airflow.sdk.yaml": {":yaml": "*"},
    "airflow.utils.json": {"compat.text": "AirflowJsonEncoder XComEncoder XComDecoder"},
    "airflow.utils.file": {":tempfile": "TemporaryDirectory", "compat.host": "mkdirs"},
    "airflow.utils.net": {"compat.host": "get_hostname getfqdn=get_hostname get_host_ip_address"},
    "airflow.utils.platform": {":getpass": "getuser"},
    "airflow.utils.process_utils": {"compat.host": "patch_environ execute_in_subprocess"},
    "airflow.security.utils": {
        "compat.kerberos": "get_components get_fqdn replace_hostname_pattern"
    },
    "airflow.security.kerberos": {"compat.kerberos": "get_kerberos_principal renew_from_kt"},
    "airflow.utils.python_virtualenv airflow.providers.standard.utils.python_virtualenv": {
        "compat.remote_script": "write_python_script"
    },
    "airflow.operators.python airflow.providers.standard.operators.python": {
        "compat.provider_support": "is_venv_installed _SERIALIZERS=SERIALIZERS"
    },
    "airflow.providers.standard.exceptions": {
        "operators.sensors.external_errors": "*",
        "operators.human.errors": "*",
    },
    "airflow.providers.standard.version_compat": {
        "compat.provider_support": " ".join(
            f"AIRFLOW_V_3_{version}_PLUS=IS_AT_LEAST"
            for version in ("0", "1", "1_3", "2", "3", "4")
        )
    },
    "airflow.sdk airflow.sdk.definitions.retry_policy": {
        "sdk.retry_policy": "ChainRetryPolicy ExceptionRetryPolicy RetryAction RetryDecision "
        "RetryPolicy RetryRule"
    },
    "airflow.utils.module_loading airflow.sdk.module_loading airflow.sdk._shared.module_loading": {
        "sdk.module_loading": "*"
    },
    "airflow.utils.deprecation_tools": {"compat.moved_classes": "add_deprecated_classes"},
    "airflow.utils.log.logging_mixin airflow.sdk.definitions._internal.logging_mixin": {
        "sdk.logging_mixin": "LoggingMixin"
    },
    "airflow.utils.log.secrets_masker airflow.sdk.log airflow.sdk.execution_time.secrets_masker "
    "airflow.sdk._shared.secrets_masker": {
        "sdk.masking": "mask_secret redact should_hide_value_for_key"
    },
    "airflow.io.path airflow.sdk airflow.sdk.io.path": {
        "compat.object_storage": "ObjectStoragePath"
    },
    "airflow.sdk airflow.sdk.bases.operator": {"sdk.operator": "BaseAsyncOperator"},
    "airflow.compat.functools": {":functools": "cache cached_property"},
    "airflow.typing_compat": {":typing": "Literal ParamSpec Protocol Self TypedDict TypeGuard"},
}
