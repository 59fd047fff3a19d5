"""The grid: runs across, tasks down."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from flask import Blueprint, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from airflow_lite.core.records import RunRecord
from airflow_lite.core.states import TaskState
from airflow_lite.store.reports import history
from airflow_lite.store.reports.paging import Listing
from airflow_lite.web import arguments
from airflow_lite.web.auth.guard import requires_dag
from airflow_lite.web.auth.permissions import READ
from airflow_lite.web.context import db, settings
from airflow_lite.web.drawing.outline import Item, Outline
from airflow_lite.web.formats import elapsed, most_urgent
from airflow_lite.web.pages.dag.panel import panel_of
from airflow_lite.web.pages.dag.subject import Subject

blueprint = Blueprint("grid", __name__)
_MOST_CELLS = 5000
_VIEWS = {"graph": "graph.show", "gantt": "gantt.show", "duration": "trends.duration"}
_VIEWS |= {"landing_times": "trends.landing_times"}
# Airflow 2.11 shows these as tabs of its grid.
_TABS = _VIEWS | {"code": "code.show", "calendar": "calendar.show"}
_TABS |= {"run_duration": "trends.duration", "task_duration": "trends.duration"}


class Line(NamedTuple):
    item: Item
    cells: list[str | None]
    """Each run's state by name, or None where the run has no such task."""


@blueprint.get("/dags/<dag_id>")
@requires_dag(READ)
def default(dag_id: str) -> ResponseReturnValue:
    view = Subject(dag_id).spec.default_view or settings().dag_default_view
    return redirect(arguments.moved_to(url_for(_VIEWS.get(view, "grid.show"), dag_id=dag_id)))


@blueprint.get("/dags/<dag_id>/grid")
@requires_dag(READ)
def show(dag_id: str) -> ResponseReturnValue:
    if endpoint := _TABS.get(arguments.text("tab")):
        return redirect(arguments.moved_to(url_for(endpoint, dag_id=dag_id), tab=None))
    subject = Subject(dag_id)
    runs, outline = subject.shown_runs, subject.current_outline
    opened = subject.opened(outline)
    listing = listed_items(subject, outline, opened, _MOST_CELLS // max(25, len(runs)))
    return render_template(
        "dag/grid.html",
        subject=subject,
        runs=runs,
        lengths=[elapsed(run) or 0 for run in runs],
        listing=listing,
        lines=_lines(listing.rows, runs),
        overdue_cells=_overdue_cells(subject, listing.rows),
        opened=opened,
        panel=panel_of(subject),
    )


def listed_items(subject: Subject, outline: Outline, opened: set[str], size: int) -> Listing:
    """Return a page of rows, with the tasks that only the other versions in view have."""
    if others := [run.id for run in subject.shown_runs if run.dag_hash != subject.dag.dag_hash]:
        outline.add_strays(history.task_ids_in(db(), others))
    if search := arguments.text("search").casefold():
        items = [i for i in outline.items.values() if search in f"{i.id} {i.label}".casefold()]
    else:
        items = list(outline.shown(opened))
    page = arguments.page(size)
    if not arguments.text("page"):
        position = next((n for n, item in enumerate(items) if item.id == subject.task_id), 0)
        page = page._replace(number=position // size + 1)
    return page.cut(items)


def _overdue_cells(subject: Subject, items: Sequence[Item]) -> set[tuple[str, int]]:
    return {
        (item.id, late.dag_run_id)
        for late in subject.overdue
        for item in items
        if late.task_id in item.task_ids
    }


def _lines(items: Sequence[Item], runs: Sequence[RunRecord]) -> list[Line]:
    rows_of: dict[str, list[str]] = defaultdict(list)
    for item in items:
        for task_id in item.task_ids:
            rows_of[task_id].append(item.id)
    found: dict[tuple[str, int], set[TaskState | None]] = defaultdict(set)
    for run_id, task_id, state, _ in history.states(db(), [run.id for run in runs], rows_of.keys()):
        for row in rows_of.get(task_id, ()):
            found[row, run_id].add(state)

    def cell(states: set[TaskState | None] | None) -> str | None:
        return None if states is None else most_urgent(states) or "none"

    return [Line(item, [cell(found.get((item.id, run.id))) for run in runs]) for item in items]
