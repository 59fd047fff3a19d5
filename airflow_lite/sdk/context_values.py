"""Every key of the context, and how its value follows from the task instance."""

from datetime import timedelta
from functools import cache
from inspect import CO_VARKEYWORDS
from types import CodeType, FunctionType
from typing import Any

from airflow_lite.config.settings import current_settings
from airflow_lite.sdk import macros
from airflow_lite.sdk.configuration import conf
from airflow_lite.sdk.connection import ConnectionAccessor
from airflow_lite.sdk.context import Context, Recipe, Recipes
from airflow_lite.sdk.dataset_events import InletEvents, OutletEvents, TriggeringEvents
from airflow_lite.sdk.default_args import snapshot, words_in
from airflow_lite.sdk.params import Param, ParamsDict
from airflow_lite.sdk.state_store import AssetStateStore, TaskStateStore
from airflow_lite.sdk.timezone import as_execution_date
from airflow_lite.sdk.variable import VariableAccessor


def context_for(ti: Any) -> Context:
    era = getattr(ti.task._dag, "era", 2)
    context = Context.following(_recipes(era, ti.dag_run.record.execution_date is not None), ti)
    if ti.record.map_index < 0:
        context["expanded_ti_count"] = None  # A proxy for it would fail `is None`.
    for key in _costly_keys_named_by(vars(ti.task).get("python_callable")):
        context.get(key)  # The same holds for these, and `**context` gets proxies for the rest.
    return context


def _costly_keys_named_by(function: Any) -> frozenset[str]:
    """Look in a function that takes `**context`, and in the functions that it calls by name."""
    function = getattr(function, "__wrapped__", function)
    code = getattr(function, "__code__", None)
    if type(code) is not CodeType or not code.co_flags & CO_VARKEYWORDS:
        return frozenset()
    called = map(function.__globals__.get, code.co_names)
    codes = (code, *(each.__code__ for each in called if type(each) is FunctionType))
    return _COSTLY.intersection(word for each in codes for word in words_in(each))


def _params(ti: Any) -> dict[str, Any]:
    params, dag = ParamsDict(ti.task.params), ti.task._dag
    if ti.dag_run.conf and current_settings().dag_run_conf_overrides_params:
        of_dag = dict(dag.params.items()) if dag else {}
        for name, value in ti.dag_run.conf.items():
            # The trigger was checked against the DAG's own params, and jsonschema is slow to load.
            is_checked = name in params and params.get_param(name) is of_dag.get(name)
            params[name] = Param(value) if is_checked else value
    return {name: snapshot(params[name]) for name in params}


def _previous_date(ti: Any) -> Any:
    if ti.dag_run.external_trigger or ti.task._dag is None:
        return ti.logical_date
    return ti.task.dag.previous_schedule(ti.logical_date)


def _next_date(ti: Any) -> Any:
    run = ti.dag_run
    if run.external_trigger or ti.task._dag is None:
        return ti.logical_date
    if not ti.task.dag.timetable.periodic:
        return None
    is_interval = run.record.data_interval_end != run.record.data_interval_start
    return run.data_interval_end if is_interval else ti.task.dag.following_schedule(ti.logical_date)


def _old_style(date: Recipe) -> Recipe:
    return lambda ti: as_execution_date(date(ti), getattr(ti.task._dag, "is_airflow_1", False))


def _days_on(days: int) -> Recipe:
    return lambda ti: ti.dag_run.record.execution_date + timedelta(days)


def _as_days(prefix: str, date: Recipe) -> dict[str, Recipe]:
    def day(ti: Any) -> str | None:
        moment = date(ti)
        return moment and f"{moment.year:04}-{moment.month:02}-{moment.day:02}"

    return {
        f"{prefix}ds": day,
        f"{prefix}ds_nodash": lambda ti: (d := day(ti)) and d.replace("-", ""),
    }


def _timestamp(ti: Any) -> str:
    return str(ti.dag_run.record.execution_date.isoformat())


def _compact_timestamp(ti: Any) -> str:
    return _timestamp(ti).replace("-", "").replace(":", "")


def _key(ti: Any) -> str:
    when = _compact_timestamp(ti)[:8] if ti.dag_run.record.execution_date else ti.run_id
    return f"{ti.dag_id}__{ti.task_id}__{when}"


