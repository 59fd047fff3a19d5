"""Classes that providers have dropped, run with their old arguments."""

import json
from pathlib import Path

import pytest

from tests.providers import stand_ins
from tests.providers.servers import web_server

pytestmark = [pytest.mark.slow, pytest.mark.timeout(1800)]

_ANONYMOUS = {"is_anonymous": True, "project": "shop"}


def test_the_jdbc_operator_runs_on_derby(pipeline, spark):
    jars = ",".join(map(str, Path(spark["SPARK_HOME"]).glob("jars/derby*.jar")))
    driver = {"driver_path": jars, "driver_class": "org.apache.derby.jdbc.EmbeddedDriver"}
    pipeline.connect("derby", "jdbc", host=f"jdbc:derby:{pipeline.home}/db;create=true")
    pipeline.env["JAVA_TOOL_OPTIONS"] = f"-Dderby.system.home={pipeline.home}"

    pipeline.run(
        f"""
        from airflow.operators.jdbc_operator import JdbcOperator

        defaults = {{"jdbc_conn_id": "derby", "hook_params": {driver}}}
        with DAG("pipeline", default_args=defaults, **ONCE):
            (
                JdbcOperator(task_id="create", sql="CREATE TABLE t (n INT)", autocommit=True)
                >> JdbcOperator(task_id="fill", sql="INSERT INTO t VALUES (?)", parameters=[7])
                >> JdbcOperator(task_id="read", sql="SELECT n FROM t")
            )
        """,
        timeout=300,
    )

    assert "[7]" in json.dumps(pipeline.result("read"))


@pytest.fixture
def redshift(postgres):
    with stand_ins.redshift_door(postgres.port) as port:
        yield port


def test_the_redshift_operator_runs_on_postgresql(pipeline, postgres, redshift):
    schema = postgres.new_database().rpartition("/")[2]
    place = {"port": redshift, "login": "postgres", "password": "any", "schema": schema}
    pipeline.connect("dw", "redshift", extra={"ssl": False}, **place)

    pipeline.run(
        """
        from airflow.providers.amazon.aws.operators.redshift_sql import RedshiftSQLOperator as Run

        with DAG("pipeline", default_args={"redshift_conn_id": "dw"}, **ONCE):
            Run(task_id="fill", sql=["CREATE TABLE t AS SELECT 7 n", "VACUUM t"]) >> Run(
                task_id="read", sql="SELECT n FROM t WHERE n = %s", parameters=[7]
            )
        """,
        timeout=300,
    )

    assert "[7]" in json.dumps(pipeline.result("read"))


def test_a_query_of_mariadb_goes_to_s3_and_into_a_data_frame(pipeline, mariadb, moto):
    pipeline.connect("my", "mysql", port=mariadb.port, login="root", schema="mysql")
    pipeline.connect("aws_default", "aws", None, login="testing", password="made-up", extra=moto)

    pipeline.run(
        """
        from airflow.contrib.hooks.aws_hook import AwsHook
        from airflow.hooks.mysql_hook import MySqlHook
        from airflow.providers.amazon.aws.transfers.mysql_to_s3 import MySQLToS3Operator

        @task
        def bucket():
            AwsHook("aws_default").get_client_type("s3").create_bucket(Bucket="exports")
            assert AwsHook("aws_default").get_credentials().access_key == "testing"

        @task
        def read():
            found = AwsHook().get_resource_type("s3").Bucket("exports").objects.all()
            return {item.key: item.get()["Body"].read().decode() for item in found}

        @task
        def frame():
            return MySqlHook("my").get_pandas_df("SELECT %s n", [7]).to_dict("list")

        given = {"mysql_conn_id": "my", "s3_bucket": "exports", "query": "SELECT '{{ ds }}' d, 7 n"}
        with DAG("pipeline", default_args=given, **ONCE):
            frame()
            bucket() >> [
                MySQLToS3Operator(task_id="bare", s3_key="bare"),
                MySQLToS3Operator(
                    task_id="headed", s3_key="headed", header=True, pd_csv_kwargs={"sep": ";"}
                ),
            ] >> read()
        """,
        timeout=300,
    )

    assert pipeline.result("read") == {"bare": "2024-01-01,7\n", "headed": "d;n\n2024-01-01;7\n"}
    assert pipeline.result("frame") == {"n": [7]}


