"""How duration, tries and landing time change from run to run: one small chart for each task."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from statistics import median
from typing import NamedTuple

from flask import Blueprint, render_template

from airflow_lite.core.records import RunRecord
from airflow_lite.store.database import Row
from airflow_lite.store.reports import history
from airflow_lite.web import formats
from airflow_lite.web.auth.guard import requires_dag
from airflow_lite.web.auth.permissions import READ
from airflow_lite.web.context import db
from airflow_lite.web.drawing.outline import Item
from airflow_lite.web.pages.dag.grid import listed_items
from airflow_lite.web.pages.dag.subject import Subject

blueprint = Blueprint("trends", __name__)
_MOST_BARS = 1500
_USUAL_MOST_TRIES = 3
Measure = Callable[[RunRecord, Sequence[Row]], float | None]
"""Is given the rows of a task or a group in one run."""


class Bar(NamedTuple):
    position: int
    state: str
    value: float


class Series(NamedTuple):
    item: Item | None
    """None is the whole run."""
    bars: list[Bar]

    @property
    def median(self) -> float:
        return median(bar.value for bar in self.bars)

    @property
    def highest(self) -> float:
        return max(bar.value for bar in self.bars)


@blueprint.get("/dags/<dag_id>/duration")
@requires_dag(READ)
def duration(dag_id: str) -> str:
    about = "From the start to the end of each task's latest try."
    return _page(dag_id, _duration, "Duration", about, formats.duration)


@blueprint.get("/dags/<dag_id>/tries")
@requires_dag(READ)
def tries(dag_id: str) -> str:
    about = "How many tries each task took."
    return _page(dag_id, _tries, "Tries", about, "{:g}".format)


@blueprint.get("/dags/<dag_id>/landing-times")
@requires_dag(READ)
def landing_times(dag_id: str) -> str:
    about = "How long after its run was due each task ended."
    return _page(dag_id, _landing_time, "Landing times", about, formats.duration)


def _duration(run: RunRecord, rows: Sequence[Row]) -> float | None:
    dated = [row for row in rows if row.state and row.start_date and row.end_date]
    if not dated:
        return None
    length = max(row.end_date for row in dated) - min(row.start_date for row in dated)
    return max(0.0, float(length.total_seconds()))


def _tries(run: RunRecord, rows: Sequence[Row]) -> float | None:
    return max(row.tries for row in rows) or None


def _landing_time(run: RunRecord, rows: Sequence[Row]) -> float | None:
    end = max((row.end_date for row in rows if row.state and row.end_date), default=None)
    due = run.run_after if run.external_trigger else run.data_interval_end or run.run_after
    return max(0.0, float((end - due).total_seconds())) if end else None


def _page(dag_id: str, measure: Measure, title: str, about: str, show: Callable[..., str]) -> str:
    subject = Subject(dag_id)
    runs, outline = subject.shown_runs, subject.current_outline
    opened = subject.opened(outline)
    listing = listed_items(subject, outline, opened, max(10, _MOST_BARS // max(25, len(runs))))
    task_ids = {task_id for item in listing.rows for task_id in item.task_ids}
    rows: dict[tuple[str, int], list[Row]] = defaultdict(list)
    for row in history.measures(db(), [run.id for run in runs], task_ids):
        rows[row.task_id, row.dag_run_id].append(row)

    def series(item: Item | None) -> Series:
        bars = []
        for position, run in enumerate(runs):
            found = [row for t in item.task_ids for row in rows[t, run.id]] if item else [run]
            if found and (value := measure(run, found)) is not None:
                state = formats.most_urgent({row.state for row in found})
                bars.append(Bar(position, state or "none", value))
        return Series(item, bars)

    whole_run = [] if measure is _tries else [None]
    return render_template(
        "dag/trends.html",
        subject=subject,
        runs=runs,
        listing=listing,
        opened=opened,
        all_series=[series(item) for item in (*whole_run, *listing.rows)],
        least_top=_USUAL_MOST_TRIES if measure is _tries else 0,
        title=title,
        about=about,
        show=show,
    )
