import json
import shlex
import subprocess

import pytest

from tests.support.deployment import AIRFLOW

SHOP = """
with DAG("shop", schedule="@daily", start_date=datetime(2024, 1, 1), tags=["retail"],
         params={"size": 1}, is_paused_upon_creation=True):
    def work(ds, ti, params):
        note("ran", f"{ti.task_id} {ds}")
        print("size is", params["size"])
        if (HOME / f"{ti.task_id}.fails").exists():
            raise ValueError("out of stock")
        return ds

    extract = PythonOperator(task_id="extract", python_callable=work)
    load = PythonOperator(task_id="load", python_callable=work)
    tell = BashOperator(task_id="tell", bash_command="echo {{ ds }} {{ ti.xcom_pull('extract') }}")
    extract >> load >> tell
"""


class Terminal:
    """Runs command lines as they are typed, in a deployment's environment."""

    def __init__(self, deployment):
        self.deployment = deployment

    def run(self, line, typed="", **environment):
        done = subprocess.run(
            [AIRFLOW, *shlex.split(line)],
            env=self.deployment.env | environment,
            cwd=self.deployment.home,
            input=typed,
            capture_output=True,
            text=True,
            timeout=120,
        )
        assert "Traceback" not in done.stderr, done.stderr
        return done

    def out(self, line, typed="", **environment):
        done = self.run(line, typed, **environment)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout.strip()

    def rows(self, line, **environment):
        return json.loads(self.out(f"{line} -o json", **environment))

    def error(self, line, typed="", code=1, **environment):
        """Return the last line of standard error, which must be the only error."""
        done = self.run(line, typed, **environment)
        assert done.returncode == code, done.stdout + done.stderr
        assert done.stderr.count("Error: ") >= 1
        *_, last = done.stderr.splitlines()
        assert last.startswith("Error: "), done.stderr
        return last


@pytest.fixture
def bare(deployment):
    """A home with no database yet."""
    return Terminal(deployment)


@pytest.fixture
def airflow(bare):
    assert bare.deployment.store
    return bare


@pytest.fixture
def shop(airflow):
    """With a paused daily DAG: extract >> load >> tell."""
    airflow.deployment.add_dag("shop", SHOP)
    return airflow
