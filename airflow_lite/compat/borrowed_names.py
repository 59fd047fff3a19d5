"""Names that Airflow's modules import for their own use, and that DAG files then take from them.

An editor's auto-import writes such lines, as in `from airflow.models.dag import DagRun`.
"""

from importlib import import_module
from typing import Any

_LENDERS = ("airflow.models", "airflow.operators.", "airflow.sensors.", "airflow.hooks.")
_NAMES_BY_HOME = {
    "airflow.configuration": "conf",
    "airflow.exceptions": "AirflowException AirflowFailException AirflowSensorTimeout "
    "AirflowSkipException",
    "airflow.hooks.base": "BaseHook",
    "airflow.models": "BaseOperator Connection DAG DagBag DagModel DagRun Param SkipMixin "
    "TaskInstance Variable XCOM_RETURN_KEY XCom",
    "airflow.sensors.base": "BaseSensorOperator PokeReturnValue",
    "airflow.utils": "timezone",
    "airflow.utils.context": "Context",
    "airflow.utils.decorators": "apply_defaults",
    "airflow.utils.log.logging_mixin": "LoggingMixin",
    "airflow.utils.session": "NEW_SESSION create_session provide_session",
    "airflow.utils.state": "DagRunState State TaskInstanceState",
    "airflow.utils.task_group": "TaskGroup",
    "airflow.utils.trigger_rule": "TriggerRule",
    "airflow.utils.types": "DagRunType NOTSET",
    "airflow.utils.weekday": "WeekDay",
    "airflow": "settings",
}
_HOMES = {name: home for home, names in _NAMES_BY_HOME.items() for name in names.split()}


def is_lent(path: str, name: str) -> bool:
    return name in _HOMES and path.startswith(_LENDERS)


def borrow(name: str) -> Any:
    return getattr(import_module(_HOMES[name]), name)
