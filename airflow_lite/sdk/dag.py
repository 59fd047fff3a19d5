"""The DAG: a description of tasks and of when they run."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterable
from datetime import datetime, timedelta
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self

from airflow_lite.config.settings import current_settings
from airflow_lite.core.errors import suggestion
from airflow_lite.sdk import scope, templating
from airflow_lite.sdk.dag_graph import TaskGraph
from airflow_lite.sdk.dag_runs import DagRuns
from airflow_lite.sdk.dag_schedule import DagSchedule
from airflow_lite.sdk.default_args import snapshot
from airflow_lite.sdk.enums import NOTSET
from airflow_lite.sdk.identifiers import validate_key
from airflow_lite.sdk.params import DagParam, ParamsDict
from airflow_lite.sdk.task_group import TaskGroup
from airflow_lite.sdk.task_options import as_duration, as_list
from airflow_lite.sdk.timetables import Timetable
from airflow_lite.sdk.timezone import as_moment, convert_to_utc, default_timezone, parse

if TYPE_CHECKING:
    from jinja2 import Environment

REFUSED = {
    "allowed_run_types": "Use schedule=None to allow only triggered runs.",
}
WITHOUT_EFFECT = ("disable_bundle_versioning", "rerun_with_latest_version")
"""There are no DAG bundles: a try always runs the file as it is now."""


class DAG(TaskGraph, DagSchedule, DagRuns):
    _native_era: Literal[2, 3] = 2
    _tag_collection: Any = list
    parent_dag: DAG | None = None
    partial = False
    """It is a subset of the DAG of its id."""

    def __init__(
        self,
        dag_id: str,
        description: str | None = None,
        schedule: Any = NOTSET,
        schedule_interval: Any = NOTSET,
        timetable: Timetable | None = None,
        start_date: datetime | None = None,
        end_date: datetime | None = None,
        full_filepath: str | None = None,
        template_searchpath: Any = None,
        template_undefined: Any = None,
        user_defined_macros: dict[str, Any] | None = None,
        user_defined_filters: dict[str, Any] | None = None,
        default_args: dict[str, Any] | None = None,
        concurrency: int | None = None,
        max_active_tasks: int | None = None,
        max_active_runs: int | None = None,
        max_consecutive_failed_dag_runs: int | None = None,
        dagrun_timeout: timedelta | None = None,
        sla_miss_callback: Any = None,
        default_view: str | None = None,
        orientation: str = "LR",
        catchup: bool | None = None,
        on_success_callback: Any = None,
        on_failure_callback: Any = None,
        doc_md: str | None = None,
        params: Any = None,
        access_control: dict[str, Any] | None = None,
        is_paused_upon_creation: bool | None = None,
        jinja_environment_kwargs: dict[str, Any] | None = None,
        render_template_as_native_obj: bool = False,
        tags: Iterable[str] | None = None,
        owner_links: dict[str, str] | None = None,
        auto_register: bool = True,
        fail_stop: bool = False,
        dag_display_name: str | None = None,
        fail_fast: bool = False,
        deadline: Any = None,
        **others: Any,
    ) -> None:
        validate_key(dag_id)
        _refuse_unknown(dag_id, others)
        super().__init__()
        settings = current_settings()
        self.dag_id, self.description, self.doc_md = dag_id, description, doc_md
        self.dag_display_name = dag_display_name or dag_id
        self.fileloc = full_filepath or _calling_file()
        self.era = _ERAS.get(settings.dag_defaults, self._native_era)
        if settings.dag_defaults == "airflow1":
            self.is_airflow_1 = True

        self.default_args = snapshot(dict(default_args or {}))
        self.params = ParamsDict(params)
        self.params.update(self.default_args.pop("params", None) or {})
        self._set_dates(start_date, end_date)
        self.schedule = _the_schedule(dag_id, schedule, schedule_interval, timetable)
        self.catchup = _first_given(catchup, settings.catchup_by_default, self.era == 2)

        self.max_active_tasks = _first_given(
            concurrency, max_active_tasks, settings.max_active_tasks_per_dag
        )
        self.max_active_runs = _first_given(max_active_runs, settings.max_active_runs_per_dag)
        self.max_consecutive_failed_dag_runs = _first_given(
            max_consecutive_failed_dag_runs, settings.max_consecutive_failed_dag_runs_per_dag
        )
        self.dagrun_timeout = dagrun_timeout and as_duration(dagrun_timeout, "dagrun_timeout")
        self.fail_fast = self.fail_stop = fail_fast or fail_stop
        self.on_success_callback = on_success_callback
        self.on_failure_callback = on_failure_callback
        self.sla_miss_callback, self.deadline = sla_miss_callback, as_list(deadline)

        self.template_searchpath = as_list(template_searchpath) or None
        self.template_undefined = template_undefined
        self.user_defined_macros = user_defined_macros
        self.user_defined_filters = user_defined_filters
        self.jinja_environment_kwargs = jinja_environment_kwargs
        self.render_template_as_native_obj = render_template_as_native_obj

        self.tags = self._tag_collection([tags] if isinstance(tags, str) else tags or ())
        self.owner_links, self.access_control = owner_links or {}, access_control
        self.default_view, self.orientation = default_view, orientation
        self.is_paused_upon_creation, self.auto_register = is_paused_upon_creation, auto_register
        self.task_group = TaskGroup(None, dag=self)

    def _set_dates(self, start_date: Any, end_date: Any) -> None:
        """The first start date with a zone gives the DAG its zone. All dates are kept in UTC."""
        starts = (start_date, self.default_args.get("start_date"))
        zoned = (
            start for start in starts if isinstance(start, str) or getattr(start, "tzinfo", None)
        )
        first = next(filter(None, zoned), None)
        self.timezone = as_moment(first, "start_date").tzinfo if first else default_timezone()

        def in_utc(value: Any, name: str) -> datetime | None:
            if value and isinstance(value, str):  # A naive datetime is in the default zone instead.
                value = parse(value, self.timezone)
            return convert_to_utc(as_moment(value, name)) if value else None

        self.start_date = in_utc(start_date, "start_date")
        self.end_date = in_utc(end_date, "end_date")
        for name in {"start_date", "end_date"}.intersection(self.default_args):
            self.default_args[name] = in_utc(self.default_args[name], name)

    def __repr__(self) -> str:
        return f"<DAG: {self.dag_id}>"

    def __enter__(self) -> Self:
        scope.dags.append(self)
        return self

    def __exit__(self, *exception: object) -> None:
        scope.dags.pop()
        if self.auto_register and scope.collections and exception[0] is None:
            scope.collections[-1].append(self)

    _dag_id = property(lambda dag: dag.dag_id)
    has_on_success_callback = property(lambda dag: bool(dag.on_success_callback))
    has_on_failure_callback = property(lambda dag: bool(dag.on_failure_callback))

    @property
    def safe_dag_id(self) -> str:
        return self.dag_id.replace(".", "__dot__")

    @property
    def concurrency(self) -> int:
        return int(self.max_active_tasks)

    @concurrency.setter
    def concurrency(self, limit: int) -> None:
        self.max_active_tasks = limit

    @property
    def is_subdag(self) -> bool:
        return self.parent_dag is not None

    @property
    def full_filepath(self) -> str:
        return self.fileloc

    @property
    def folder(self) -> str:
        return os.path.dirname(self.fileloc)

    @property
    def filepath(self) -> str:
        return self.fileloc.removeprefix(f"{current_settings().dags_folder}{os.sep}")

    @property
    def relative_fileloc(self) -> Path:
        return Path(self.filepath)

    @property
    def task(self) -> Callable[..., Any]:
        """`@dag.task`, the decorator for tasks of this DAG."""
        return partial(import_module("airflow_lite.sdk.decorators").task, dag=self)

    def param(self, name: str, default: Any = NOTSET) -> DagParam:
        return DagParam(self, name, default)

    def get_template_env(self, *, force_sandboxed: bool = False) -> Environment:
        return templating.new_environment(self, native=False if force_sandboxed else None)

    def resolve_template_files(self) -> None:
        for task in self.tasks:
            if isinstance(task, templating.Templated):
                task.resolve_template_files()

    def validate(self) -> None:
        import_module("airflow_lite.sdk.validation").validate(self)


class _EveryDag(type):
    def __instancecheck__(cls, instance: object) -> bool:
        return type.__instancecheck__(DAG if cls is SdkDAG else cls, instance)


class SdkDAG(DAG, metaclass=_EveryDag):
    """`airflow.sdk.DAG`. It differs only in having Airflow 3's defaults."""

    _native_era = 3
    _tag_collection = set


