"""Column types that behave the same on every database."""

from collections.abc import Iterable
from datetime import UTC, datetime
from enum import StrEnum
from typing import Any

import msgspec
from sqlalchemy import BigInteger, Column, DateTime, Dialect, Integer, String, Table, Text
from sqlalchemy.types import TypeDecorator

from airflow_lite.core.clock import plain_utc
from airflow_lite.core.codec import to_json

Name = String(250)
RowId = BigInteger().with_variant(Integer, "sqlite")


class Moment(TypeDecorator[datetime]):
    """An instant, stored and returned in UTC."""

    impl = DateTime(timezone=True)
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        if value is None or value.tzinfo is UTC:
            return value
        return plain_utc(value) if value.tzinfo else value.replace(tzinfo=UTC)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        if value is None:
            return None
        return value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC)


class Choice(TypeDecorator[StrEnum]):
    """A state or type as text. What someone wrote by SQL and we do not know reads as None."""

    impl = String(50)
    cache_ok = True

    def __init__(self, kind: type[StrEnum]) -> None:
        super().__init__()
        self.kind = kind
        self._members = {member.value: member for member in kind}

    def process_bind_param(self, value: StrEnum | None, dialect: Dialect) -> str | None:
        return None if value is None else str(value)

    def process_result_value(self, value: Any, dialect: Dialect) -> StrEnum | None:
        return self._members.get(value)


class Json(TypeDecorator[Any]):
    """A struct or plain data as JSON text."""

    impl = Text
    cache_ok = True

    def __init__(self, kind: Any = Any) -> None:
        super().__init__()
        self.kind = kind

    def process_bind_param(self, value: Any, dialect: Dialect) -> str | None:
        return None if value is None else to_json(value).decode()

    def process_result_value(self, value: Any, dialect: Dialect) -> Any:
        return None if value is None else msgspec.json.decode(value, type=self.kind)


def columns_of(table: Table, record: type) -> list[Column[Any]]:
    """Return the columns that fill a record, which has fields of the same names."""
    return [table.c[name] for name in record.__annotations__]


def in_batches(values: Iterable[Any], size: int = 1000) -> Iterable[list[Any]]:
    """Split the values of an IN list, since databases limit the parameters of a statement."""
    items = list(values)
    return (items[start : start + size] for start in range(0, len(items), size))
