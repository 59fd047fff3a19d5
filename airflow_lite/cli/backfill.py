"""`dags backfill`."""

from datetime import datetime
from typing import Any

import click

from airflow_lite.cli import options
from airflow_lite.cli.dag_source import matching_dags
from airflow_lite.cli.deployment import actor, open_store
from airflow_lite.cli.output import note
from airflow_lite.cli.run_watching import describe_failure, watch
from airflow_lite.cli.task_clear import confirm_clearing
from airflow_lite.core.errors import UserError
from airflow_lite.core.graph import Graph
from airflow_lite.core.records import DagRecord
from airflow_lite.core.schedules import Listed, Slot
from airflow_lite.core.wording import counted
from airflow_lite.executors.choice import BUILT_IN
from airflow_lite.operations import backfill as operation
from airflow_lite.operations.selection import Selection, matching_tasks, select_instances
from airflow_lite.store import catalog, pools
from airflow_lite.store.database import Store


@click.command()
@options.dag_id_argument
@options.start_option
@options.end_option
@options.task_regex_option
@click.option(
    "-i",
    "--ignore-dependencies",
    "ignore_upstream",
    is_flag=True,
    help="With -t, leave out the tasks upstream of those.",
)
@options.conf_option
@click.option("--reset-dagruns", "reset", is_flag=True, help="Run again what has run before.")
@click.option("--rerun-failed-tasks", "rerun_failed", is_flag=True, help="Run again what failed.")
@click.option("-B", "--run-backwards", "backwards", is_flag=True, help="Start at the last date.")
@click.option("-m", "--mark-success", is_flag=True, help="Record success without running tasks.")
@click.option("--pool", help="Put every task in this pool.")
@click.option("--continue-on-failures", is_flag=True, help="Go on after failures; exit with 0.")
@click.option("-l", "--local", is_flag=True, help="Refuse an executor that sends tasks elsewhere.")
@click.option("-n", "--dry-run", is_flag=True, help="Only list the runs and their tasks.")
@options.dag_regex_option
@options.yes_option
@options.subdir_option
@options.refused("--disable-retry", reason="Set retries=0 in the DAG's file.")
@options.ignored("-I", "--ignore-first-depends-on-past")
@options.ignored("--delay-on-limit", is_flag=False)
@options.ignored("-x", "--donot-pickle")
def backfill(
    dag_id: str,
    start_date: datetime | None,
    end_date: datetime | None,
    task_regex: str | None,
    continue_on_failures: bool,
    local: bool,
    dry_run: bool,
    is_regex: bool,
    yes: bool,
    subdir: str | None,
    **how: Any,
) -> None:
    """Run a DAG for a range of logical dates, both included, and wait for the result.

    It works on a paused DAG too, and with or without a scheduler. The first date ignores
    depends_on_past. Dates run in rounds of max_active_runs. After a round in which a task failed,
    no further run is made and the exit code is 1.
    """
    start, end = start_date or end_date, end_date or start_date
    if start is None or end is None:
        raise click.UsageError("Give --start-date, --end-date or both.")
    store = open_store()
    if local and store.settings.executor.rpartition(".")[2] not in BUILT_IN:
        raise UserError(
            f"--local is not supported with {store.settings.executor}, since a scheduler that is "
            "at work drives the backfill. Leave it out, or use `dags test`."
        )
    how["ignore_upstream"] &= task_regex is not None
    plans = [
        _plan(store, dag, start, end, task_regex, how)
        for dag in matching_dags(store, dag_id, subdir, is_regex=is_regex)
    ]
    for wanted, task_ids in plans:
        if dry_run:
            _describe(wanted, task_ids)
        elif not wanted.slots:
            note(f"The schedule of {wanted.dag_id!r} has no logical date in that range.")
        else:
            if wanted.reset and not yes:
                _confirm_reset(store, wanted)
            _carry_out(store, wanted, len(task_ids), may_fail=continue_on_failures)


def _plan(
    store: Store,
    dag: DagRecord,
    start: datetime,
    end: datetime,
    task_regex: str | None,
    how: dict[str, Any],
) -> tuple[operation.Backfill, list[str]]:
    with store.reading() as db:
        graph = catalog.graph_of(db, dag)
        if how["pool"]:
            pools.get(db, how["pool"])
    task_ids = None
    if task_regex is not None:
        named = set(matching_tasks(graph, task_regex))
        named |= set() if how["ignore_upstream"] else graph.ancestors(named)
        task_ids = sorted(named | graph.setups_and_teardowns(named))
    wanted = operation.Backfill(
        dag_id=dag.dag_id,
        slots=_slots(store, dag, graph, start, end),
        task_ids=task_ids,
        ignore_first_depends_on_past=True,
        **how,
    )
    return wanted, task_ids or sorted(graph.tasks)


def _slots(
    store: Store, dag: DagRecord, graph: Graph, start: datetime, end: datetime
) -> list[Slot]:
    if not isinstance(graph.spec.schedule, Listed) or end < start:
        return operation.slots_between(graph.spec, start, end, store.clock())
    from airflow_lite.cli.user_code import load_dag  # Only its own timetable knows the dates.
    from airflow_lite.sdk.describe import slots_between

    return list(slots_between(load_dag(store, dag.fileloc, dag.dag_id), start, end))


def _describe(wanted: operation.Backfill, task_ids: list[str]) -> None:
    click.echo(f"{wanted.dag_id}: {counted(len(wanted.slots), 'run')} of {', '.join(task_ids)}")
    for slot in wanted.slots:
        click.echo(slot.interval.start.isoformat())


def _confirm_reset(store: Store, wanted: operation.Backfill) -> None:
    first, last = wanted.slots[0].interval.start, wanted.slots[-1].interval.start
    selection = Selection(
        dag_id=wanted.dag_id, task_ids=wanted.task_ids, earliest=first, latest=last
    )
    with store.reading() as db:
        targets = select_instances(db, selection)
    if targets:
        confirm_clearing(targets)


def _carry_out(
    store: Store, wanted: operation.Backfill, task_count: int, *, may_fail: bool
) -> None:
    rounds = operation.Rounds(store, wanted, by=actor())
    ended = watch(
        store,
        rounds.queue_all() if may_fail else rounds.queue_next(),
        more=rounds.queue_next,
        tasks_to_come=lambda: task_count * len(rounds.left),
    )
    if failed := rounds.failed(ended):
        problem = describe_failure(store, failed)
        if not may_fail:
            left = f" {counted(len(rounds.left), 'date')} did not run; see --continue-on-failures."
            raise UserError(
                f"{problem} --rerun-failed-tasks tries them again.{left if rounds.left else ''}"
            )
        note(problem)
    click.echo(f"{wanted.dag_id}: {counted(len(ended) - len(failed), 'run')} succeeded.")
