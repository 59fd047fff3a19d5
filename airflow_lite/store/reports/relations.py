"""Datasets, and the ties between DAGs."""

from collections.abc import Collection, Sequence

from sqlalchemy import ColumnElement, func, or_, select, union

from airflow_lite.store.database import Db, Row
from airflow_lite.store.datasets import delivery, event
from airflow_lite.store.reports.paging import Listing, Page, Visible, is_visible
from airflow_lite.store.tables import dag, dag_dependency, dag_run, dataset_delivery, dataset_event

DATASET_KINDS = ("produces", "consumes")
tie = dag_dependency.c
_TIES = select(tie.dag_id, tie.task_id, tie.kind, tie.target).join(dag).where(dag.c.is_active)


def ties(db: Db, visible: Visible, uris: Collection[str] | None = None) -> Sequence[Row]:
    """Return what the DAGs declare about these datasets or, with None, about anything."""
    query = _TIES.where(is_visible(tie.dag_id, visible))
    if uris is not None:
        query = query.where(tie.kind.in_(DATASET_KINDS), tie.target.in_(uris))
    return db.execute(query.order_by(tie.dag_id, tie.target, tie.task_id)).all()


def datasets(db: Db, visible: Visible, search: str, page: Page) -> Listing:
    """List the datasets that DAGs name, and those that were only updated through an alias."""
    declared = _TIES.with_only_columns(tie.target.label("uri")).where(
        tie.kind.in_(DATASET_KINDS), is_visible(tie.dag_id, visible)
    )
    known = (
        union(declared, _updated_uris()) if visible is None else declared.distinct()
    ).subquery()
    query = select(known.c.uri).where(known.c.uri.icontains(search, autoescape=True))
    return page.read(db, query.order_by(known.c.uri))


def is_event_visible(visible: Visible) -> ColumnElement[bool]:
    """An update from outside belongs to no DAG."""
    return or_(event.source_dag_id.is_(None), is_visible(event.source_dag_id, visible))


def events(db: Db, visible: Visible, uri: str, page: Page) -> Listing:
    query = select(dataset_event).where(event.uri == uri, is_event_visible(visible))
    return page.read(db, query.order_by(event.id.desc()))


def waiting_uris(db: Db, dag_id: str) -> set[str]:
    """Return the datasets that were updated since they last started a run of this DAG."""
    query = select(delivery.uri).where(delivery.dag_id == dag_id, delivery.dag_run_id.is_(None))
    return set(db.scalars(query.distinct()))


def _updated_uris() -> Row:
    """Hop through the index from one URI to the next, since DISTINCT would read every event."""
    hops = select(func.min(event.uri).label("uri")).cte("hops", recursive=True)
    following = select(func.min(event.uri)).where(event.uri > hops.c.uri).scalar_subquery()
    hops = hops.union_all(select(following).where(hops.c.uri.is_not(None)))
    return select(hops.c.uri).where(hops.c.uri.is_not(None))


def started_runs(db: Db, visible: Visible, event_ids: Collection[int]) -> Sequence[Row]:
    """Return the runs that these updates started, each with its `event_id`."""
    query = select(delivery.event_id, dag_run).join_from(dataset_delivery, dag_run)
    is_wanted = delivery.event_id.in_(event_ids) & is_visible(delivery.dag_id, visible)
    return db.execute(query.where(is_wanted).distinct()).all()
