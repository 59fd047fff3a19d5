"""What the queries, bodies and replies of all resources have in common."""

import hashlib
from collections.abc import Collection
from datetime import datetime, timedelta
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import UNSET, Meta, Struct

from airflow_lite.core.errors import UserError, suggestion
from airflow_lite.core.limits import LONGEST_NAME
from airflow_lite.store.reports.slices import Slice
from airflow_lite.web.context import settings

_LARGEST = 2**31 - 1
Count = Annotated[int, Meta(ge=0, le=_LARGEST)]
Index = Annotated[int, Meta(ge=-1, le=_LARGEST)]
Id = Annotated[int, Meta(ge=0, le=2**63 - 1)]
Name = Annotated[str, Meta(min_length=1, max_length=LONGEST_NAME)]
Text = Annotated[str, Meta(max_length=5000)]
Names = Annotated[list[str], Meta(max_length=1000)]
Record = TypeVar("Record", bound=Struct)

ANY = "~"
"""In a path, it stands for every DAG, run or task."""


class Sent(Struct, forbid_unknown_fields=True):
    """A query or a body."""


class Partial(Struct):
    """A reply of which the caller can choose some `fields`."""


class Paging(Sent):
    limit: Count = 0
    offset: Count = 0


class Ordering(Paging):
    order_by: str | None = None


class Masked(Sent):
    """With `update_mask`, only the fields that it names are changed."""

    update_mask: Names = []


class DateRanges(Sent):
    execution_date_gte: datetime | None = None
    execution_date_lte: datetime | None = None
    start_date_gte: datetime | None = None
    start_date_lte: datetime | None = None
    end_date_gte: datetime | None = None
    end_date_lte: datetime | None = None
    updated_at_gte: datetime | None = None
    updated_at_lte: datetime | None = None
    order_by: str | None = None


class TimeDelta(Struct, tag="TimeDelta", tag_field="__type"):
    days: int
    seconds: int
    microseconds: int


def time_delta(length: timedelta | None) -> TimeDelta | None:
    return None if length is None else TimeDelta(length.days, length.seconds, length.microseconds)


def slice_of(query: Struct, **among: Any) -> Slice:
    """Read paging, order and ranges by their names. Each filter is one value, a list or None."""
    given = {
        name.removeprefix("page_"): value
        for name, value in msgspec.structs.asdict(query).items()
        if value is not None
    }
    limit = min(given.get("limit") or settings().fallback_page_limit, settings().maximum_page_limit)
    return Slice(
        limit=max(limit, 1),
        offset=given.get("offset", 0),
        order_by=given.get("order_by"),
        among={
            k: v if isinstance(v, list) else [v] for k, v in among.items() if v not in (None, [])
        },
        at_least={name[:-4]: value for name, value in given.items() if name.endswith("_gte")},
        at_most={name[:-4]: value for name, value in given.items() if name.endswith("_lte")},
    )


def named(part: str) -> str | None:
    return None if part == ANY else part


def shaped(kind: type[Record], source: Any, **given: Any) -> Record:
    """Fill a reply from the attributes of the same names, apart from those that are given."""
    copied = {name: getattr(source, name) for name in kind.__struct_fields__ if name not in given}
    return kind(**copied, **given)


def changes(body: Struct, mask: Collection[str], *, identity: tuple[str, str]) -> dict[str, Any]:
    """Return the fields to store. `identity` is the one that names the record, with its value."""
    sent = {k: v for k, v in msgspec.structs.asdict(body).items() if v is not UNSET}
    field, name = identity
    if sent.pop(field, name) != name:
        raise UserError(f"The {field} in the body must be that in the path, {name!r}.")
    for each in sorted(set(mask) - {field, *sent}):
        raise UserError(
            f"update_mask names {each!r}, which the body lacks.{suggestion(each, sent)}"
        )
    return {key: value for key, value in sent.items() if not mask or key in mask}


def id_of(name: str) -> int:
    """Number something that has only a name here. JavaScript can hold the result."""
    return int.from_bytes(hashlib.blake2b(name.encode(), digest_size=6).digest())
