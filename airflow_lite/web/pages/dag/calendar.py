"""A year of runs, day by day."""

from calendar import Calendar
from collections import Counter, defaultdict
from datetime import UTC, date, datetime
from itertools import islice

from flask import Blueprint, render_template

from airflow_lite.store.reports import history
from airflow_lite.web import arguments
from airflow_lite.web.auth.guard import requires_dag
from airflow_lite.web.auth.permissions import READ
from airflow_lite.web.context import db, store
from airflow_lite.web.formats import most_urgent
from airflow_lite.web.pages.dag.subject import Subject

blueprint = Blueprint("calendar", __name__)
_MOST_PLANNED = 60


@blueprint.get("/dags/<dag_id>/calendar")
@requires_dag(READ)
def show(dag_id: str) -> str:
    subject, zone, now = Subject(dag_id), arguments.viewer_zone(), store().clock()
    latest = subject.run.sort_date if subject.run else now
    year = arguments.whole("year", least=1900, most=8999) or latest.astimezone(zone).year
    start, end = (datetime(y, 1, 1, tzinfo=zone).astimezone(UTC) for y in (year, year + 1))
    days: dict[date, Counter[str]] = defaultdict(Counter)
    for moment, state, count in history.runs_over_time(db(), dag_id, start, end):
        days[moment.astimezone(zone).date()][state] += count
    slots = subject.spec.schedule.slots(subject.dag.last_interval, subject.spec.window, now)
    return render_template(
        "dag/calendar.html",
        subject=subject,
        year=year,
        months={date(year, m, 1): [*Calendar().itermonthdates(year, m)] for m in range(1, 13)},
        days=dict(days),
        totals=sum(days.values(), Counter[str]()),
        planned={s.interval.start.astimezone(zone).date() for s in islice(slots, _MOST_PLANNED)},
        today=now.astimezone(zone).date(),
        most_urgent=most_urgent,
    )
