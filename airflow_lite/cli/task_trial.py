"""`tasks test` and `tasks render`, which run user code in this process and store no state."""

import os
import socket
import time
from datetime import datetime
from typing import Any

import click
from msgspec.structs import replace

from airflow_lite.cli import options
from airflow_lite.cli.deployment import open_store
from airflow_lite.cli.run_lookup import run_or_date
from airflow_lite.cli.user_code import find_dag
from airflow_lite.core import requests
from airflow_lite.core.clock import utcnow
from airflow_lite.core.errors import NotFound, UserError, suggestion
from airflow_lite.core.launch import Deferral, Launch, Outcome
from airflow_lite.core.records import InstanceKey, InstanceRecord, RunRecord
from airflow_lite.core.schedules import Unscheduled
from airflow_lite.core.states import SUCCEEDED, SUSPENDED, RunState, RunType, TaskState
from airflow_lite.operations.answers import answer
from airflow_lite.runtime import logs
from airflow_lite.sdk import execution, xcom
from airflow_lite.sdk.backend import use_backend
from airflow_lite.sdk.dag import DAG
from airflow_lite.sdk.exceptions import ParamValidationError
from airflow_lite.sdk.execution.results import one_line
from airflow_lite.sdk.masking import masker

_RULE = "# " + "-" * 58


@click.command()
@options.instance_arguments(needs_run=False)
@click.option(
    "-t",
    "--task-params",
    type=options.json_object("--task-params"),
    default="",
    help="Params to give the task.",
)
@click.option(
    "--env-vars", type=options.json_object("--env-vars"), default="", help="Variables to set."
)
@click.option("-n", "--dry-run", is_flag=True, help="Only render the task's fields.")
@click.option("-m", "--post-mortem", is_flag=True, help="Open pdb if the task raises.")
@options.subdir_option
def test(
    task_params: dict[str, Any],
    env_vars: dict[str, Any],
    dry_run: bool,
    post_mortem: bool,
    **which: Any,
) -> None:
    """Run one task here, whatever it depends on, and store neither its state nor its XComs.

    The date is now, unless one is given.
    """
    try:
        os.environ.update({"AIRFLOW_TEST_MODE": "True"} | {k: str(v) for k, v in env_vars.items()})
    except (ValueError, OSError):
        raise UserError("A name in --env-vars is empty or has `=`, or a text has a NUL.") from None
    trial = _Trial(**which)
    trial.set_params(task_params)
    if dry_run:
        _print_fields(trial.render())
        return
    try:
        outcome = trial.run(post_mortem=post_mortem)
    finally:
        logs.settle()
    if outcome.state not in SUCCEEDED:
        raise UserError(f"The task {which['task_id']!r} failed: {outcome.error}")


@click.command()
@options.instance_arguments()
@options.subdir_option
def render(**which: Any) -> None:
    """Print the template fields of a task, rendered for a date or a run."""
    _print_fields(_Trial(**which).render())


def _print_fields(fields: dict[str, Any]) -> None:
    for name, value in fields.items():
        print(f"{_RULE}\n# property: {name}\n{_RULE}\n{value}\n")


