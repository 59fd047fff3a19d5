import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.brokers import Redis
from tests.support.deployment import AIRFLOW

pytestmark = pytest.mark.timeout(900)


def test_every_case_ends_as_it_does_in_apache_airflow():
    run_every_case()


@pytest.mark.slow
@pytest.mark.parametrize("server", ["postgres", "mariadb", "mysql"])
def test_so_it_does_on_a_database_server(request, server):
    run_every_case("--db", request.getfixturevalue(server).url())


@pytest.mark.slow
def test_so_it_does_on_celery_with_two_workers(postgres):
    with closing(Redis()) as broker:
        run_every_case("--db", postgres.url(), "--celery", broker.url)


def run_every_case(*options):
    command = [sys.executable, Path(__file__).with_name("run.py"), "--airflow", AIRFLOW, *options]
    done = subprocess.run([*command, "--timeout", "180"], capture_output=True, text=True)
    problems = [line for line in done.stdout.splitlines() if not line.startswith("ok ")]
    assert done.returncode == 0, "\n".join(problems) + done.stderr
