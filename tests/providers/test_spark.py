"""Spark and Hive, both from the pyspark package."""

import os
import shutil

import pytest

from tests.providers import environments
from tests.providers.pipeline import PASSWORD, offline
from tests.providers.servers import serving
from tests.support.waiting import free_port, wait_for

pytestmark = [pytest.mark.slow, pytest.mark.timeout(1800)]

_LOOPBACK = {"spark.ui.enabled": "false", "spark.driver.host": "127.0.0.1"}


def test_spark_submit_runs_a_job_and_reports_one_that_fails(pipeline, spark):
    pipeline.env |= spark
    pipeline.connect("spark_default", "spark", host="local[1]")
    pipeline.write(
        "job.py",
        """
        import sys
        from pyspark.sql import SparkSession

        session = SparkSession.builder.getOrCreate()
        print("total", sys.argv[1], session.range(101).groupBy().sum(sys.argv[2]).first()[0])
        """,
    )

    pipeline.run(
        f"""
        from airflow.contrib.operators.spark_submit_operator import SparkSubmitOperator

        with DAG("pipeline", max_active_tasks=1, **ONCE):
            for column in ("id", "absent"):
                SparkSubmitOperator(
                    task_id=column, application=str(HOME / "job.py"), conf={_LOOPBACK},
                    application_args=["{{{{ ds }}}}", column],
                )
        """,
        failing=["absent"],
        timeout=600,
    )

    assert "total 2024-01-01 5050" in pipeline.log("id")
    assert "UNRESOLVED_COLUMN" in pipeline.log("absent")


@pytest.fixture
def hive(spark, tmp_path):
    port, folder = free_port(), tmp_path / "hive"
    folder.mkdir()
    command = [
        *(f"{spark['SPARK_HOME']}/bin/spark-submit", "--master", "local[1]"),
        *(word for pair in _LOOPBACK.items() for word in ("--conf", "=".join(pair))),
        *("--conf", "spark.sql.shuffle.partitions=1", "--conf", "spark.sql.session.timeZone=UTC"),
        *("--class", "org.apache.spark.sql.hive.thriftserver.HiveThriftServer2", "spark-internal"),
        *("--hiveconf", "hive.server2.thrift.bind.host=127.0.0.1"),
        *("--hiveconf", f"hive.server2.thrift.port={port}"),
    ]
    with serving(command, port, folder, offline(os.environ, folder) | spark):
        yield port


_SOURCES = """
CREATE TABLE src_products AS SELECT 1 id, 'Atlas' name, 'books' category, 500 cents;
CREATE TABLE src_orders AS
SELECT id, string(date_sub(current_date, int(id))) day, 1 product_id, 10 - id quantity,
    ' Lima' city, 'PAID' status
FROM range(6);
"""


def test_the_manuals_pipeline_runs_on_hive_and_mysql(pipeline, spark, hive, mariadb, inbox):
    pipeline.env |= spark | {"AIRFLOW__CORE__PARALLELISM": "2"}
    place = {"port": hive, "schema": "default"}
    pipeline.connect("hive_cli_default", "hive_cli", extra={"use_beeline": True}, **place)
    pipeline.connect("hiveserver2_default", "hiveserver2", login="etl", **place)
    schema = mariadb.new_database().rpartition("/")[2]
    pipeline.connect("mysql_default", "mysql", port=mariadb.port, login="root", schema=schema)
    url, sources = f"jdbc:hive2://127.0.0.1:{hive}/default", pipeline.write("src.hql", _SOURCES)
    environments.run("beeline", "-u", url, "-f", sources, env=pipeline.env)
    manual = (environments.PROJECT / "docs/providers.md").read_text()
    pipeline.write("dags/on_hive.py", manual.partition("```python")[2].partition("```")[0])
    shutil.copytree(environments.PROJECT / "dags/warehouse", pipeline.home / "dags/warehouse")

    pipeline.run(
        """
        from airflow.operators.hive_operator import HiveOperator

        with DAG("pipeline", **ONCE):
            HiveOperator(task_id="broken", hql="SELECT * FROM absent")
        """,
        failing=["broken"],
        timeout=600,
    )

    assert "TABLE_OR_VIEW_NOT_FOUND" in pipeline.log("broken")
    ended = (["success"], ["failed"])
    wait_for(lambda: pipeline.run_states("warehouse_on_hive") in ended, "the pipeline", 900)
    assert set(pipeline.task_states("warehouse_on_hive").values()) == {"success 1"}
    # Revenue has risen by 5 a day, to 45 on the run's day, which is yesterday.
    assert "We expect 50.0 tomorrow." in inbox["sales"].get_body().get_content()


def test_hive_takes_the_arguments_of_airflow_1_10_and_hides_its_password(pipeline, spark, hive):
    pipeline.env |= spark | {"AIRFLOW__CORE__PARALLELISM": "2"}
    password = PASSWORD.partition(" ")[0]  # Beeline itself splits one at a space.
    login = {"schema": "default", "login": "etl", "password": password}
    beeline = {"extra": {"use_beeline": True}, **login}
    pipeline.connect("hive_cli_default", "hive_cli", port=hive, **beeline)
    pipeline.connect("refused", "hive_cli", port=free_port(), **beeline)
    pipeline.connect("spaced", "hive_cli", port=hive, **beeline | {"password": "first leftover"})
    extra = {"auth_mechanism": "CUSTOM"}
    pipeline.connect("hs2", "hiveserver2", port=hive, extra=extra, **login)

    states = pipeline.run(
        """
        from airflow.hooks.hive_hooks import HiveServer2Hook
        from airflow.operators import HiveOperator

        def read(**context):
            hook, hql = HiveServer2Hook(hiveserver2_conn_id="hs2"), "SELECT day FROM days"
            hook.to_csv(hql=hql, csv_filepath=f"{HOME}/days.csv")
            return [hook.get_records(hql=hql)[0][0], hook.get_pandas_df(hql=hql).day[0]]

        with DAG("pipeline", **ONCE):
            HiveOperator(
                task_id="fill", hql="CREATE TABLE days AS SELECT '${ds}' day;", run_as_owner=False,
                hiveconf_jinja_translate=True,
            ) >> PythonOperator(task_id="read", python_callable=read, provide_context=True)
            HiveOperator(
                task_id="refused", hive_cli_conn_id="refused", hql="SELECT 1", retries=1,
                retry_delay=0,
            )
            HiveOperator(task_id="spaced", hive_cli_conn_id="spaced", hql="SELECT 1")
        """,
        failing=["refused", "spaced"],
        timeout=600,
    )

    assert pipeline.result("read") == ["2024-01-01"] * 2
    assert (pipeline.home / "days.csv").read_text().split() == ["day", "2024-01-01"]
    assert states["refused"] == "failed 2"
    assert "Connection refused" in pipeline.log("refused")
    assert "p@ss" not in pipeline.everything_shown()
    assert "leftover" not in pipeline.everything_shown()