class _Trial:
    def __init__(
        self,
        dag_id: str,
        task_id: str,
        date_or_run_id: str | None,
        map_index: int,
        subdir: str | None,
    ) -> None:
        self._store = store = open_store(create=True)
        with store.reading() as db:
            when = run_or_date(db, dag_id, date_or_run_id) if date_or_run_id else utcnow()
        logs.log_to_terminal(store.settings)
        self._dag = dag = find_dag(store, dag_id, subdir)
        if task_id not in dag.task_dict:
            nearest = suggestion(task_id, dag.task_dict)
            raise NotFound(f"The DAG {dag_id!r} has no task {task_id!r}.{nearest}")
        self._task = dag.task_dict[task_id]
        if self._task.is_mapped and map_index < 0:
            raise UserError(f"The task {task_id!r} is mapped. Choose an instance with --map-index.")
        run = _temporary_run(dag, when) if isinstance(when, datetime) else when
        self._launch = _launch(dag, run, task_id, map_index)
        self._pushed: dict[tuple[InstanceKey, str], str] = {}
        use_backend(self._answer)

    def set_params(self, params: dict[str, Any]) -> None:
        if params:
            self._task.params = self._task.params.copy()
            try:
                self._task.params.update(params)
            except ParamValidationError as error:
                raise UserError(str(error)) from None

    def render(self) -> dict[str, Any]:
        try:
            return execution.render(self._dag, self._launch)
        except Exception as error:
            cause = masker().text(one_line(error))
            raise UserError(
                f"The task {self._task.task_id!r} cannot be rendered: {cause}"
            ) from None

    def run(self, *, post_mortem: bool) -> Outcome:
        """A task that is rescheduled or deferred is waited for, and resumed."""
        launch = self._launch
        while True:
            xcom.unstored.update(self._pushed)
            attempt = execution.Try(self._dag, launch)
            outcome = attempt.run(lambda started: None)
            if outcome.state not in SUSPENDED:
                break
            deferral = _wait(outcome, launch.instance)
            launch = replace(launch, resumptions=launch.resumptions + 1, deferral=deferral)
        if isinstance(attempt.error, KeyboardInterrupt):
            raise attempt.error
        if post_mortem and attempt.error:
            import pdb

            pdb.post_mortem(attempt.error.__traceback__)
        self._pushed |= {(launch.instance.key, key): text for key, text in outcome.xcoms.items()}
        xcom.unstored.update(self._pushed)
        attempt.follow_up(outcome.state)
        return outcome

    def _answer(self, request: requests.Request[Any]) -> Any:
        if isinstance(request, requests.PushXCom):
            place = request.instance, request.key
            self._pushed[place] = xcom.unstored[place] = request.value
        elif not isinstance(
            request, requests.DeleteXComs | requests.MarkInstance | requests.SetRunInterval
        ):
            return answer(request, self._store)
        return None


def _temporary_run(dag: DAG, date: datetime) -> RunRecord:
    interval = (dag.timetable.core_schedule() or Unscheduled()).manual_interval(date)
    now = utcnow()
    return RunRecord(
        dag_id=dag.dag_id,
        run_id=f"__airflow_temporary_run_{now.isoformat()}__",
        run_type=RunType.MANUAL,
        state=RunState.RUNNING,
        execution_date=date,
        data_interval_start=interval.start,
        data_interval_end=interval.end,
        run_after=date,
        start_date=now,
    )


def _launch(dag: DAG, run: RunRecord, task_id: str, map_index: int) -> Launch:
    now = utcnow()
    instance = InstanceRecord(
        dag_run_id=run.id,
        dag_id=dag.dag_id,
        run_id=run.run_id,
        task_id=task_id,
        map_index=map_index,
        state=TaskState.RUNNING,
        try_number=1,
        start_date=now,
        hostname=socket.gethostname(),
        pid=os.getpid(),
    )
    return Launch(
        token="",
        fileloc=dag.fileloc,
        run=run,
        instance=instance,
        first_start_date=now,
        test_mode=True,
    )


def _wait(outcome: Outcome, instance: InstanceRecord) -> Deferral | None:
    """Return when the next poke is due, or with the deferral once its trigger has fired."""
    due = outcome.resume_at
    seconds = max((due - utcnow()).total_seconds(), 0) if due else None
    if outcome.deferral is None:
        time.sleep(seconds or 0)
        return None
    import asyncio

    from airflow_lite.operators.triggers.firing import Firing

    firing, ended = Firing(outcome.deferral, instance), [outcome.deferral]

    async def fire() -> None:
        running = asyncio.create_task(firing.run(ended.append))
        try:
            await asyncio.wait([running], timeout=seconds)
        finally:
            firing.give_up(is_overruled=False)

    asyncio.run(fire())
    return ended[-1]
