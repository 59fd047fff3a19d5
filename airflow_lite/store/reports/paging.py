"""One page of a long list, limited to the DAGs that its reader may see."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, or_, true

from airflow_lite.store.database import Db

Visible = Collection[str] | None
"""DAG ids. None is all of them."""


class Listing(NamedTuple):
    rows: Sequence[Any]
    page: "Page"
    has_more: bool
    """Lists have no total, since counting would read all their history."""


class Page(NamedTuple):
    number: int
    """From 1."""
    size: int

    @property
    def offset(self) -> int:
        return (self.number - 1) * self.size

    def read(self, db: Db, query: Any) -> Listing:
        rows = db.execute(query.offset(self.offset).limit(self.size + 1)).all()
        return Listing(rows[: self.size], self, len(rows) > self.size)

    def cut(self, rows: Sequence[Any]) -> Listing:
        end = self.offset + self.size
        return Listing(rows[self.offset : end], self, len(rows) > end)


def is_visible(dag_id: ColumnElement[Any], visible: Visible) -> ColumnElement[bool]:
    return true() if visible is None else dag_id.in_(sorted(visible))


def contains(columns: Sequence[ColumnElement[Any]], search: str) -> ColumnElement[bool]:
    """What a search box finds: the text in any of the columns, in any case."""
    return or_(*(column.icontains(search, autoescape=True) for column in columns))
