"""API_TOOLS names a virtual environment with apache-airflow-client 2.10 and schemathesis.

They have one of their own because the client installs packages named `test` and `docs`.
"""

import os
import subprocess
from pathlib import Path

import pytest

from tests.api.history import FIRST, PASSWORD, make_history, token_for
from tests.support.deployment import Deployment
from tests.support.waiting import free_port, is_listening, wait_for

pytestmark = [pytest.mark.slow, pytest.mark.timeout(1200)]
CHECKS = "not_a_server_error,content_type_conformance,response_schema_conformance"
REAL_NAMES = f"""
[parameters]
"path.dag_id" = "sales"
"path.dag_run_id" = "{FIRST}"
"path.task_id" = "extract"
"path.pool_name" = "default_pool"
"""


@pytest.fixture
def tools():
    return Path(os.environ.get("API_TOOLS") or pytest.skip("API_TOOLS is not set"), "bin")


@pytest.fixture(params=["sqlite", "postgres", "mariadb"])
def served(request, tools, tmp_path):
    is_file = request.param == "sqlite"
    url = None if is_file else request.getfixturevalue(request.param).new_database()
    deployment, port = Deployment(tmp_path / "home", url), free_port()
    try:
        make_history(deployment)
        deployment.start("webserver", "--port", str(port))
        wait_for(lambda: is_listening(port), "the webserver")
        yield deployment, f"http://127.0.0.1:{port}/api/v1"
    finally:
        deployment.close()


def test_apaches_client_works_unchanged(served, tools):
    deployment, url = served
    tour = Path(__file__).with_name("client_tour.py")
    command = [tools / "python", tour, url, "admin", PASSWORD, deployment.home]
    subprocess.run(command, check=True, timeout=120)


@pytest.mark.parametrize("config", [REAL_NAMES, ""], ids=["real names", "any names"])
def test_schemathesis_finds_no_server_error(served, tools, tmp_path, config):
    deployment, url = served
    (tmp_path / "schemathesis.toml").write_text(config)
    options = {
        "--header": f"Authorization: Bearer {token_for(deployment.store, 'Admin')}",
        "--checks": CHECKS,
        "--phases": "coverage,fuzzing",
        "--max-examples": "20",
        "--suppress-health-check": "all",
        # These would take away the token, or the history that the other calls are to find.
        "--exclude-operation-id-regex": "^delete_(token|dag|dag_run)$"
        if config
        else "^delete_token$",
    }
    flags = [word for pair in options.items() for word in pair]
    subprocess.run(
        [tools / "schemathesis", "run", f"{url}/openapi.json", *flags], cwd=tmp_path, check=True
    )
