"""Logs in S3, through s3fs, on moto."""

import json
import shutil
from contextlib import closing
from urllib.request import Request, urlopen

import pytest

from tests.providers.environments import PROJECT, with_packages
from tests.providers.pipeline import offline
from tests.providers.servers import serving
from tests.support.deployment import Deployment
from tests.support.waiting import free_port, wait_for

pytestmark = pytest.mark.slow


@pytest.fixture
def programs():
    packages = ("--editable", f"{PROJECT}[storage]", "s3fs", "moto[s3]", "flask-cors")
    return with_packages("s3-logs", *packages)


@pytest.fixture
def endpoint(programs, tmp_path):
    port = free_port()
    command = [programs / "moto_server", "--host", "127.0.0.1", "--port", str(port)]
    with serving(command, port, tmp_path, offline({}, tmp_path)):
        urlopen(Request(f"http://127.0.0.1:{port}/bucket", method="PUT")).close()
        yield f"http://127.0.0.1:{port}"


def test_a_log_is_read_from_s3_once_the_local_one_is_gone(tmp_path, programs, endpoint):
    options = {"key": "testing", "secret": "testing", "endpoint_url": endpoint}
    with closing(Deployment(tmp_path / "home", airflow=programs / "airflow")) as deployment:
        deployment.env = offline(deployment.env, tmp_path) | {
            "AIRFLOW__LOGGING__REMOTE_BASE_LOG_FOLDER": "s3://bucket/logs",
            "AIRFLOW__LOGGING__REMOTE_STORAGE_OPTIONS": json.dumps(options),
        }
        deployment.add_dag("d", "with DAG('d', **ONCE): task(print, task_id='a')('größer')")
        deployment.start()
        assert deployment.wait_for_runs("d") == ["success"]
        written = deployment.log_of("d", "a")
        wait_for(lambda: b"attempt" in urlopen(f"{endpoint}/bucket").read(), "the upload")
        shutil.rmtree(deployment.home / "logs")
        assert "größer" in written
        assert deployment.cli("tasks", "logs", "d", "a").stdout == written
