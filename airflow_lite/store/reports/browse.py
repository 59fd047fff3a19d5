"""Lists that span DAGs: runs, task instances, SLA misses and the audit log."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import select

from airflow_lite.store.database import Db
from airflow_lite.store.reports import searches
from airflow_lite.store.reports.paging import Listing, Page, Visible, is_visible
from airflow_lite.store.reports.slices import Slice
from airflow_lite.store.tables import sla_miss

NO_STATE = "none"


@dataclass(frozen=True, kw_only=True)
class Filter:
    """Empty matches anything. Each list heeds the fields that it has columns for."""

    visible: Visible
    dag_id: str = ""
    run_id: str = ""
    task_id: str = ""
    state: str = ""
    run_type: str = ""
    pool: str = ""
    event: str = ""
    owner: str = ""
    earliest: datetime | None = None
    latest: datetime | None = None

    @property
    def dag_ids(self) -> Visible:
        if not self.dag_id:
            return self.visible
        return [self.dag_id] if self.visible is None or self.dag_id in self.visible else []

    def newest_first(self, date: str, **texts: str) -> Slice:
        """`date` and the keys of `texts` are fields of the list."""
        among: dict[str, list[str | None]] = {name: [text] for name, text in texts.items() if text}
        return Slice(
            is_reversed=True,
            among=among | ({"state": [None]} if texts.get("state") == NO_STATE else {}),
            at_least={date: self.earliest} if self.earliest else {},
            at_most={date: self.latest} if self.latest else {},
        )


def runs(db: Db, wanted: Filter, page: Page) -> Listing:
    texts = {"dag_run_id": wanted.run_id, "run_type": wanted.run_type, "state": wanted.state}
    chosen = wanted.newest_first("execution_date", **texts)
    return searches.runs(db, wanted.dag_ids, chosen).page(page)


def task_instances(db: Db, wanted: Filter, page: Page) -> Listing:
    texts = {"dag_run_id": wanted.run_id, "task_id": wanted.task_id, "pool": wanted.pool}
    chosen = wanted.newest_first("execution_date", state=wanted.state, **texts)
    return searches.instances(db, wanted.dag_ids, chosen).page(page)


def sla_misses(db: Db, wanted: Filter, page: Page) -> Listing:
    miss, chosen = sla_miss.c, wanted.newest_first("timestamp", task_id=wanted.task_id)
    query = select(sla_miss).where(is_visible(miss.dag_id, wanted.dag_ids))
    query = query.where(*chosen.conditions(dict(miss.items())))
    return page.read(db, query.order_by(miss.timestamp.desc(), miss.task_id))


def audit_log(db: Db, wanted: Filter, page: Page) -> Listing:
    names = ("dag_id", "run_id", "task_id", "event", "owner")
    chosen = wanted.newest_first("when", **{name: getattr(wanted, name) for name in names})
    return searches.audit_log(db, wanted.visible, chosen).page(page)