def test_old_arguments_reach_the_drivers_of_databases_that_cannot_run_here(pipeline):
    kinds = ("mssql", "oracle", "snowflake", "trino", "vertica")
    for kind in kinds:
        pipeline.connect(f"my_{kind}", kind, login=f"{kind}_user", port=1, schema="stored")

    pipeline.run(
        """
        from unittest import mock
        from airflow.contrib.operators.snowflake_operator import SnowflakeOperator
        from airflow.contrib.operators.vertica_operator import VerticaOperator
        from airflow.operators.mssql_operator import MsSqlOperator
        from airflow.operators.oracle_operator import OracleOperator
        from airflow.providers.trino.operators.trino import TrinoOperator

        DRIVERS = {
            "mssql": "pymssql.connect", "oracle": "oracledb.connect",
            "snowflake": "snowflake.connector.connect", "trino": "trino.dbapi.connect",
            "vertica": "airflow.providers.vertica.hooks.vertica.connect",
        }

        def replace_driver(context):
            context["task"].driver = mock.patch(DRIVERS[context["task"].task_id]).start()
            context["task"].driver.return_value.cursor.return_value.nextset.return_value = False

        def report(context, result):
            note(context["task"].task_id, context["task"].driver.mock_calls)

        shared = {
            "sql": "SELECT '{{ ds }}'", "do_xcom_push": False, "parameters": [7],
            "pre_execute": replace_driver, "post_execute": report,
        }
        with DAG("pipeline", default_args=shared, **ONCE):
            MsSqlOperator(task_id="mssql", mssql_conn_id="my_mssql", database="given")
            OracleOperator(task_id="oracle", oracle_conn_id="my_oracle", autocommit=True)
            TrinoOperator(task_id="trino", trino_conn_id="my_trino")
            VerticaOperator(task_id="vertica", vertica_conn_id="my_vertica")
            SnowflakeOperator(
                task_id="snowflake", snowflake_conn_id="my_snowflake", warehouse="w{{ ds_nodash }}",
                database="given", schema="ods", role="loader", session_parameters={"TAG": "x"},
            )
        """,
        timeout=300,
    )

    calls = {kind: "".join(pipeline.notes(kind)) for kind in kinds}
    for kind in kinds:
        assert f"user='{kind}_user'" in calls[kind]
        assert "execute(\"SELECT '2024-01-01'\", [7]" in calls[kind]
    assert "database='given'" in calls["mssql"]
    assert "commit()" not in calls["oracle"]
    for sent in ("warehouse='w20240101'", "database='given'", "schema='ods'", "role='loader'"):
        assert sent in calls["snowflake"]
    assert "'TAG': 'x'" in calls["snowflake"]


def test_hdfs_sensors_see_files_folders_globs_and_sizes(pipeline):
    hdfs = stand_ins.WebHdfs()
    hdfs.files = {"/ods/2024-01-01/part-0": b"x" * 2**20, "/half/a._COPYING_": b"x"}
    cases = {
        "file": "HdfsSensor(filepath='/ods/{{ ds }}/part-0', file_size=1",
        "glob": "HdfsSensor(filepath='hdfs://nn:8020/{dwd,ods}/2024-*/part-?'",
        "folder": "HdfsSensorFolder(filepath='/ods/{{ ds }}'",
        "regex": "HdfsSensorRegex(filepath='/ods/{{ ds }}', regex=re.compile(r'part-\\d')",
        "copy": "HdfsSensor(filepath='/half', ignore_copying=False",
        "no_file": "HdfsSensor(filepath='/absent/*'",
        "no_size": "HdfsSensor(filepath='/ods/{{ ds }}', file_size=2",
        "no_copy": "HdfsSensor(filepath='/half'",
        "no_empty": "HdfsSensorFolder(filepath='/ods', be_empty=True",
        "no_folder": "HdfsSensorFolder(filepath='/absent', be_empty=True",
        "no_match": "HdfsSensorRegex(filepath='/ods/{{ ds }}', regex='0'",
        "no_port": "HdfsSensor(filepath='/ods', hdfs_conn_id='rpc'",
    }
    tasks = "; ".join(f"{call}, task_id={name!r})" for name, call in cases.items())
    with web_server(hdfs) as server:
        extra = {"webhdfs_port": server.port}
        pipeline.connect("hdfs_default", "hdfs", port=1, login="etl", extra=extra)
        pipeline.connect("rpc", "hdfs", port=1)
        states = pipeline.run(
            f"""
            import re
            from airflow.contrib.sensors.hdfs_sensor import HdfsSensorFolder, HdfsSensorRegex
            from airflow.sensors.hdfs_sensor import HdfsSensor

            with DAG("pipeline", default_args={{"timeout": 0}}, **ONCE):
                {tasks}
            """,
            failing=[name for name in cases if name.startswith("no_")],
            timeout=300,
        )

    assert '{"webhdfs_port": 9870}' in pipeline.log("no_port")
    for name in states.keys() - {"no_port"}:
        assert ("AirflowSensorTimeout" in pipeline.log(name)) == name.startswith("no_")


