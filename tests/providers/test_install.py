"""`providers install` and `providers list`, and what a DAG is told when a provider is missing."""

import json
import sys

import pytest

from airflow_lite.compat.provider_installer import requirement_for
from airflow_lite.core.errors import UserError
from tests.providers import environments
from tests.providers.conftest import EVERYDAY
from tests.providers.environments import PROJECT, run
from tests.providers.pipeline import Pipeline
from tests.support.waiting import wait_for

PREFIX = "apache-airflow-providers-"


def files_of_apache_airflow(programs):
    (package,) = programs.parent.glob("lib/*/site-packages/airflow")
    return {path.name for path in package.iterdir()} - {"providers"}


def test_a_uv_environment_gets_the_providers_and_no_apache_airflow(pipeline, everyday_programs):
    listed = json.loads(pipeline.cli("providers", "list", "-o", "json").stdout)

    assert {row["package_name"] for row in listed} >= {PREFIX + name for name in EVERYDAY}
    assert files_of_apache_airflow(everyday_programs) == set()
    run(environments.uv_program(), "pip", "check", "--python", everyday_programs / "python")


def test_in_a_pip_environment_the_command_in_the_import_error_mends_the_dag(tmp_path, request):
    folder = tmp_path / "venv"
    run(environments.uv_program(), "venv", "--python", sys.executable, folder)
    environments.uv_install(folder, "pip", "--editable", PROJECT)
    pipeline = Pipeline(tmp_path / "home", folder / "bin")
    request.addfinalizer(pipeline.close)
    pipeline.env["AIRFLOW__SCHEDULER__MIN_FILE_PROCESS_INTERVAL"] = "1"
    pipeline.connect("sqlite_default", "sqlite", host=str(tmp_path / "data.db"))
    pipeline.add_dag(
        "pipeline",
        """
        from airflow.operators.sqlite_operator import SqliteOperator

        with DAG("pipeline", **ONCE):
            SqliteOperator(task_id="query", sql="SELECT 1")
        """,
    )
    pipeline.start()
    ((error,),) = wait_for(lambda: pipeline.query("SELECT stacktrace FROM import_error"))
    assert "`airflow-lite providers install sqlite`" in error

    # The user's own home may hold the settings of pip.
    run(folder / "bin/airflow-lite", "providers", "install", "sqlite")

    assert pipeline.wait_for_runs("pipeline") == ["success"]
    assert files_of_apache_airflow(folder / "bin") == set()


@pytest.mark.parametrize(
    ("code", "name"),
    [
        ("import airflow.providers.apache.hive.operators.hive", "apache-hive"),
        ("from airflow.providers.postgres.operators.postgres import PostgresOperator", "postgres"),
        ("from airflow.operators.mssql_operator import MsSqlOperator", "microsoft-mssql"),
        ("from airflow.operators.http_operator import SimpleHttpOperator", "http"),
        ("from airflow.contrib.hooks.aws_hook import AwsHook", "amazon"),
        ("from airflow.sensors.sql_sensor import SqlSensor", "common-sql"),
        ("from airflow.decorators import task; task.docker", "docker"),
        (
            "from airflow.models import Connection; Connection('c', 'wasb').get_hook()",
            "microsoft-azure",
        ),
    ],
)
def test_a_missing_provider_is_reported_with_the_command_that_installs_it(code, name):
    with pytest.raises(Exception, match=f"`airflow-lite providers install {name}`"):
        exec(code, {})


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        ("postgres", "postgres"),
        ("Apache.Hive", "apache-hive"),
        (f"{PREFIX}common_sql", "common-sql"),
        ("amazon[aiobotocore]>=9", "amazon[aiobotocore]>=9"),
    ],
)
def test_a_provider_may_be_named_in_any_usual_way(given, meant):
    assert str(requirement_for(given)) == PREFIX + meant


@pytest.mark.parametrize("given", ["apache-airflow", "standard", "--upgrade", "two words", ""])
def test_what_is_no_provider_is_refused(given):
    with pytest.raises(UserError, match="provider"):
        requirement_for(given)


def test_an_environment_with_apache_airflow_is_left_alone(deployment):
    marker = deployment.write(
        "site/apache_airflow-2.11.2.dist-info/METADATA", "Name: apache-airflow\nVersion: 2.11.2\n"
    )
    deployment.env["PYTHONPATH"] = str(marker.parents[1])

    done = deployment.cli("providers", "install", "sqlite", check=False)

    assert done.returncode == 1
    assert "apache-airflow 2.11.2 is installed here" in done.stderr