_ERAS: dict[str, Literal[2, 3]] = {"airflow1": 2, "airflow2": 2, "airflow3": 3}


def _calling_file() -> str:
    frame = sys._getframe(1)
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("airflow_lite."):
        frame = frame.f_back
    return frame.f_code.co_filename


def _first_given(*values: Any) -> Any:
    return next(value for value in values if value is not None)


def _the_schedule(dag_id: str, schedule: Any, interval: Any, timetable: Any) -> Any:
    """Factories pass all three, with None for those that they do not use."""
    given = [value for value in (timetable or NOTSET, interval, schedule) if value is not NOTSET]
    if sum(map(bool, given)) > 1:
        raise ValueError(
            f"The DAG {dag_id!r} may have only one of schedule, schedule_interval and timetable."
        )
    return given[0] if given else NOTSET


def _refuse_unknown(dag_id: str, arguments: dict[str, Any]) -> None:
    for name, value in arguments.items():
        if name in WITHOUT_EFFECT or (name in REFUSED and value is None):
            continue
        code = DAG.__init__.__code__
        known = code.co_varnames[: code.co_argcount]
        advice = f" {REFUSED[name]}" if name in REFUSED else suggestion(name, known)
        raise TypeError(f"The DAG {dag_id!r} takes no argument {name!r}.{advice}")
