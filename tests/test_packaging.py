"""The wheel works outside the checkout."""

import os
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from tests.support.deployment import Deployment

CHECKOUT = Path(__file__).parents[1]


@pytest.fixture
def installed(tmp_path):
    """Runs `airflow` from a wheel installed in a folder, with this Python's other packages."""
    target = tmp_path / "site"
    install = ["-m", "pip", "install", "--quiet", "--no-deps", "--target", target, CHECKOUT]
    subprocess.run([sys.executable, *install], check=True)
    deployment = Deployment(tmp_path / "home")
    deployment.env["PYTHONPATH"] = str(target)

    def run(*command):
        done = subprocess.run(
            command, env=deployment.env, cwd=tmp_path, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    location = run(sys.executable, "-c", "import airflow; print(airflow.__file__)")
    assert location.startswith(f"{target}{os.sep}")
    yield deployment, lambda *arguments: run(target / "bin/airflow-lite", *arguments)
    deployment.close()


def test_a_dag_in_the_style_of_airflow_1_10_is_listed_tested_backfilled_and_scheduled(installed):
    deployment, airflow = installed
    deployment.write(
        "dags/nightly.py",
        """
        from datetime import timedelta

        from airflow import DAG
        from airflow.operators.bash_operator import BashOperator
        from airflow.utils.dates import days_ago

        defaults = {"owner": "etl", "start_date": days_ago(2), "retries": 1}
        dag = DAG("nightly", default_args=defaults, schedule_interval=timedelta(days=1))
        first = BashOperator(task_id="first", bash_command="date", dag=dag)
        command = "echo {{ macros.ds_add(ds, 7) }}"
        first >> BashOperator(task_id="show", bash_command=command, dag=dag)
    """,
    )
    yesterday = f"{datetime.now(UTC) - timedelta(days=1):%Y-%m-%d}"
    airflow("initdb")
    assert "nightly" in airflow("list_dags")
    assert "2015-06-08" in airflow("test", "nightly", "show", "2015-06-01")
    airflow("backfill", "nightly", "-s", yesterday, "-e", yesterday)
    assert deployment.run_states("nightly") == ["success"]
    deployment.start()
    assert set(deployment.wait_for_runs("nightly", 2)) == {"success"}
