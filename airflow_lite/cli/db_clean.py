"""`db clean` and `db drop-archived`."""

import shutil
from datetime import datetime

import click

from airflow_lite.cli import options
from airflow_lite.cli.deployment import actor, open_store
from airflow_lite.cli.output import note, show
from airflow_lite.core.errors import UserError, suggestion
from airflow_lite.core.wording import counted
from airflow_lite.operations import prune

_PARTS_OF_RUNS = {"task_instance", "task_instance_history", "task_fail", "task_reschedule"}
_NEVER_GROW = {
    "callback_request",
    "celery_taskmeta",
    "celery_tasksetmeta",
    "dag",
    "import_error",
    "session",
    "trigger",
}
"""Tables that Airflow prunes, and that here are missing or hold only the present."""


def _parse_tables(text: str) -> set[str]:
    names = {name.strip() for name in text.split(",")}
    known = {*prune.TABLES, *_PARTS_OF_RUNS, *_NEVER_GROW}
    for name in sorted(names - known):
        hint = suggestion(name, known) or f" Choose from {', '.join(prune.TABLES)}."
        raise UserError(f"There is no table {name!r} to clean.{hint}")
    if (parts := names & _PARTS_OF_RUNS) and prune.RUNS not in names:
        raise UserError(f"{min(parts)} is cleaned only together with {prune.RUNS}. Add that.")
    return names


@click.command()
@click.option(
    "--clean-before-timestamp",
    "before",
    type=options.DATE,
    required=True,
    help="Delete what ended before this moment.",
)
@click.option(
    "-t",
    "--tables",
    type=options.Parsed("names", _parse_tables),
    default=",".join(prune.TABLES),
    help=f"Some of {', '.join(prune.TABLES)}, separated by commas.",
)
@click.option("--dry-run", is_flag=True, help="Only count the rows.")
@click.option("--skip-archive", is_flag=True, help="Keep no copy of the rows.")
@click.option("--keep-logs", is_flag=True, help="Keep the log files of the deleted runs.")
@options.yes_option
def clean(
    before: datetime,
    tables: set[str],
    dry_run: bool,
    skip_archive: bool,
    keep_logs: bool,
    yes: bool,
) -> None:
    """Delete old history and its log files. The scheduler may run meanwhile.

    A run goes with its task instances, tries and XComs. These runs stay: each DAG's latest that
    was not manual, those that depends_on_past still asks, and those that catchup would make again.
    The rows are first copied to CSV files in the home's archive folder.
    """
    store = open_store()
    wanted = prune.Prune(
        before=before, tables=tables, archive=not skip_archive, log_files=not keep_logs
    )
    if dry_run or not yes:
        counts = prune.count(store, wanted)
        show(({"table": name, "old_rows": rows} for name, rows in counts.items()), "table")
        if dry_run:
            return
        options.confirm(f"Delete these rows{'' if keep_logs else ' and their log files'}?", yes=yes)
    deleted = prune.prune(store, wanted, by=actor())
    show(({"table": name, "deleted_rows": rows} for name, rows in deleted.items()), "table")
    if wanted.archive and any(deleted.values()):
        note(f"They are archived in {prune.archive_folder(store)}.")


@click.command()
@options.yes_option
@options.refused("-t", "--tables", is_flag=False, reason="Delete single files by hand.")
def drop_archived(yes: bool) -> None:
    """Delete the archives that `db clean` has made."""
    folder = prune.archive_folder(open_store())
    archives = sorted({file.parent for file in folder.glob("????????T??????.??????/*.csv.gz")})
    if archives:
        options.confirm(f"Delete {counted(len(archives), 'archive')} in {folder}?", yes=yes)
    for archive in archives:
        shutil.rmtree(archive)
    click.echo(f"Deleted {counted(len(archives), 'archive')}.")
