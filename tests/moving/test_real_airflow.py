"""AIRFLOW_1_10, AIRFLOW_2 and AIRFLOW_3 each name the `airflow` program of an installation."""

import os
import subprocess

import pytest

from tests.moving import checks
from tests.moving.histories import FERNET_KEY, make_history, query, restore
from tests.support.deployment import AIRFLOW

pytestmark = [pytest.mark.slow, pytest.mark.timeout(1200)]
VARIABLES = {1: "AIRFLOW_1_10", 2: "AIRFLOW_2", 3: "AIRFLOW_3"}


@pytest.mark.parametrize(
    ("major", "server"), [(1, None), (2, None), (3, None), (2, "postgres"), (3, "postgres")]
)
def test_a_history_that_airflow_has_just_made(deployment, tmp_path, request, major, server):
    program = os.environ.get(VARIABLES[major]) or pytest.skip(f"{VARIABLES[major]} is not set")
    old = tmp_path / "old"
    url = request.getfixturevalue(server).new_database() if server else None
    make_history(major, program, old, url)
    url = url or f"sqlite:///{old}/airflow.db"
    checks.import_from(deployment, url, "--airflow-home", old, "--fernet-key", FERNET_KEY)
    checks.has_the_same_history(deployment, major, url)
    checks.has_the_same_secrets(deployment, major)
    first, second = checks.logs_of_a_retried_task(deployment)
    assert "ValueError: the first try fails" in first and "the second try works" in second
    checks.goes_on_with_the_next_interval(deployment)


def test_a_million_task_instances_need_no_more_memory_than_a_tenth(deployment, tmp_path):
    url = restore(2, tmp_path / "old")
    assert deployment.store
    peaks = []
    for first, last in ((1, 1000), (1001, 10_000)):
        _add_runs(url, first, last, tasks=100)
        command = [AIRFLOW, "db", "import-airflow", url]
        process = subprocess.Popen(command, env=deployment.env | {"LAST_DAY": "4"})
        _, status, usage = os.wait4(process.pid, 0)
        assert status == 0
        peaks.append(usage.ru_maxrss)
    count = "SELECT count(*) FROM task_instance WHERE dag_id = 'big' AND state = 'success'"
    assert deployment.query(count) == [(1_000_000,)]
    print(f"Peak memory: {peaks}")
    assert peaks[1] < peaks[0] * 1.2


def _add_runs(url, first, last, tasks):
    def numbers(low, high):
        return f"WITH RECURSIVE n(i) AS (SELECT {low} UNION ALL SELECT i+1 FROM n WHERE i < {high})"

    date = "datetime('2000-01-01', i || ' hours') || '.000000'"
    query(
        url,
        "INSERT INTO dag_run (id, dag_id, run_id, execution_date, state, run_type, clear_number) "
        f"{numbers(first, last)} SELECT 100 + i, 'big', 'r' || i, {date}, "
        "'success', 'manual', 0 FROM n",
    )
    new = f"FROM dag_run, n WHERE dag_run.id >= {100 + first}"
    query(
        url,
        "INSERT INTO task_instance (dag_id, run_id, task_id, state, try_number, pool, pool_slots, "
        f"start_date, end_date) {numbers(1, tasks)} SELECT dag_id, run_id, 't' || i, 'success', 1, "
        f"'default_pool', 1, execution_date, execution_date {new}",
    )
    query(
        url,
        "INSERT INTO xcom (dag_run_id, dag_id, run_id, task_id, key, value, timestamp) "
        f"{numbers(1, tasks // 4)} SELECT id, dag_id, run_id, 't' || i, 'return_value', "
        f"CAST(i AS BLOB), execution_date {new}",
    )
