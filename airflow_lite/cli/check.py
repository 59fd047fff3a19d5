"""`check`: what moving a folder of DAGs and an airflow.cfg here would take."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from airflow_lite.cli.guarded_templates import guarded_templates
from airflow_lite.cli.needs import needs_of
from airflow_lite.cli.output import show_data
from airflow_lite.cli.rehearsal import Known, read_known, rehearsal
from airflow_lite.config.review import Finding, review
from airflow_lite.config.settings import Settings
from airflow_lite.core.errors import NotFound
from airflow_lite.core.parse_report import ParseReport
from airflow_lite.core.wording import counted, last_line
from airflow_lite.operations.dags import count_due_runs
from airflow_lite.parsing.refresh import parse_paths, record
from airflow_lite.store import catalog, variables
from airflow_lite.store.database import Db, Store

Json = dict[str, Any]
_MOST_RUNS = 10_000
_MOST_NAMED = 12
_TO_DO = {
    "providers": "install",
    "missing_variables": "Variable to set:",
    "unsupported": "unsupported:",
}


@click.command()
@click.argument("folder", type=click.Path(exists=True, path_type=Path), required=False)
@click.option(
    "--config",
    type=click.Path(exists=True, dir_okay=False),
    help="The airflow.cfg to judge. The default is the home's.",
)
@click.option(
    "-o",
    "--output",
    type=click.Choice(["plain", "json", "yaml"]),
    default="plain",
    help="The form of the output.",
)
def check(folder: Path | None, config: str | None, output: str) -> int:
    """Say how a folder of DAGs, or one file, and an airflow.cfg would fare here.

    For each file: whether it loads, which providers to install, which Variables are missing, what
    is unsupported, and how many runs each DAG would start when unpaused. The files are loaded, so
    their top level runs, but against a scratch database. The exit code is 1 if there is something
    to fix.
    """
    settings = Settings({**os.environ, **({"AIRFLOW_CONFIG": config} if config else {})})
    path = Path(os.path.abspath(folder or settings.dags_folder))
    if not path.exists():
        raise NotFound(f"There is no dags folder {path}. Name the folder to check.")
    findings, known = review(settings), read_known(settings)
    with rehearsal(settings, _dags_folder_of(path, settings), known, findings) as store:
        files = _check_files(store, path, known)
    judged = [_setting(each) for each in findings if each.verdict not in ("default", "own")]
    is_ok = all(file["ok"] for file in files) and not any(each["problem"] for each in judged)
    result = {"ok": is_ok, "folder": str(path), "files": files, "settings": judged}
    _print(result | {"note": known.problem}, output)
    return 0 if is_ok else 1


def _dags_folder_of(path: Path, settings: Settings) -> Path:
    """A file imports its own modules from there."""
    if path.is_relative_to(settings.dags_folder):
        return settings.dags_folder
    return path if path.is_dir() else path.parent


def _check_files(store: Store, path: Path, known: Known) -> list[Json]:
    reports = parse_paths(store, path)
    record(store, reports)  # This also finds a DAG id that two files use.
    with store.planning() as db:
        for real in known.dags:  # What has run already will not run again.
            if copy := catalog.find(db, real.dag_id):
                catalog.advance_schedule(db, copy, real.last_interval, None)
    with store.reading() as db:
        errors = {failure.filename: failure.stacktrace for failure in catalog.import_failures(db)}
        keys = set(variables.keys(db))
        return [_file(store, db, each, errors.get(each.fileloc), keys) for each in reports]


def _file(store: Store, db: Db, report: ParseReport, error: str | None, keys: set[str]) -> Json:
    templates = [text for dag in report.dags for t in dag.tasks for text in t.templates.values()]
    needs = needs_of(report.source, templates, error or "")
    missing = [
        key
        for key in needs.variables
        if key not in keys and f"AIRFLOW_VAR_{key.upper()}" not in os.environ
    ]
    if store.settings.secrets_backend:  # It may hold them, and only loading has asked it.
        missing = [key for key in missing if f"Variable {key} does not" in (error or "")]
    dags = [
        {
            "dag_id": dag.dag_id,
            "tasks": len(dag.tasks),
            "schedule": dag.schedule_summary,
            "runs_when_unpaused": count_due_runs(store, db, dag.dag_id, most=_MOST_RUNS),
        }
        for dag in report.dags
    ]
    return {
        "file": os.path.relpath(report.fileloc, store.settings.dags_folder),
        "ok": error is None and not missing,
        "loads": error is None,
        "error": error,
        "line": report.error_line,
        "providers": needs.providers,
        "missing_variables": missing,
        "unsupported": needs.unsupported,
        "trigger_text": guarded_templates(report),
        "dags": dags,
    }


def _setting(finding: Finding) -> Json:
    """Values are left out, since some are secret."""
    section, key, _, origin = finding.given
    return {
        "section": section,
        "key": key,
        "source": origin,
        "verdict": finding.verdict,
        "problem": finding.problem,
    }


def _print(result: Json, output: str) -> None:
    if output != "plain":
        show_data(result, output, indent=2)
    else:
        files = (line for file in result["files"] for line in _file_lines(file))
        click.echo("\n".join([*files, *_setting_lines(result["settings"]), *_summary(result)]))


def _file_lines(file: Json) -> Iterator[str]:
    yield f"{'ok ' if file['ok'] else 'FIX'} {file['file']}"
    if file["error"]:
        line = f", at line {file['line']}" if file["line"] else ""
        yield f"      does not load{line}: {last_line(file['error'])}"
    for field, label in _TO_DO.items():
        yield from (f"      {label} {item}" for item in file[field])
    for each in file["trigger_text"]:
        expression = " ".join(each["expression"].split())
        yield f"      trigger text in {each['field']} of {each['task_id']}: {expression}"
    for dag in file["dags"]:
        due = dag["runs_when_unpaused"]
        runs = f"{'at least ' * (due == _MOST_RUNS)}{counted(due, 'run')}"
        yield f"      {dag['dag_id']}: {counted(dag['tasks'], 'task')}, {runs} when unpaused"


def _setting_lines(settings: list[Json]) -> Iterator[str]:
    yield from (f"FIX {each['problem']}" for each in settings if each["problem"])
    honoured, idle = (
        [f"[{each['section']}] {each['key']}" for each in settings if each["verdict"] == verdict]
        for verdict in ("honoured", "no effect")
    )
    if honoured:
        yield f"\nSettings that differ from the default and are honoured: {', '.join(honoured)}."
    if idle:
        names = ", ".join(idle) if len(idle) <= _MOST_NAMED else f"{len(idle)} (-o json names them)"
        yield f"\nSettings that have no effect here, whatever their value: {names}."


def _summary(result: Json) -> Iterator[str]:
    files = result["files"]
    loading = sum(file["loads"] for file in files)
    runs = sum(dag["runs_when_unpaused"] for file in files for dag in file["dags"])
    yield f"\nFiles that load: {loading} of {len(files)}. Runs if all DAGs are unpaused: {runs}."
    if providers := sorted({name for file in files for name in file["providers"]}):
        yield f"Install the providers with: airflow-lite providers install {' '.join(providers)}"
    if any(file["trigger_text"] for file in files):
        yield (
            "Trigger text stays text: a conf, param or run_id that would be shell or SQL code "
            "fails its task. Where it is meant to be code, write {{ value | safe }}."
        )
    if result["note"] and any(file["missing_variables"] for file in files):
        yield result["note"]
