from datetime import timedelta

import pytest

from airflow_lite.core.delays import retry_delay
from airflow_lite.core.progress import Instance
from tests.support.simulation import task

DAY = timedelta(days=1)


def delay(try_number, max_tries=5000, **fields):
    spec = task("a", retries=5000, retry_delay=timedelta(seconds=10), **fields)
    return retry_delay(spec, Instance(1, "a", -1, None, try_number, max_tries), DAY)


@pytest.mark.parametrize("try_number", [1, 2, 5])
def test_backoff_doubles_with_jitter_below_the_next_step(try_number):
    least = 10 * 2 ** (try_number - 1)
    assert least <= delay(try_number, retry_backoff=2.0).total_seconds() < 2 * least


@pytest.mark.parametrize("try_number", [100, 1000, 4000])
def test_backoff_stops_at_the_longest_delay(try_number):
    assert delay(try_number, retry_backoff=2.0) == DAY


def test_backoff_starts_again_after_a_clear():
    assert delay(41, max_tries=5040, retry_backoff=2.0) < timedelta(seconds=20)
