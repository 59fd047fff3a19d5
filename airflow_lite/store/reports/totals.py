"""Counts history. A very large count is remembered briefly, since it reads all that it counts."""

import time
from typing import Any

from sqlalchemy import func, select

from airflow_lite.store.database import Db, Row
from airflow_lite.store.tables import log

LARGE = 50_000
_SECONDS_KEPT = 60
_MOST_KEPT = 100
_LATEST_ACTION = select(func.max(log.c.id))
_kept: dict[tuple[str, ...], tuple[float, list[Row]]] = {}


def counts(db: Db, query: Any) -> list[Row]:
    """Return rows that each end with a count.

    What a user changes is in the audit log, and shows at once. Only the scheduler's work can lag.
    """
    compiled, latest_action, now = query.compile(db), db.scalar(_LATEST_ACTION), time.monotonic()
    key = (str(db.engine.url), str(compiled), repr(compiled.params), str(latest_action))
    until, rows = _kept.get(key, (now, []))
    if until <= now:
        rows = list(db.execute(query))
        if sum(row[-1] for row in rows) > LARGE:
            if len(_kept) >= _MOST_KEPT:
                _kept.clear()
            _kept[key] = (now + _SECONDS_KEPT, rows)
    return rows


def total(db: Db, query: Any) -> int:
    return int(counts(db, select(func.count()).select_from(query.subquery()))[0][0])
