"""`dag.test()`, `ti.run()` and their like: the scheduler's passes, with tasks run right here."""

import json
import os
import re
import sys
from datetime import datetime
from importlib import import_module
from typing import Any

from airflow_lite.compat.inline_tries import InlineTries, task_surroundings
from airflow_lite.compat.local_dags import stored
from airflow_lite.config.settings import current_settings
from airflow_lite.core.clock import utcnow
from airflow_lite.core.errors import UserError
from airflow_lite.core.launch import Launch
from airflow_lite.core.records import RunOptions, RunRecord
from airflow_lite.core.requests import TriggerRun
from airflow_lite.core.schedules import Interval
from airflow_lite.core.states import FAILED, RunState, RunType, TaskState
from airflow_lite.operations.answers import own_store
from airflow_lite.operations.clear import clear
from airflow_lite.operations.run_task import Ignore, run_for_date, run_task
from airflow_lite.operations.selection import Selection, select_instances
from airflow_lite.operations.trigger import manual_run
from airflow_lite.operators.trigger_dag_run import run_conf as plain_conf
from airflow_lite.scheduler.own_runs import run_now, see_through
from airflow_lite.sdk.dag import DAG
from airflow_lite.sdk.dag_run import DagRun, stored_date
from airflow_lite.sdk.exceptions import AirflowException, DagRunAlreadyExists
from airflow_lite.sdk.logging_mixin import task_log
from airflow_lite.sdk.task_instance import TaskInstance
from airflow_lite.store import catalog, jobs, launches, runs
from airflow_lite.store.database import Store

_BY = "script"


def test_dag(
    dag: DAG,
    execution_date: datetime | None = None,
    run_conf: dict[str, Any] | None = None,
    conn_file_path: str | None = None,
    variable_file_path: str | None = None,
    use_executor: bool = False,
    mark_success_pattern: str | re.Pattern[str] | None = None,
    session: Any = None,
    *,
    logical_date: datetime | None = None,
    run_after: datetime | None = None,
) -> DagRun:
    """Run the DAG once, in place of any earlier run of that date. A failure does not raise."""
    if use_executor and mark_success_pattern:
        raise ValueError("mark_success_pattern works only without use_executor.")
    date = stored_date(execution_date or logical_date or run_after or utcnow())
    variables = _as_environment("AIRFLOW_VAR_", variable_file_path)
    variables |= _as_environment("AIRFLOW_CONN_", conn_file_path)
    with task_surroundings(variables), stored(dag) as store:
        run = _new_run(store, TriggerRun(dag.dag_id, None, date, plain_conf(run_conf), reset=True))
        executor = None if use_executor else InlineTries(dag, mark_success_pattern).executor(store)
        [run] = see_through(store, [run], lambda counts: None, executor=executor)
        task_log.info("The run %s of %s ended as %s", run.run_id, dag.dag_id, run.state)
    return DagRun(run, dag)


def run_dag(dag: DAG, start_date: Any = None, end_date: Any = None, conf: Any = None) -> None:
    """Run each interval between the dates, and raise if one fails."""
    for date in dag.get_run_dates(start_date, end_date):
        if (run := test_dag(dag, date, conf)).state != RunState.SUCCESS:
            raise AirflowException(f"The run {run.run_id} of {dag.dag_id!r} failed.")


def _as_environment(prefix: str, path: str | None) -> dict[str, str]:
    if path is None:
        return {}
    given = import_module("airflow_lite.cli.data_files").read_mapping(os.fspath(path))
    return {
        prefix + name.upper(): value if isinstance(value, str) else json.dumps(value)
        for name, value in given.items()
    }


def _new_run(store: Store, wanted: TriggerRun, state: RunState = RunState.QUEUED) -> RunRecord:
    """No scheduler is told of it, so none takes it before we do."""
    now = store.clock()
    with store.planning() as db:
        record = catalog.get(db, wanted.dag_id)
        graph = catalog.graph_of(db, record)
        run = manual_run(store.settings, record, graph.spec, wanted, now)
        run.options, run.run_after = RunOptions(ignore_pause=wanted.reset), min(run.run_after, now)
        if wanted.reset and graph.spec.era == 2:
            run.external_trigger = False  # Airflow 2 tests a date as if the schedule had made it.
        if taken := runs.existing(db, run.dag_id, run.run_id, run.execution_date):
            if not wanted.reset:
                raise DagRunAlreadyExists(f"The run {taken.run_id} has that id or date already.")
            is_busy = any(demand.dag_run_id == taken.id for demand in launches.demands(db))
            if is_busy and jobs.living(store, db, jobs.SUPERVISOR):
                raise UserError(f"The run {taken.run_id} has that date, and its tasks are running.")
            runs.remove(db, taken)
        runs.create(db, run, graph)
        if state is not RunState.QUEUED:
            runs.move(db, run, state, now)
    return run


def create_dagrun(
    dag: DAG,
    state: str = RunState.QUEUED,
    execution_date: datetime | None = None,
    run_id: str | None = None,
    start_date: datetime | None = None,
    external_trigger: bool = False,
    conf: dict[str, Any] | None = None,
    run_type: str | None = None,
    session: Any = None,
    data_interval: tuple[datetime, datetime] | None = None,
    *,
    logical_date: datetime | None = None,
) -> DagRun:
    date = stored_date(execution_date or logical_date or utcnow())
    named = next((kind for kind in RunType if (run_id or "").startswith(f"{kind}__")), None)
    wanted = TriggerRun(
        dag.dag_id,
        run_id,
        date,
        plain_conf(conf),
        run_type=RunType(run_type or named or RunType.MANUAL),
        interval=Interval(*map(stored_date, data_interval)) if data_interval else None,
    )
    with stored(dag) as store:
        run = _new_run(store, wanted, RunState(state))
        with store.intervening() as db:
            runs.hand_to(db, [run], None)
    return DagRun(run, dag)


