"""A DAG's file as it is or as a run saw it, and the difference between two versions."""

from difflib import unified_diff

from flask import Blueprint, render_template

from airflow_lite.core.spec import DagSpec
from airflow_lite.store import catalog
from airflow_lite.store.reports import dags
from airflow_lite.web import arguments
from airflow_lite.web.auth.guard import access, requires_dag
from airflow_lite.web.auth.permissions import READ, Refused
from airflow_lite.web.context import db
from airflow_lite.web.pages.dag.subject import Subject

blueprint = Blueprint("code", __name__)


@blueprint.get("/dags/<dag_id>/code")
@requires_dag(READ)
def show(dag_id: str) -> str:
    subject = Subject(dag_id)
    if not access().may_read_file(subject.dag.fileloc):
        raise Refused("This file also defines DAGs that your roles may not read.")
    run = subject.named_run
    of_run = run.dag_hash if run and subject.is_old_version else None
    version = arguments.text("version") or of_run or subject.dag.dag_hash
    spec, source = catalog.spec_of(db(), dag_id, version), catalog.source_of(db(), dag_id, version)
    difference = changes = None
    if base := arguments.text("compare"):
        changes = _structural_changes(catalog.spec_of(db(), dag_id, base), spec)
        old = catalog.source_of(db(), dag_id, base)
        difference = [*unified_diff(old.splitlines(), source.splitlines(), lineterm="", n=5)][2:]
    return render_template(
        "dag/code.html",
        subject=subject,
        versions=dags.versions(db(), dag_id),
        version=version,
        source=source,
        difference=difference,
        changes=changes,
    )


def _structural_changes(old: DagSpec, new: DagSpec) -> dict[str, list[str]]:
    def tasks(spec: DagSpec) -> set[str]:
        return {task.task_id for task in spec.tasks}

    def edges(spec: DagSpec) -> set[str]:
        return {f"{task.task_id} → {child}" for task in spec.tasks for child in task.downstream}

    changes = {
        "Tasks added": tasks(new) - tasks(old),
        "Tasks removed": tasks(old) - tasks(new),
        "Edges added": edges(new) - edges(old),
        "Edges removed": edges(old) - edges(new),
    }
    return {name: sorted(found) for name, found in changes.items() if found}
