"""One real run that prints every kind of secret, and all the places where they could show."""

import json
import stat
from base64 import b64encode

import pytest
from cryptography.fernet import Fernet
from sqlalchemy import make_url

from airflow_lite.web.app import create_app
from tests.support.deployment import Deployment
from tests.support.waiting import wait_for
from tests.web.visiting import PASSWORD, Visitor, add_user

FERNET_KEY = Fernet.generate_key().decode()
ENVIRONMENT = {
    "AIRFLOW_CONN_URI": "postgres://me:HIDDEN%2f1@db/shop?sslmode=require&token=HIDDEN2",
    "AIRFLOW_CONN_JSON": json.dumps(
        {"conn_type": "http", "password": "HIDDEN3", "extra": json.dumps({"api_key": "HIDDEN4"})}
    ),
    "AIRFLOW_CONN_SHORT": "ftp://me:HID@files",
    "AIRFLOW_VAR_API_TOKEN": "HIDDEN5",
    "AIRFLOW_VAR_CONFIG": '{"region": "north", "password": "HIDDEN6"}',
    "AIRFLOW_VAR_USE_TOKEN": "true",
    "AIRFLOW__CORE__FERNET_KEY": FERNET_KEY,
    "AIRFLOW__CELERY__RESULT_BACKEND": "db+postgresql://me:HIDDEN7@db/results",
}
LEAKY = """
from airflow.hooks.base import BaseHook
from airflow.models.param import Param

key = Variable.get("stored_secret")
with DAG("d", **ONCE, params={"k": Param(key, pattern="^H")}, doc_md=f"Uses {key}"):
    BashOperator(task_id="env", bash_command="env; echo true")
    BashOperator(task_id="field", bash_command="echo {{ conn.stored.password }} {{ params.k }}")

    @task
    def child():
        subprocess.run(["env"])

    @task
    def fails():
        raise ValueError(BaseHook.get_connection("stored").get_uri())

    child(), fails()
"""


@pytest.fixture(scope="module")
def leaky(tmp_path_factory):
    """Its home, log folder and database file were there beforehand, open to everyone."""
    deployment = Deployment(tmp_path_factory.mktemp("leaky") / "home")
    home = deployment.home
    (home / "logs").mkdir()
    (home / "airflow.db").touch()
    for path, mode in ((home, 0o755), (home / "logs", 0o755), (home / "airflow.db", 0o644)):
        path.chmod(mode)
    deployment.env |= ENVIRONMENT
    try:
        deployment.cli("variables", "set", "stored_secret", "HIDDEN8")
        deployment.cli("connections", "add", "stored", "--conn-uri", "ftp://me:HIDDEN%409@files")
        deployment.add_dag("d", LEAKY)
        deployment.add_dag("broken", "raise ValueError(Variable.get('stored_secret'))")
        deployment.start()
        deployment.wait_for_runs("d")
        wait_for(lambda: deployment.query("SELECT 1 FROM import_error"), "the import error")
        yield deployment
    finally:
        deployment.close()


def assert_no_secret(text):
    assert [line for line in text.splitlines() if ":HID" in line or "HIDDEN" in line] == []
    assert FERNET_KEY not in text


@pytest.mark.parametrize("task_id", ["env", "child"])
def test_printing_the_environment_shows_all_but_its_secrets(leaky, task_id):
    log = leaky.log_of("d", task_id)
    assert_no_secret(log)
    assert "AIRFLOW_CONN_URI=postgres://me:***@db/shop?sslmode=require&token=***" in log
    assert '"region": "north"' in log


def test_a_short_word_under_a_sensitive_name_does_not_spoil_logs(leaky):
    assert " true\n" in leaky.log_of("d", "env")


def test_only_xcoms_hold_a_secret_in_plain_text(leaky):
    assert "ftp://me:***@files" in leaky.log_of("d", "fails")
    assert_no_secret(leaky.log_of("d", "*") + (leaky.home / "services.out").read_text())
    for (table,) in leaky.query("SELECT name FROM sqlite_master WHERE type = 'table'"):
        if table != "xcom":
            assert_no_secret(repr(leaky.query(f'SELECT * FROM "{table}"')))


@pytest.mark.parametrize(
    "command",
    ["tasks test d child", "tasks test d fails", "tasks render d field 2024-01-01", "dags test d"],
)
def test_commands_that_run_tasks_print_no_secret(leaky, command):
    done = leaky.cli(*command.split(), check=False)
    assert "***" in done.stdout
    assert_no_secret(done.stdout + done.stderr)


def test_pages_and_replies_show_no_secret(leaky):
    add_user(leaky.store, "admin", "Admin")
    admin = Visitor(create_app(leaky.store))
    admin.sign_in("admin")
    [(run_id,), *_] = leaky.query("SELECT run_id FROM dag_run ORDER BY id")
    for tab in ("logs", "rendered", "xcom", "details"):
        for task_id in ("field", "fails"):
            assert_no_secret(
                admin.read("/dags/d/task", dag_run_id=run_id, task_id=task_id, tab=tab)
            )
    login = {"Authorization": f"Basic {b64encode(f'admin:{PASSWORD}'.encode()).decode()}"}
    instance = f"dags/d/dagRuns/{run_id}/taskInstances/field"
    pages = "home dags/d/grid dags/d/details dags/d/trigger variable/list/ connection/list/"
    replies = (
        f"{instance} {instance}/logs/1 {instance}/xcomEntries/return_value dags/d/details "
        "importErrors eventLogs variables connections/stored"
    )
    for address in (*pages.split(), *(f"api/v1/{path}" for path in replies.split())):
        response = admin.get(f"/{address}", headers=login)
        assert response.status_code == 200, address
        assert_no_secret(response.text)

    admin.submit("/dags/d/trigger", has_params="on", **{"param.k": "***"})
    assert leaky.query("SELECT DISTINCT conf FROM dag_run") == [("{}",)]


def test_others_can_read_no_file_that_was_made(leaky):
    def is_open(path):
        is_reachable = path == leaky.home or is_open(path.parent)
        return is_reachable and path.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO)

    assert (leaky.home / "airflow.db-wal").exists()
    files = (path for path in leaky.home.rglob("*") if path.is_file() and is_open(path))
    assert sorted(path.name for path in files) == ["broken.py", "d.py", "services.out"]


def test_the_database_password_is_masked_and_bash_starts_no_filter_for_it(deployment, postgres):
    deployment.env["AIRFLOW__DATABASE__SQL_ALCHEMY_CONN"] = with_password(postgres.new_database())
    deployment.add_dag(
        "d",
        """
        with DAG("d", **ONCE):
            BashOperator(task_id="a", bash_command="env; cat /proc/$PPID/task/*/children | wc -w")
        """,
    )
    deployment.start()
    assert deployment.wait_for_runs("d") == ["success"]
    assert_no_secret(deployment.log_of("d", "a"))
    assert ":***@" in deployment.log_of("d", "a")
    assert deployment.query("SELECT value FROM xcom") == [('"1"',)]


def with_password(url):
    """The test server trusts everyone, so any password will do."""
    return make_url(url).set(password="HIDDEN/0").render_as_string(hide_password=False)