def test_the_old_bigquery_operators_make_tables(pipeline):
    with web_server(bigquery := stand_ins.BigQueryJobs()) as server:
        pipeline.env["BIGQUERY_EMULATOR_HOST"] = f"http://127.0.0.1:{server.port}"
        pipeline.connect("gcp", "google_cloud_platform", host=None, extra=_ANONYMOUS)
        pipeline.run(
            """
            from airflow.contrib.operators.bigquery_operator import BigQueryCreateEmptyTableOperator
            from airflow.providers.google.cloud.operators.bigquery import (
                BigQueryCreateExternalTableOperator,
            )

            shared = {
                "bigquery_conn_id": "gcp", "schema_fields": [{"name": "n", "type": "INTEGER"}],
                "skip_leading_rows": 1, "project_id": "shop",
            }
            with DAG("pipeline", default_args=shared, **ONCE):
                BigQueryCreateEmptyTableOperator(
                    task_id="empty", dataset_id="ods", table_id="t{{ ds_nodash }}",
                    time_partitioning={"type": "DAY"}, labels={"day": "{{ ds }}"},
                )
                BigQueryCreateExternalTableOperator(
                    task_id="files", bucket="lake", source_objects=["{{ ds }}/*"],
                    destination_project_dataset_table="other:ods.files", field_delimiter=";",
                )
            """,
            timeout=300,
        )

    empty, files = bigquery.tables["t20240101"], bigquery.tables["files"]
    assert empty["schema"] == files["schema"] == {"fields": [{"name": "n", "type": "INTEGER"}]}
    assert (empty["timePartitioning"], empty["labels"]) == ({"type": "DAY"}, {"day": "2024-01-01"})
    assert files["tableReference"] == {"projectId": "other", "datasetId": "ods", "tableId": "files"}
    source = files["externalDataConfiguration"]
    assert source["sourceUris"] == ["gs://lake/2024-01-01/*"]
    assert source["csvOptions"] == {"fieldDelimiter": ";", "skipLeadingRows": 1}


