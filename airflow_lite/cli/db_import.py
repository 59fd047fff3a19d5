"""`db import-airflow`."""

import sys
from collections.abc import Collection
from pathlib import Path

import click
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from airflow_lite.cli.deployment import actor, idle_store
from airflow_lite.cli.output import note, show
from airflow_lite.config import adoption
from airflow_lite.config.option import words
from airflow_lite.config.settings import Settings
from airflow_lite.parsing.refresh import refresh
from airflow_lite.store import audit, catalog, jobs
from airflow_lite.store.database import Store
from airflow_lite.store.engine import sqlite_file
from airflow_lite.store.importing import dags, users
from airflow_lite.store.importing.configured import Copier, OldKeys, copy_configured
from airflow_lite.store.importing.datasets import copy_datasets
from airflow_lite.store.importing.history import History
from airflow_lite.store.importing.logs import OldLogs
from airflow_lite.store.importing.report import Report
from airflow_lite.store.importing.source import Source, open_source, source_url
from airflow_lite.web.auth.permissions import BUILT_IN_ROLES, is_permission

_STAY_BEHIND = {"log": "audit log entries", "sla_miss": "SLA misses"}
_INSTANCES_PER_LINE = 50_000


@click.command()
@click.argument("url")
@click.option(
    "--airflow-home",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Airflow's home, for its airflow.cfg, DAG files and logs. An SQLite file may be in it.",
)
@click.option(
    "--fernet-key",
    envvar="OLD_FERNET_KEY",
    show_envvar=True,
    default="",
    help="Airflow's key, if its airflow.cfg does not have it.",
)
@click.option(
    "--overwrite", is_flag=True, help="Replace Variables, Connections, pools and users that differ."
)
def import_airflow(url: str, airflow_home: Path | None, fernet_key: str, overwrite: bool) -> None:
    """Copy the history and secrets of Airflow 1.10, 2 or 3 from the database at URL.

    Nothing is written there. Repeat the command after an interruption, or to fetch what Airflow
    has done since.
    """
    address, report = source_url(url), Report()
    file = sqlite_file(address)
    home = airflow_home or (
        file.parent if file and file.with_name("airflow.cfg").exists() else None
    )
    old = Settings({"AIRFLOW_HOME": str(home)}) if home else None
    with open_source(address) as source:
        store = idle_store(jobs.SCHEDULER)
        old_keys = old.fernet_key if old else ()
        keys = OldKeys([*words(fernet_key), *old_keys, *store.settings.fernet_key])
        note(f"Reading Airflow {source.major if source.major > 1 else '1.10'} at {address}.")
        was_in_use = source.is_in_use(store.clock())
        store = _with_adopted_settings(store, old, source.major)
        copier = Copier(report, overwrite=overwrite)
        copy_configured(source, store, keys, copier)
        users.copy_roles(source, store, copier, BUILT_IN_ROLES, is_permission)
        users.copy_users(source, store, copier, report)
        old_dags = dags.old_dags(source)
        dags.hold_dags(source, store, old_dags.values(), report)
        _load_dag_files(store, old_dags, report)
        _copy_history(source, store, old, old_dags, report)
        copy_datasets(source, store, report)
        for table, what in _STAY_BEHIND.items():
            report.remark(f"{what} left out", count=source.count(table))
        is_in_use = was_in_use or source.is_in_use(store.clock())
    if not is_in_use:
        dags.release_dags(store, old_dags.values())
    with store.writing() as db:
        audit.record(
            db, "db.import_airflow", actor(), store.clock(), imported=dict(report.imported)
        )
    _show(report, is_in_use=is_in_use)


def _with_adopted_settings(store: Store, old: Settings | None, major: int) -> Store:
    path = store.settings.source.path
    wanted = adoption.settings_to_adopt(store.settings, old, major)
    is_ours = not adoption.is_airflows_file(store.settings)
    for option, text in wanted.items():
        where = f"in {path}" if is_ours else f"yourself, since {path} is Airflow's own"
        note(f"Set {option} = {text} {where}.")
    if wanted and is_ours:
        adoption.write_settings(path, wanted)
    store.close()
    return Store(Settings())


def _load_dag_files(store: Store, dag_ids: Collection[str], report: Report) -> None:
    note(f"Loading the DAG files in {store.settings.dags_folder}.")
    refresh(store)
    with store.reading() as db:
        loaded = {dag.dag_id for dag in catalog.all_dags(db)}
        for failure in catalog.import_failures(db):
            report.remark("files that do not load (`check` says why)", failure.filename)
    for dag_id in sorted(set(dag_ids) - loaded):
        report.remark("DAGs that no file defines yet (their history is kept)", dag_id)


def _copy_history(
    source: Source, store: Store, old: Settings | None, dag_ids: Collection[str], report: Report
) -> None:
    folder = adoption.old_folder(old, Settings.base_log_folder, "logs") if old else None
    if folder is None:
        note(f"To read old logs, copy Airflow's log folder to {store.settings.base_log_folder}.")
    template = Settings.log_filename_template.given(old.source) if old else None
    logs = OldLogs(source, template, folder, store.settings.base_log_folder, report)
    history, total, done = History(source, store, logs, report), source.count_instances(), 0
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), disable=not sys.stderr.isatty()) as bar:
        task = bar.add_task("Task instances", total=total)

        def advance(count: int) -> None:
            nonlocal done
            done += count
            bar.advance(task, count)
            if bar.disable and count and (done % _INSTANCES_PER_LINE < count or done == total):
                note(f"Read {done} of {total} task instances.")

        for dag_id in sorted(dag_ids):
            history.copy(dag_id, advance)
    report.remark("task instances left out (they belong to no run)", count=total - done)


def _show(report: Report, *, is_in_use: bool) -> None:
    kinds = dict.fromkeys([*report.imported, *report.already_here])
    counts = ((kind, report.imported[kind], report.already_here[kind]) for kind in kinds)
    show((dict(zip(("what", "imported", "already_here"), c, strict=True)) for c in counts), "table")
    for remark in report.remarks():
        click.echo(f"- {remark}")
    if is_in_use:
        click.echo(
            "Airflow's scheduler is still running, so every DAG is left paused here. To switch, "
            "stop it and repeat this command."
        )
    else:
        click.echo("Done. `airflow-lite standalone` goes on where Airflow stopped.")
