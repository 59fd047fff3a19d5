"""The audit log."""

from dataclasses import replace
from datetime import datetime, timedelta

from msgspec import Struct

from airflow_lite.core.errors import NotFound
from airflow_lite.store.database import Row
from airflow_lite.store.reports import searches
from airflow_lite.web.api.endpoints import endpoint
from airflow_lite.web.api.shapes import Id, Index, Names, Ordering, shaped, slice_of
from airflow_lite.web.auth.guard import access, requires
from airflow_lite.web.auth.permissions import AUDIT_LOG, READ
from airflow_lite.web.context import db

_INSTANT = timedelta(microseconds=1)


class Event(Struct):
    event_log_id: int
    when: datetime
    event: str
    owner: str | None
    dag_id: str | None
    run_id: str | None
    task_id: str | None
    map_index: int | None
    execution_date: datetime | None
    extra: str | None


class EventList(Struct):
    event_logs: list[Event]
    total_entries: int


class EventQuery(Ordering):
    dag_id: str | None = None
    run_id: str | None = None
    task_id: str | None = None
    map_index: Index | None = None
    event: str | None = None
    owner: str | None = None
    before: datetime | None = None
    after: datetime | None = None
    included_events: Names = []
    excluded_events: Names = []


@endpoint("GET /eventLogs", requires(READ, AUDIT_LOG))
def get_event_logs(query: EventQuery) -> EventList:
    """List what users have done."""
    if query.event and query.included_events and query.event not in query.included_events:
        return EventList([], 0)
    among = {n: getattr(query, n) for n in ("dag_id", "run_id", "task_id", "map_index", "owner")}
    wanted = replace(
        slice_of(query, **among, event=query.event or query.included_events),
        at_least={"when": query.after + _INSTANT} if query.after else {},
        at_most={"when": query.before - _INSTANT} if query.before else {},
    )
    rows, total = searches.audit_log(db(), access().dags(), wanted, query.excluded_events).slice()
    return EventList([_event(row) for row in rows], total)


@endpoint("GET /eventLogs/{event_log_id}", requires(READ, AUDIT_LOG))
def get_event_log(event_log_id: Id) -> Event:
    """Get one entry of the audit log."""
    wanted = slice_of(Ordering(), event_log_id=event_log_id)
    for row in searches.audit_log(db(), access().dags(), wanted).slice().rows:
        return _event(row)
    raise NotFound(f"The audit log has no entry {event_log_id}.")


def _event(row: Row) -> Event:
    return shaped(Event, row, event_log_id=row.id, when=row.dttm)
