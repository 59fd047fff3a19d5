"""AIRFLOW_2 and AIRFLOW_3 each name the `airflow` program of an installation."""

import os
from pathlib import Path

import pytest

from tests.examples.compare import FAILING_IN_AIRFLOW, compare


@pytest.mark.slow
@pytest.mark.timeout(3600)
@pytest.mark.parametrize("variable", ["AIRFLOW_2", "AIRFLOW_3"])
def test_airflows_own_examples_load_and_end_as_they_do_there(variable, tmp_path):
    program = os.environ.get(variable) or pytest.skip(f"{variable} is not set")
    (_, count, not_loading), *runs = compare(Path(program).absolute(), tmp_path, tmp_path)
    assert count > 50 and len(not_loading) <= 0.05 * count, not_loading
    assert all("airflow-lite does not have" in reason for reason in not_loading.values())
    expected = FAILING_IN_AIRFLOW if variable == "AIRFLOW_3" else set()
    for stage, count, found in runs:
        assert count > 30 and found.keys() <= expected, (stage, found)