def run_instance(
    ti: TaskInstance,
    verbose: bool = True,
    ignore_all_deps: bool = False,
    ignore_depends_on_past: bool = False,
    ignore_task_deps: bool = False,
    ignore_ti_state: bool = False,
    mark_success: bool = False,
    test_mode: bool = False,
    session: Any = None,
) -> None:
    """Make one try, and raise what the task raised. With `test_mode`, no state is kept."""
    tries = InlineTries(ti.task.dag, ".*" if mark_success else None)
    with task_surroundings():
        if test_mode:
            _try_unrecorded(ti, tries)
        else:
            ignore = Ignore(
                all_deps=ignore_all_deps,
                task_state=ignore_ti_state,
                task_deps=ignore_task_deps,
                past=ignore_depends_on_past,
            )
            _try_recorded(ti, tries, ignore)
    if tries.latest:
        ti.task = tries.latest.task or ti.task  # Tests look at its rendered fields.
        if tries.latest.error:
            raise tries.latest.error


def _try_unrecorded(ti: TaskInstance, tries: InlineTries) -> None:
    ti.record.try_number += 1
    launch = Launch(token="", fileloc="", run=ti.dag_run.record, instance=ti.record, test_mode=True)
    outcome, follow_up = tries.run(launch)
    follow_up(outcome.state)
    ti.state = outcome.state


def _try_recorded(ti: TaskInstance, tries: InlineTries, ignore: Ignore) -> None:
    with stored(ti.task.dag) as store:
        run = ti.dag_run.record
        if not run.id:
            date = stored_date(run.execution_date or utcnow())
            run = run_for_date(store, ti.dag_id, ti.task_id, date)
        try:
            forced = run_task(store, run, ti.task_id, ti.map_index, ignore, by=_BY)
        except UserError as obstacle:  # As in Airflow, a task that may not run is left as it is.
            task_log.warning("%s", obstacle)
            return
        ti._show(run_now(store, forced, executor=tries.executor(store)))
        vars(ti).pop("dag_run", None)


def run_operator(
    task: Any,
    start_date: datetime | None = None,
    end_date: datetime | None = None,
    ignore_first_depends_on_past: bool = True,
    **options: Any,
) -> None:
    """Run the task for each interval between the dates, or at the start date if there is none."""
    start = start_date or task.start_date
    dates = task.dag.get_run_dates(start, end_date or task.end_date) or [start]
    for date in dates:
        is_first = ignore_first_depends_on_past and date is dates[0]
        run_instance(TaskInstance(task, date), ignore_depends_on_past=is_first, **options)


def clear_dag(
    dag: DAG,
    task_ids: list[str] | None = None,
    start_date: datetime | None = None,
    end_date: datetime | None = None,
    only_failed: bool = False,
    only_running: bool = False,
    include_subdags: bool = True,
    dry_run: bool = False,
    session: Any = None,
    *,
    run_id: str | None = None,
    upstream: bool = False,
    downstream: bool = False,
    include_parentdag: bool = False,
    dag_run_state: Any = None,
    reset_dag_runs: bool = True,
) -> int | list[TaskInstance]:
    """Return how many instances were cleared or, with `dry_run`, those that would be.

    The runs are queued again whatever `dag_run_state` is: tests pass None before `dag.run()`.
    """
    if dag_run_state is False or not reset_dag_runs:
        raise ValueError("A clear always reopens the runs: drop dag_run_state or reset_dag_runs.")
    if include_parentdag and dag.parent_dag:
        raise ValueError(f"include_parentdag is not supported. Clear {dag.parent_dag} instead.")
    task_ids = dag.task_ids if task_ids is None and dag.partial else task_ids
    states = [*(FAILED if only_failed else ()), *([TaskState.RUNNING] if only_running else ())]
    selection = Selection(
        dag_id=dag.dag_id,
        task_ids=task_ids,
        run_ids=[run_id] if run_id else None,
        earliest=stored_date(start_date) if start_date else None,
        latest=stored_date(end_date) if end_date else None,
        upstream=upstream,
        downstream=downstream,
        recursive=include_subdags,
        states=states or None,
    )
    store = own_store()
    with store.reading() as db:
        targets = select_instances(db, selection) if catalog.find(db, dag.dag_id) else []
    if dry_run:
        return [TaskInstance.of(record, dag.task_dict.get(record.task_id)) for record in targets]
    clear(store, targets, by=_BY)
    return len(targets)


def store_dag(dag: DAG) -> None:
    with stored(dag):
        task_log.info("Stored %s", dag)


def dag_cli(dag: DAG) -> None:
    """Run the command line of `python my_dag.py tasks test my_task`, for this DAG."""
    arguments = sys.argv[1:] or ["--help"]
    words = 2 if arguments[0] in ("dags", "tasks") else 1
    if not {"-h", "--help"}.intersection(arguments):
        arguments.insert(words, dag.dag_id)
    if not dag.fileloc.startswith(f"{current_settings().dags_folder}{os.sep}"):
        arguments += ["--subdir", dag.fileloc] if len(arguments) > 1 else []
    sys.exit(import_module("airflow_lite.cli.app").run(arguments))