def test_the_old_dataproc_operators_submit_jobs_that_the_api_defines(pipeline):
    pipeline.connect("google_cloud_default", "google_cloud_platform", None, extra=_ANONYMOUS)
    pipeline.write("dags/load.hql", "SELECT '{{ ds }}'")

    pipeline.run(
        """
        import json
        from unittest import mock
        from airflow.contrib.operators import dataproc_operator as old
        from airflow.providers.google.cloud.hooks.dataproc import DataprocHook
        from airflow.providers.google.cloud.operators.dataproc import DataprocSubmitSparkJobOperator
        from google.cloud.dataproc_v1 import Job

        class Controller:
            def submit_job(self, request, **_):
                self.job = Job(request["job"], status={"state": "DONE"})
                note("jobs", Job.to_json(self.job, indent=None))
                return self.job

            def get_job(self, **_):
                return self.job

        def replace_client(context):
            mock.patch.object(DataprocHook, "get_job_client", return_value=Controller()).start()
            mock.patch("time.sleep").start()

        shared = {"cluster_name": "c{{ ds_nodash }}", "project_id": "shop"}
        with DAG("pipeline", default_args=shared | {"pre_execute": replace_client}, **ONCE):
            old.DataProcHiveOperator(task_id="hive", query="load.hql", dataproc_hive_jars=["u.jar"])
            old.DataProcPigOperator(task_id="pig", query_uri="gs://b", variables={"d": "{{ ds }}"})
            old.DataProcSparkSqlOperator(task_id="sparkSql", query="SELECT 1")
            old.DataProcHadoopOperator(task_id="hadoop", main_jar="m.jar", arguments=["{{ ds }}"])
            old.DataProcPySparkOperator(
                task_id="pyspark", main="gs://a/m.py", dataproc_pyspark_properties={"a": "b"}
            )
            DataprocSubmitSparkJobOperator(task_id="spark", main_class="Main", region="north")
        """,
        timeout=300,
    )

    jobs = {}
    for job in map(json.loads, pipeline.notes("jobs")):
        name, day, _ = job["reference"]["jobId"].split("_")
        assert (day, job["placement"]["clusterName"]) == ("20240101", "c20240101")
        jobs[name] = {key: value for key, value in job[f"{name}Job"].items() if value}
    assert jobs == {
        "hive": {"queryList": {"queries": ["SELECT '2024-01-01'"]}, "jarFileUris": ["u.jar"]},
        "pig": {"queryFileUri": "gs://b", "scriptVariables": {"d": "2024-01-01"}},
        "sparkSql": {"queryList": {"queries": ["SELECT 1"]}},
        "hadoop": {"mainJarFileUri": "m.jar", "args": ["2024-01-01"]},
        "pyspark": {"mainPythonFileUri": "gs://a/m.py", "properties": {"a": "b"}},
        "spark": {"mainClass": "Main"},
    }


def test_old_arguments_reach_todays_classes_and_lineage_methods_harm_no_task(pipeline):
    pipeline.connect("lite", "sqlite", host=str(pipeline.home / "data.db"))
    pipeline.connect("gcp", "google_cloud_platform", None, extra=_ANONYMOUS)
    del pipeline.env["OPENLINEAGE_DISABLED"]

    pipeline.run(
        """
        from airflow.contrib.hooks.gcs_hook import GoogleCloudStorageHook
        from airflow.contrib.operators.gcs_to_bq import GoogleCloudStorageToBigQueryOperator as Load
        from airflow.contrib.operators.mysql_to_gcs import MySqlToGoogleCloudStorageOperator as Dump
        from airflow.providers.common.sql.operators.sql import SQLExecuteQueryOperator
        from airflow.providers.google.cloud.sensors.gcs import GCSObjectExistenceAsyncSensor
        from airflow.providers.openlineage.extractors import OperatorLineage

        class Described(SQLExecuteQueryOperator):
            def get_openlineage_facets_on_start(self) -> OperatorLineage:
                raise RuntimeError

        @task
        def built():
            old = {"bigquery_conn_id": "bq", "google_cloud_storage_conn_id": "gcs"}
            load = {"bucket": "b", "source_objects": [], "destination_project_dataset_table": "d.t"}
            with DAG("inner", default_args=old):
                source = task(list)()
                dump = Dump(task_id="dump", sql=source, bucket="b", filename="f", delegate_to=None)
                Load.partial(task_id="mapped", **load).expand(bigquery_conn_id=["a"])
                return [
                    dump.gcp_conn_id, *dump.upstream_task_ids,
                    Load(task_id="load", **load).gcp_conn_id,
                    Load(task_id="new", gcp_conn_id="new", **load).gcp_conn_id,
                    GoogleCloudStorageHook(google_cloud_storage_conn_id="gcp").gcp_conn_id,
                    GCSObjectExistenceAsyncSensor(task_id="s", bucket="b", object="o").deferrable,
                ]

        @task
        def refused():
            Dump(task_id="dump", sql="", bucket="b", filename="f", delegate_to="ada")

        with DAG("pipeline", **ONCE):
            Described(task_id="described", conn_id="lite", sql="SELECT 1")
            built(), refused()
        """,
        failing=["refused"],
        timeout=300,
    )

    assert pipeline.result("built") == ["gcs", "list", "bq", "new", "gcp", True]
    assert "no longer has delegate_to" in pipeline.log("refused")
