"""Part of a list, filtered and ordered by the names of its fields, with the length of the whole."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from sqlalchemy import or_

from airflow_lite.core.errors import UserError
from airflow_lite.store.database import Db
from airflow_lite.store.reports import totals
from airflow_lite.store.reports.paging import Listing, Page
from airflow_lite.store.reports.planning import Condition, unindexed

Fields = Mapping[str, Any]
"""Columns by the names that callers know them under."""


class Found(NamedTuple):
    rows: Sequence[Any]
    total: int


class Search(NamedTuple):
    """A whole list, ready to be read in parts."""

    db: Db
    wanted: "Slice"
    ordered: Any
    counted: Any
    """A query with the same rows, which is cheaper to count."""

    def page(self, page: Page) -> Listing:
        return page.read(self.db, self.ordered)

    def slice(self) -> Found:
        db, wanted = self.db, self.wanted
        rows = db.execute(self.ordered.offset(wanted.offset).limit(wanted.limit + 1)).all()
        at_least = wanted.offset + len(rows) if rows else 0
        if len(rows) <= wanted.limit and (rows or not wanted.offset):
            return Found(rows, at_least)
        # A total that was remembered must not make a client stop before the end.
        return Found(rows[: wanted.limit], max(at_least, totals.total(db, self.counted)))


@dataclass(frozen=True, kw_only=True)
class Slice:
    limit: int = 1
    offset: int = 0
    order_by: str | None = None
    """A field, with a minus sign before it for descending order."""
    is_reversed: bool = False
    """The usual order backwards, if no field is named."""
    among: Mapping[str, Collection[Any]] = field(default_factory=dict)
    at_least: Mapping[str, Any] = field(default_factory=dict)
    at_most: Mapping[str, Any] = field(default_factory=dict)

    @property
    def filtered(self) -> set[str]:
        return {*self.among, *self.at_least, *self.at_most}

    @property
    def ordered_by(self) -> str:
        return (self.order_by or "").removeprefix("-")

    def conditions(self, fields: Fields, only: Collection[str] | None = None) -> list[Condition]:
        filters: list[tuple[str, Condition]] = [
            *((name, _is_among(fields[name], values)) for name, values in self.among.items()),
            *((name, fields[name] >= value) for name, value in self.at_least.items()),
            *((name, fields[name] <= value) for name, value in self.at_most.items()),
        ]
        return [condition for name, condition in filters if only is None or name in only]

    def order(self, fields: Fields, usual: Sequence[Any], *, is_indexed: bool = True) -> list[Any]:
        """`usual` also breaks ties. Unless it `is_indexed`, the rows are found and then sorted."""
        name, is_descending = self._order(fields)
        columns = [fields[name], *(c for c in usual if c is not fields[name])] if name else usual
        forms = columns if is_indexed else map(unindexed, columns)
        return [form.desc() if is_descending else form for form in forms]

    def read(self, db: Db, query: Any, fields: Fields, usual_order: Sequence[Any]) -> Found:
        """For a table that does not grow with history."""
        query = query.where(*self.conditions(fields))
        return Search(db, self, query.order_by(*self.order(fields, usual_order)), query).slice()

    def cut(self, items: Sequence[Any], names: Mapping[str, str]) -> Found:
        """For a list that is in memory. `names` gives the attribute behind each field."""
        name, is_descending = self._order(names)
        if name:
            values = (getattr(item, names[name]) for item in items)
            ranks = [(0,) if value is None else (1, value) for value in values]
            order = sorted(range(len(items)), key=ranks.__getitem__, reverse=is_descending)
            items = [items[position] for position in order]
        return Found(items[self.offset : self.offset + self.limit], len(items))

    def _order(self, known: Collection[str]) -> tuple[str, bool]:
        name = self.ordered_by
        if self.order_by and name not in known:
            raise UserError(f"This list cannot be ordered by {name!r}. Use {', '.join(known)}.")
        return name, self.order_by.startswith("-") if self.order_by else self.is_reversed


def _is_among(column: Any, values: Collection[Any]) -> Any:
    named = [value for value in values if value is not None]
    if None not in values:
        return column.in_(named)
    return or_(column.in_(named), column.is_(None)) if named else column.is_(None)
