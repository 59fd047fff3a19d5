"""What the core does for providers: discovery, preloading, secrets and questions about states."""

import json

from airflow_lite.sdk.hook import BaseHook
from tests.providers.environments import run

_FORM = """
import re, sys
from airflow_lite.config.settings import current_settings
from airflow_lite.store.database import Store
from airflow_lite.web.app import create_app

client = create_app(Store.open(current_settings())).test_client()
token = re.search(r'name="csrf_token" value="(.+?)"', client.get("/login/").text)[1]
client.post("/login/", data={"username": "ada", "password": "made-up-words", "csrf_token": token})
print(client.get("/connection/add").text)
print("hooks:", [name for name in sys.modules if ".hooks" in name and name.startswith("airflow")])
"""


def test_the_connection_form_offers_the_installed_types_and_imports_no_hook(pipeline):
    account = "-u ada -p made-up-words -r Admin -f Ada -l L -e ada@example.com"
    pipeline.cli("users", "create", *account.split())

    page = run(pipeline.airflow.with_name("python"), "-c", _FORM, env=pipeline.env)

    assert '<option value="postgres">Postgres</option>' in page
    assert "Schema: Database." in page
    assert "hive_cli" not in page
    assert page.endswith("hooks: []\n")


def test_a_hook_that_tasks_look_up_comes_to_be_preloaded(pipeline):
    pipeline.connect("lite", "sqlite", host=str(pipeline.home / "data.db"))
    pipeline.add_dag(
        "pipeline",
        """
        from airflow.hooks.base import BaseHook

        @task(retries=500, retry_delay=0)
        def query():
            was_loaded = "airflow.providers.sqlite.hooks.sqlite" in sys.modules
            note("loaded", was_loaded)
            assert BaseHook.get_hook("lite").get_first("SELECT 1") and was_loaded

        with DAG("pipeline", **ONCE):
            query()
        """,
    )
    pipeline.start()

    assert pipeline.wait_for_runs("pipeline") == ["success"]
    assert pipeline.notes("loaded")[0] == "False"


def test_secrets_come_from_files_and_a_broken_backend_is_passed_over(deployment):
    files = {
        "connections_file_path": deployment.write(
            "connections.yaml",
            """
            by_uri: mysql://etl:p%40ss@db/sales
            by_fields: {conn_type: http, port: 8080, extra_dejson: {region: north}}
            """,
        ),
        "variables_file_path": deployment.write("variables.env", "a line with hidden-words"),
    }
    deployment.env |= {
        "AIRFLOW__SECRETS__BACKEND": "airflow.secrets.local_filesystem.LocalFilesystemBackend",
        "AIRFLOW__SECRETS__BACKEND_KWARGS": json.dumps(files, default=str),
        "AIRFLOW_VAR_SIZE": "3",
    }
    deployment.add_dag(
        "secrets",
        """
        with DAG("secrets", **ONCE):
            PythonOperator(task_id="read", python_callable=note, op_args=["read",
                "{{ conn.by_uri.password }} {{ conn.by_fields.extra_dejson.region }} "
                "{{ var.value.size }}"
            ])
        """,
    )
    deployment.start()

    assert deployment.wait_for_runs("secrets") == ["success"]
    assert deployment.notes("read") == ["p@ss north 3"]
    assert "variables.env must map names to values" in deployment.log_of("secrets", "read")
    assert "hidden-words" not in deployment.log_of("secrets", "read")


def test_a_task_instance_answers_questions_about_states(deployment):
    deployment.add_dag(
        "asking",
        """
        from airflow.utils.task_group import TaskGroup

        @task
        def ask(ti=None, run_id=None):
            states = ti.get_task_states("asking", task_group_id="group", run_ids=[run_id])[run_id]
            note("answers", [f"{name} {state}" for name, state in states.items()])
            note("answers", ti.get_ti_count("asking", states=["success"]))
            note("answers", ti.get_dr_count("asking", states=["failed"]))
            note("answers", ti.get_dagrun_state("asking", run_id))

        with DAG("asking", **ONCE):
            with TaskGroup("group"):
                each = task(lambda n: n, task_id="each").expand(n=[1, 2])
            each >> ask()
        """,
    )
    deployment.start()

    assert deployment.wait_for_runs("asking") == ["success"]
    mapped = str(["group.each_0 success", "group.each_1 success"])
    assert deployment.notes("answers") == [mapped, "2", "0", "running"]


def test_the_built_in_hooks_are_found_by_their_connection_type(monkeypatch):
    monkeypatch.setenv("AIRFLOW_CONN_INBOX", "fs://?path=/data")

    assert BaseHook.get_hook("inbox").get_path() == "/data"


def test_a_hook_that_every_try_imports_comes_to_be_preloaded(pipeline):
    pipeline.connect("data", "sqlite", host=str(pipeline.home / "data.db"))
    pipeline.run(
        """
        from airflow.hooks.base import BaseHook
        from airflow.providers.common.sql.operators.sql import SQLExecuteQueryOperator

        def query():
            was_loaded = "airflow.providers.sqlite.hooks.sqlite" in sys.modules
            BaseHook.get_hook("data").run("SELECT 1")
            assert was_loaded

        with DAG("pipeline", **ONCE):
            PythonOperator(task_id="query", python_callable=query, retries=1000, retry_delay=0)
        """
    )