def _of_last_success(field: str) -> Recipe:
    return lambda ti: getattr(ti.previous_successful_run, field, None)


_ALWAYS: dict[str, Recipe] = {
    "dag": lambda ti: ti.task._dag,
    "dag_run": lambda ti: ti.dag_run,
    "run_id": lambda ti: ti.run_id,
    "task": lambda ti: ti.task,
    "task_instance": lambda ti: ti,
    "ti": lambda ti: ti,
    "task_instance_key_str": _key,
    "test_mode": lambda ti: ti.test_mode,
    "params": _params,
    "macros": lambda ti: macros,
    "var": lambda ti: {"value": VariableAccessor(False), "json": VariableAccessor(True)},
    "conn": lambda ti: ConnectionAccessor(),
    "inlets": lambda ti: ti.task.inlets,
    "outlets": lambda ti: ti.task.outlets,
    "inlet_events": lambda ti: InletEvents(ti.task.inlets),
    "outlet_events": lambda ti: OutletEvents(),
    "map_index_template": lambda ti: ti.task.map_index_template,
    "expanded_ti_count": lambda ti: ti.count_siblings(),
    "prev_start_date_success": _of_last_success("start_date"),
    "prev_end_date_success": _of_last_success("end_date"),
}
_DATED: dict[str, Recipe] = {
    "logical_date": lambda ti: ti.logical_date,
    "data_interval_start": lambda ti: ti.dag_run.data_interval_start,
    "data_interval_end": lambda ti: ti.dag_run.data_interval_end,
    **_as_days("", _days_on(0)),
    "ts": _timestamp,
    "ts_nodash": lambda ti: _compact_timestamp(ti)[:15],
    "ts_nodash_with_tz": _compact_timestamp,
    "prev_data_interval_start_success": _of_last_success("data_interval_start"),
    "prev_data_interval_end_success": _of_last_success("data_interval_end"),
}
_AIRFLOW_3: dict[str, Recipe] = {
    "triggering_asset_events": lambda ti: TriggeringEvents(ti.dag_run, by_asset=True),
    **dict.fromkeys(("partition_key", "partition_date"), lambda ti: None),
    "task_state_store": TaskStateStore,
    "asset_state_store": AssetStateStore,
    "task_reschedule_count": lambda ti: ti.launch.resumptions if ti.launch else 0,
}
_AIRFLOW_2: dict[str, Recipe] = {
    "conf": lambda ti: conf,
    "triggering_dataset_events": lambda ti: TriggeringEvents(ti.dag_run, by_asset=False),
}
_DATED_AIRFLOW_2: dict[str, Recipe] = {
    "execution_date": _old_style(_DATED["logical_date"]),
    "next_execution_date": _old_style(_next_date),
    "prev_execution_date": _old_style(_previous_date),
    "prev_execution_date_success": _old_style(_of_last_success("execution_date")),
    **_as_days("next_", _next_date),
    **_as_days("prev_", _previous_date),
    **_as_days("yesterday_", _days_on(-1)),
    **_as_days("tomorrow_", _days_on(1)),
}
_DATED_AIRFLOW_1: dict[str, Recipe] = {
    **dict.fromkeys(("END_DATE", "end_date", "latest_date"), _DATED["ds"]),
    "tables": lambda ti: _params(ti).get("tables"),
}
KNOWN_CONTEXT_KEYS = frozenset(
    {*_ALWAYS, *_DATED, *_AIRFLOW_3, *_AIRFLOW_2, *_DATED_AIRFLOW_2}
    | {"templates_dict", "exception", "reason", "try_number"}
)
_COSTLY = frozenset(
    {k for k in KNOWN_CONTEXT_KEYS if k.endswith("_success")} | {"expanded_ti_count"}
)


@cache
def _recipes(era: int, is_dated: bool) -> Recipes:
    dated = _DATED if is_dated else {}
    if era == 3:
        return Recipes(_ALWAYS | _AIRFLOW_3 | dated, {}, _COSTLY)
    if not is_dated:
        return Recipes(_ALWAYS | _AIRFLOW_2, _AIRFLOW_3, _COSTLY)
    listed = _ALWAYS | _AIRFLOW_2 | dated | _DATED_AIRFLOW_2
    return Recipes(listed, _AIRFLOW_3 | _DATED_AIRFLOW_1, _COSTLY)
