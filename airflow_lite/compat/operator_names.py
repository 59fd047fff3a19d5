"""Airflow's import paths for the built-in operators, sensors, triggers and hooks."""

from airflow_lite.compat.table import Table


def _at(standard: str, *older: str) -> str:
    """A module of Airflow 2, the same in Airflow 3's standard provider, and its older names."""
    paths = (standard, f"providers.standard.{standard}", *older)
    return " ".join(f"airflow.{path}" for path in paths)


_PYTHON = "PythonOperator BranchPythonOperator ShortCircuitOperator"
_ISOLATED = (
    "PythonVirtualenvOperator BranchPythonVirtualenvOperator ExternalPythonOperator "
    "BranchExternalPythonOperator"
)
_SENSORS_OF_1_10 = {
    "operators.sensors.base": "BaseSensorOperator",
    "operators.sensors.external_task": "ExternalTaskSensor ExternalTaskMarker",
    "operators.sensors.temporal": "TimeSensor TimeDeltaSensor DateTimeSensor",
}
_DECORATORS = {
    "python": "python_task _PythonDecoratedOperator",
    "bash": "bash_task",
    "branch_python": "branch_task",
    "short_circuit": "short_circuit_task",
    "sensor": "sensor_task DecoratedSensorOperator",
    "python_virtualenv": "virtualenv_task",
    "external_python": "external_python_task",
    "branch_virtualenv": "branch_virtualenv_task",
    "branch_external_python": "branch_external_python_task",
}

NAMES: Table = {
    "airflow.operators": {
        "operators.bash": "BashOperator",
        "operators.branch": "BaseBranchOperator",
        "operators.email": "EmailOperator",
        "operators.empty": "DummyOperator EmptyOperator",
        "operators.isolated.operators": "PythonVirtualenvOperator",
        "operators.python": _PYTHON,
        "operators.subdag": "SubDagOperator",
        "operators.time_branches": "LatestOnlyOperator",
        "operators.trigger_dag_run": "TriggerDagRunOperator",
        "sdk.operator": "BaseOperator",
        **_SENSORS_OF_1_10,
    },
    "airflow.sensors airflow.operators.sensors": _SENSORS_OF_1_10,
    "airflow.sdk": {
        "operators.branch": "BaseBranchOperator BranchMixIn",
        "operators.links": "BaseOperatorLink",
        "operators.sensors.base": "BaseSensorOperator PokeReturnValue",
        "operators.skipping": "SkipMixin",
    },
    # Operators
    _at("operators.bash", "operators.bash_operator"): {"operators.bash": "BashOperator"},
    _at("operators.python", "operators.python_operator"): {
        "operators.python": _PYTHON,
        "operators.isolated.operators": _ISOLATED,
        "operators.decorators": "task=python_task",
        "operators.skipping": "SkipMixin",
        "sdk.context": "get_current_context",
    },
    _at("operators.empty", "operators.dummy", "operators.dummy_operator"): {
        "operators.empty": "EmptyOperator DummyOperator"
    },
    "airflow.operators.email airflow.operators.email_operator": {
        "operators.email": "EmailOperator"
    },
    _at("operators.branch", "operators.branch_operator", "sdk.bases.branch"): {
        "operators.branch": "BaseBranchOperator BranchMixIn"
    },
    _at("operators.datetime"): {"operators.time_branches": "BranchDateTimeOperator"},
    _at("operators.weekday"): {"operators.time_branches": "BranchDayOfWeekOperator"},
    _at("operators.latest_only", "operators.latest_only_operator"): {
        "operators.time_branches": "LatestOnlyOperator"
    },
    _at("operators.trigger_dagrun", "operators.dagrun_operator"): {
        "operators.trigger_dag_run": "TriggerDagRunOperator DagRunOrder",
        "operators.links": "TriggerDagRunLink",
    },
    "airflow.operators.subdag airflow.operators.subdag_operator": {
        "operators.subdag": "SubDagOperator SkippedStatePropagationOptions"
    },
    "airflow.models airflow.models.skipmixin airflow.sdk.bases.skipmixin "
    "airflow.providers.standard.utils.skipmixin": {"operators.skipping": "SkipMixin"},
    "airflow.models airflow.models.baseoperator airflow.models.baseoperatorlink "
    "airflow.sdk.bases.operatorlink": {"operators.links": "BaseOperatorLink"},
    **{
        _at(f"decorators.{module}"): {"operators.decorators": names}
        for module, names in _DECORATORS.items()
    },
    "airflow.providers.standard.operators.hitl": {
        "operators.human.asking": "request_input",
        "operators.human.operators": "ApprovalOperator HITLBranchOperator HITLEntryOperator "
        "HITLOperator",
    },
    "airflow.sdk airflow.sdk.bases.resumablejobmixin": {"operators.resumable": "ResumableJobMixin"},
    # Sensors
    "airflow.providers.standard.sensors.asset": {
        "operators.sensors.asset": "AssetEventSensor DataIntervalEnd DataIntervalStart LogicalDate "
        "RunAfter RunStart"
    },
    "airflow.sensors.base airflow.sensors.base_sensor_operator airflow.sdk.bases.sensor": {
        "operators.sensors.base": "BaseSensorOperator PokeReturnValue poke_mode_only"
    },
    _at("sensors.bash", "contrib.sensors.bash_sensor"): {"operators.sensors.bash": "BashSensor"},
    _at("sensors.python", "contrib.sensors.python_sensor"): {
        "operators.sensors.python": "PythonSensor"
    },
    _at("sensors.filesystem", "contrib.sensors.file_sensor", "contrib.operators.fs_operator"): {
        "operators.sensors.filesystem": "FileSensor"
    },
    _at("sensors.date_time", "sensors.date_time_sensor"): {
        "operators.sensors.temporal": "DateTimeSensor DateTimeSensorAsync"
    },
    _at("sensors.time", "sensors.time_sensor"): {
        "operators.sensors.temporal": "TimeSensor TimeSensorAsync"
    },
    _at("sensors.time_delta", "sensors.time_delta_sensor"): {
        "operators.sensors.temporal": "TimeDeltaSensor TimeDeltaSensorAsync WaitSensor"
    },
    _at("sensors.weekday", "contrib.sensors.weekday_sensor"): {
        "operators.sensors.temporal": "DayOfWeekSensor"
    },
    _at("sensors.external_task", "sensors.external_task_sensor"): {
        "operators.sensors.external_task": "ExternalTaskSensor ExternalTaskMarker",
        "operators.links": "ExternalDagLink ExternalTaskSensorLink=ExternalDagLink",
    },
    # Triggers
    "airflow.triggers.base": {"operators.triggers.base": "*"},
    "airflow.triggers.testing": {"operators.triggers.testing": "*"},
    _at("triggers.temporal"): {"operators.triggers.temporal": "*"},
    _at("triggers.file"): {
        "operators.triggers.file": "FileTrigger FileDeleteTrigger DirectoryFileDeleteTrigger"
    },
    _at("triggers.external_task"): {"operators.triggers.external_task": "*"},
    # Hooks and email
    _at("hooks.subprocess"): {
        "operators.subprocess_hook": "SubprocessHook SubprocessResult working_directory"
    },
    _at("hooks.filesystem", "contrib.hooks.fs_hook"): {"operators.hooks": "FSHook"},
    _at("hooks.package_index"): {"operators.hooks": "PackageIndexHook"},
    "airflow.utils.email": {"sdk.email": "* send_MIME_email=send_mime_email"},
}
