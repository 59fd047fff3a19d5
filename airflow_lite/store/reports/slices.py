"""Part of a list, filtered and ordered by the names of its fields, with the length of the whole."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, func, or_, select

from airflow_lite.core.errors import UserError
from airflow_lite.store.database import Db

Fields = Mapping[str, Any]
"""Columns by the names that callers know them under."""


class Found(NamedTuple):
    rows: Sequence[Any]
    total: int


@dataclass(frozen=True, kw_only=True)
class Slice:
    limit: int
    offset: int = 0
    order_by: str | None = None
    """A field, with a minus sign before it for descending order."""
    among: Mapping[str, Collection[Any]] = field(default_factory=dict)
    at_least: Mapping[str, Any] = field(default_factory=dict)
    at_most: Mapping[str, Any] = field(default_factory=dict)

    @property
    def filtered(self) -> set[str]:
        return {*self.among, *self.at_least, *self.at_most}

    def read(
        self, db: Db, query: Any, fields: Fields, usual_order: Sequence[Any], counted: Any = None
    ) -> Found:
        """`usual_order` also breaks ties. `counted` is a cheaper query with the same rows."""
        conditions = self._conditions(fields)
        name, is_descending = self._order(fields)
        order = [*([fields[name]] if name else []), *usual_order]
        page = query.where(*conditions).order_by(*(c.desc() if is_descending else c for c in order))
        rows = db.execute(page.offset(self.offset).limit(self.limit)).all()
        if len(rows) < self.limit and (rows or not self.offset):
            return Found(rows, self.offset + len(rows))
        whole = (query if counted is None else counted).where(*conditions).subquery()
        return Found(rows, db.scalar(select(func.count()).select_from(whole)) or 0)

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
        name = (self.order_by or "").removeprefix("-")
        if self.order_by and name not in known:
            raise UserError(f"This list cannot be ordered by {name!r}. Use {', '.join(known)}.")
        return name, (self.order_by or "").startswith("-")

    def _conditions(self, fields: Fields) -> list[ColumnElement[bool]]:
        return [
            *(_is_among(fields[name], values) for name, values in self.among.items()),
            *(fields[name] >= value for name, value in self.at_least.items()),
            *(fields[name] <= value for name, value in self.at_most.items()),
        ]


def _is_among(column: Any, values: Collection[Any]) -> Any:
    named = column.in_([value for value in values if value is not None])
    return or_(named, column.is_(None)) if None in values else named
