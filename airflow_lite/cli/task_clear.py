"""`tasks clear`."""

from datetime import datetime

import click

from airflow_lite.cli import options
from airflow_lite.cli.dag_source import matching_dags
from airflow_lite.cli.deployment import actor, open_store
from airflow_lite.cli.output import note
from airflow_lite.core.errors import NotFound
from airflow_lite.core.records import DagRecord, InstanceRecord
from airflow_lite.core.states import FAILED, TaskState
from airflow_lite.core.wording import counted
from airflow_lite.operations.clear import clear as clear_instances
from airflow_lite.operations.selection import Selection, matching_tasks, select_instances
from airflow_lite.store import catalog
from airflow_lite.store.database import Db

_MOST_PREVIEWED = 50


@click.command()
@options.dag_id_argument
@options.task_regex_option
@options.start_option
@options.end_option
@click.option("-u", "--upstream", is_flag=True, help="Also the tasks before those.")
@click.option("-d", "--downstream", is_flag=True, help="Also the tasks after those.")
@click.option("-f", "--only-failed", is_flag=True, help="Only those that failed.")
@click.option("-r", "--only-running", is_flag=True, help="Only those that are running.")
@click.option("-x", "--exclude-subdags", is_flag=True, help="Do not reach into other DAGs.")
@click.option("-R", "--dag-regex", is_flag=True, help="DAG_ID is a regular expression.")
@options.ignored("-X", "--exclude-parentdag")
@options.yes_option
@options.subdir_option
def clear(
    dag_id: str,
    task_regex: str | None,
    start_date: datetime | None,
    end_date: datetime | None,
    upstream: bool,
    downstream: bool,
    only_failed: bool,
    only_running: bool,
    exclude_subdags: bool,
    dag_regex: bool,
    yes: bool,
    subdir: str | None,
) -> None:
    """Clear task instances, so that the scheduler runs them again."""
    store = open_store()
    dags = matching_dags(store, dag_id, subdir, is_regex=dag_regex)
    states = [*(FAILED if only_failed else ()), *([TaskState.RUNNING] if only_running else ())]
    targets: dict[int, InstanceRecord] = {}
    with store.reading() as db:
        for dag in dags:
            selection = Selection(
                dag_id=dag.dag_id,
                task_ids=_tasks(db, dag, task_regex, must_match=not dag_regex),
                earliest=start_date,
                latest=end_date,
                upstream=upstream,
                downstream=downstream,
                recursive=not exclude_subdags,
                with_setups=True,
                states=states or None,
            )
            targets |= {instance.id: instance for instance in select_instances(db, selection)}
    chosen = list(targets.values())
    if chosen and not yes:
        confirm_clearing(chosen)
    clear_instances(store, chosen, by=actor())
    click.echo(f"Cleared {counted(len(chosen), 'task instance')}.")


def confirm_clearing(targets: list[InstanceRecord]) -> None:
    for each in targets[:_MOST_PREVIEWED]:
        index = f"[{each.map_index}]" if each.map_index >= 0 else ""
        note(f"{each.dag_id}.{each.task_id}{index} {each.run_id} ({each.state or 'no state'})")
    if len(targets) > _MOST_PREVIEWED:
        note(f"and {len(targets) - _MOST_PREVIEWED} more")
    options.confirm(f"Clear {counted(len(targets), 'task instance')}?", yes=False)


def _tasks(db: Db, dag: DagRecord, pattern: str | None, *, must_match: bool) -> list[str] | None:
    try:
        return None if pattern is None else matching_tasks(catalog.graph_of(db, dag), pattern)
    except NotFound:
        if must_match:
            raise
        return []
