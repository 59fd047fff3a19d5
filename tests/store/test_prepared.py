"""A compiled statement behaves as the same statement does through SQLAlchemy."""

from datetime import UTC, datetime

import pytest
from sqlalchemy import bindparam, insert, select
from sqlalchemy.exc import IntegrityError

from airflow_lite.core.states import RunState
from airflow_lite.store.prepared import Prepared
from airflow_lite.store.tables import job, slot_pool


@pytest.mark.parametrize("count", [1, 2, 3, 5, 9])
def test_a_list_of_any_length_finds_its_rows_once(sim, count):
    add = Prepared(insert(slot_pool).inline())
    query = select(slot_pool).where(slot_pool.c.pool.in_(bindparam("names", expanding=True)))
    names = [f"pool {number}%s'" for number in range(10)]
    with sim.store.writing() as db:
        assert add.write(db, [{"pool": name, "slots": 1} for name in names]) == 10
        found = Prepared(query.order_by(slot_pool.c.pool)).rows(db, names=names[:count])
    assert [(row.pool, row.include_deferred) for row in found] == [
        (name, False) for name in names[:count]
    ]


def test_values_and_constants_are_converted_both_ways(sim):
    query = select(job.c.state, job.c.start_date).where(
        job.c.state.in_([RunState.RUNNING]), job.c.start_date > bindparam("since")
    )
    since = datetime(2000, 1, 1, tzinfo=UTC)
    with sim.store.reading() as db:
        expected = [tuple(row) for row in db.execute(query, {"since": since})]
        assert expected and [tuple(r) for r in Prepared(query).rows(db, since=since)] == expected


def test_an_error_is_sqlalchemys_and_shows_no_values(sim):
    row = {"pool": "default_pool", "slots": 1, "description": "confidential"}
    with pytest.raises(IntegrityError) as refusal, sim.store.writing() as db:
        Prepared(insert(slot_pool).inline()).write(db, [row])
    assert "confidential" not in str(refusal.value)
