from datetime import timedelta

import pytest

from airflow_lite.core.errors import UserError
from airflow_lite.core.limits import check_spec
from tests.support.simulation import dag, task


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        (dag(task("a", pool="p" * 251)), "task 'a'.*more than 250"),
        (dag(task("a", retries=2**40)), "retries is"),
        (dag(task("a", pool_slots="2")), "pool_slots"),
        (dag(dagrun_timeout=timedelta.max), "dagrun_timeout is"),
        (dag(description="a\0b"), "NUL"),
    ],
    ids=["name", "number", "type", "duration", "character"],
)
def test_a_dag_past_a_limit_is_refused_by_name(spec, message):
    with pytest.raises(UserError, match=message):
        check_spec(spec)
