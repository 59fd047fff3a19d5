"""Finds the DAGs that a command names, in the dags folder or under --subdir."""

import re
from pathlib import Path
from typing import NamedTuple

from airflow_lite.config.option import folder
from airflow_lite.core.errors import NotFound, UserError, suggestion
from airflow_lite.core.graph import Graph
from airflow_lite.core.parse_report import ParseReport
from airflow_lite.core.records import DagRecord
from airflow_lite.core.wording import last_line
from airflow_lite.operations.selection import regex
from airflow_lite.operations.trigger import require_loadable
from airflow_lite.parsing.refresh import parse_paths, refresh
from airflow_lite.store import catalog
from airflow_lite.store.database import Store


class Definition(NamedTuple):
    fileloc: str
    graph: Graph


def subdir_path(store: Store, subdir: str | None) -> Path:
    if subdir is None:
        return store.settings.dags_folder
    path = folder(re.sub(r"^DAGS_FOLDER", lambda _: str(store.settings.dags_folder), subdir))
    if not path.exists():
        raise NotFound(f"There is no file or folder {path} (--subdir).")
    return path


def is_within(file: str | Path, path: Path) -> bool:
    return Path(file).is_relative_to(path) or Path(file).resolve().is_relative_to(path.resolve())


def outside_reports(store: Store, subdir: str | None) -> list[ParseReport] | None:
    """Parse a --subdir that lies outside the dags folder. Return None for one inside it."""
    path = subdir_path(store, subdir)
    return None if is_within(path, store.settings.dags_folder) else parse_paths(store, path)


def definition(store: Store, dag_id: str, subdir: str | None) -> Definition:
    """Return a DAG as its file says now, for commands that keep nothing."""
    reports = outside_reports(store, subdir)
    if reports is None:
        dag = stored_dag(store, dag_id, subdir)
        require_loadable(dag)
        with store.reading() as db:
            return Definition(dag.fileloc, catalog.graph_of(db, dag))
    found = {spec.dag_id: (report, spec) for report in reports for spec in report.dags}
    if dag_id not in found:
        errors = [f" {r.fileloc}: {last_line(r.error)}" for r in reports if r.error]
        hint = suggestion(dag_id, found) + "".join(errors[:3])
        raise NotFound(f"There is no DAG {dag_id!r} in {subdir}.{hint}")
    report, spec = found[dag_id]
    return Definition(report.fileloc, Graph(spec))


def stored_dag(store: Store, dag_id: str, subdir: str | None = None) -> DagRecord:
    require_inside(store, subdir)
    refresh(store, dag_id)
    with store.reading() as db:
        return catalog.get(db, dag_id)


def matching_dags(
    store: Store, dag_id: str, subdir: str | None, *, is_regex: bool
) -> list[DagRecord]:
    if not is_regex:
        return [stored_dag(store, dag_id, subdir)]
    require_inside(store, subdir)
    pattern = regex(dag_id)
    dags = dags_under(store, subdir)
    if found := [dag for dag in dags if pattern.search(dag.dag_id)]:
        return found
    nearest = suggestion(dag_id.strip("^$"), (dag.dag_id for dag in dags))
    raise NotFound(f"No DAG matches {dag_id!r}.{nearest}")


def dags_under(store: Store, subdir: str | None) -> list[DagRecord]:
    refresh(store)
    with store.reading() as db:
        dags = catalog.all_dags(db)
    path = subdir_path(store, subdir)
    return [dag for dag in dags if subdir is None or is_within(dag.fileloc, path)]


def require_inside(store: Store, subdir: str | None) -> None:
    dags_folder = store.settings.dags_folder
    if not is_within(subdir_path(store, subdir), dags_folder):
        raise UserError(
            f"--subdir {subdir} is outside the dags folder, {dags_folder}, and only the DAGs in "
            "there have runs. Move the file, or set AIRFLOW__CORE__DAGS_FOLDER."
        )
