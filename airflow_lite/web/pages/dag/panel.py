"""What is shown of the selected run, group or task instance, beside a view or on its own."""

from collections import Counter
from typing import Any

from airflow_lite.core.errors import NotFound
from airflow_lite.core.records import RunRecord
from airflow_lite.core.requests import FindDatasetEvents
from airflow_lite.core.states import TaskState
from airflow_lite.operations.explain import Reason, why_not_running
from airflow_lite.store import datasets, instances
from airflow_lite.store.database import Row
from airflow_lite.store.reports import history
from airflow_lite.web import arguments
from airflow_lite.web.auth.guard import access
from airflow_lite.web.auth.permissions import READ
from airflow_lite.web.context import db, store
from airflow_lite.web.drawing.outline import Item
from airflow_lite.web.pages.dag.log import log_view
from airflow_lite.web.pages.dag.subject import Subject
from airflow_lite.web.stored_secrets import masker_of_all_secrets

Panel = dict[str, Any]
"""`kind` names the template in panel/, which is given the rest."""

_TABS = {"details": "Details", "logs": "Log", "rendered": "Rendered", "xcom": "XCom"}
_NEEDS_NO_REASON = (TaskState.RUNNING, TaskState.SUCCESS, TaskState.FAILED, TaskState.REMOVED)
_LONGEST_XCOM = 20_000
_MOST_FAILURES = 5


def panel_of(subject: Subject) -> Panel | None:
    if subject.item is None:
        return _run_panel(subject.named_run) if subject.named_run else None
    if subject.run is None:
        return {"kind": "definition"}
    if instance := history.instance(db(), subject.run.id, subject.item.id, subject.map_index):
        return _instance_panel(subject.run, instance)
    return _members_panel(subject.run, subject.item)


def state_counts(run: RunRecord, item: Item) -> Counter[TaskState | None]:
    counts: Counter[TaskState | None] = Counter()
    wanted = set(item.task_ids)
    for _, task_id, state, count in history.states(db(), [run.id], wanted):
        if task_id in wanted:
            counts[state] += count
    return counts


def _run_panel(run: RunRecord) -> Panel:
    events = datasets.find_events(db(), FindDatasetEvents(dag_run_id=run.id))
    return {
        "kind": "run",
        "counts": instances.count_states(db(), [run.id]),
        "failures": history.failures(db(), run.id, _MOST_FAILURES),
        "note": history.run_note(db(), run.id),
        "events": [
            event
            for event in events
            if event.source_dag_id is None or access().may_dag(READ, event.source_dag_id)
        ],
    }


def _members_panel(run: RunRecord, item: Item) -> Panel:
    if not (counts := state_counts(run, item)):
        return {"kind": "definition"}
    listing = history.instances_of(db(), run.id, item.task_ids, arguments.page(name="part"))
    return {"kind": "members", "counts": counts, "listing": listing}


def _instance_panel(run: RunRecord, instance: Row) -> Panel:
    tab = arguments.text("tab") if arguments.text("tab") in _TABS else "details"
    tries = instances.tries(db(), instance.id)
    panel = {"kind": "instance", "instance": instance, "tries": tries, "tab": tab, "tabs": _TABS}
    if tab == "details":
        panel["reasons"] = _reasons(run, instance)
    elif tab == "logs":
        panel["log"] = log_view(tries)
    elif tab == "xcom":
        page = arguments.page(name="part")
        panel["xcoms"] = history.xcoms_of(db(), instance, _LONGEST_XCOM, page)
        panel["masker"] = masker_of_all_secrets()
    return panel


def _reasons(run: RunRecord, instance: Row) -> list[Reason]:
    if instance.state in _NEEDS_NO_REASON:
        return []
    try:
        found = why_not_running(store(), db(), run, instance.task_id, instance.map_index)
    except NotFound:
        return [Reason("state", "The DAG no longer has this task.")]
    return found or [Reason("state", "Nothing holds it back, so it is about to start.")]
