"""Azure Blob Storage on Azurite, and HDFS, Databricks and BigQuery on stand-ins."""

import base64
import os

import pytest

from tests.providers import environments, stand_ins
from tests.providers.pipeline import offline
from tests.providers.servers import serving, web_server
from tests.support.waiting import free_port, require_program

pytestmark = [pytest.mark.slow, pytest.mark.timeout(1800)]

_AZURITE = "azurite@3.35"
_KEY = base64.b64encode(b"a made-up account key").decode()


@pytest.fixture
def azurite(tmp_path):
    """Yields the connection string of its one account."""
    npm, port = require_program("npm"), free_port()
    installed = environments.cached(
        "azurite", _AZURITE, lambda to: environments.run(npm, "install", "--prefix", to, _AZURITE)
    )
    command = [
        *(installed / "node_modules/.bin/azurite-blob", "--blobHost", "127.0.0.1"),
        *("--blobPort", str(port), "--skipApiVersionCheck", "--disableTelemetry"),
    ]
    env = offline(os.environ, tmp_path) | {"AZURITE_ACCOUNTS": f"shop:{_KEY}"}
    with serving(command, port, tmp_path, env):
        yield (
            f"DefaultEndpointsProtocol=http;AccountName=shop;AccountKey={_KEY};"
            f"BlobEndpoint=http://127.0.0.1:{port}/shop;"
        )


def test_a_file_goes_to_azure_blob_storage_and_back(pipeline, azurite):
    pipeline.connect("wasb_default", "wasb", host=None, extra={"connection_string": azurite})
    pipeline.write("result.csv", "naïve")

    pipeline.run(
        """
        from airflow.contrib.hooks.wasb_hook import WasbHook
        from airflow.contrib.operators.file_to_wasb import FileToWasbOperator
        from airflow.providers.microsoft.azure.sensors.wasb import WasbBlobSensor

        @task
        def read(ds=None):
            print(WasbHook.get_connection("wasb_default").extra)
            return WasbHook().read_file("results", f"{ds}.csv")

        blob = {"container_name": "results", "blob_name": "{{ ds }}.csv"}
        with DAG("pipeline", **ONCE):
            FileToWasbOperator(
                task_id="upload", file_path=f"{HOME}/result.csv", create_container=True, **blob
            ) >> WasbBlobSensor(task_id="wait", **blob) >> read()
        """,
        timeout=300,
    )

    assert pipeline.result("read") == "naïve"
    assert _KEY not in pipeline.everything_shown()


def test_a_file_goes_to_hdfs_and_back(pipeline):
    pipeline.write("result.csv", "naïve")
    with web_server(hdfs := stand_ins.WebHdfs()) as server:
        pipeline.connect("webhdfs_default", "webhdfs", port=server.port, login="etl")
        pipeline.run(
            """
            from airflow.hooks.webhdfs_hook import WebHDFSHook
            from airflow.sensors import WebHdfsSensor

            @task
            def upload(ds=None):
                WebHDFSHook().load_file(f"{HOME}/result.csv", f"/ads/{ds}.csv")

            @task
            def read(ds=None):
                return WebHDFSHook().read_file(f"/ads/{ds}.csv").decode()

            with DAG("pipeline", **ONCE):
                wait = WebHdfsSensor(task_id="wait", filepath="/ads/{{ ds }}.csv", poke_interval=1)
                [upload(), wait] >> read()
            """,
            timeout=300,
        )

    assert hdfs.files == {"/ads/2024-01-01.csv": "naïve".encode()}
    assert pipeline.result("read") == "naïve"


def test_databricks_runs_are_waited_for_linked_and_explained(pipeline):
    with web_server(jobs := stand_ins.DatabricksJobs("dapi-made-up")) as server:
        place = {"port": server.port, "schema": "http"}
        pipeline.connect("databricks_default", "databricks", password="dapi-made-up", **place)
        pipeline.connect("denied", "databricks", password="not-it", **place)
        pipeline.run(
            """
            from airflow.providers.databricks.operators.databricks import (
                DatabricksSubmitRunOperator as Submit,
            )

            job = {
                "existing_cluster_id": "c1", "polling_period_seconds": 0.2,
                "notebook_task": {"notebook_path": "/model", "base_parameters": {"ds": "{{ ds }}"}},
            }
            with DAG("pipeline", **ONCE):
                Submit(task_id="waited", **job)
                Submit(task_id="deferred", deferrable=True, **job)
                Submit(task_id="failing", **job)
                Submit(task_id="denied", databricks_conn_id="denied", **job)
            """,
            failing=["failing", "denied"],
            timeout=300,
        )

    assert [run["notebook_task"]["base_parameters"]["ds"] for run in jobs.runs] == [
        "2024-01-01"
    ] * 3
    assert "state is now deferred" in pipeline.log("deferred")
    assert "/runs/" in pipeline.links("waited")["See Databricks Job Run"]
    assert "divided by zero" in pipeline.log("failing")
    assert "Invalid token" in pipeline.log("denied")


def test_the_old_bigquery_operator_sends_its_arguments_as_a_job(pipeline):
    with web_server(bigquery := stand_ins.BigQueryJobs()) as server:
        pipeline.env["BIGQUERY_EMULATOR_HOST"] = f"http://127.0.0.1:{server.port}"
        extra = {"is_anonymous": True, "project": "shop"}
        pipeline.connect("gcp", "google_cloud_platform", host=None, extra=extra)
        pipeline.run(
            """
            from airflow.contrib.operators.bigquery_operator import BigQueryOperator

            with DAG("pipeline", **ONCE):
                BigQueryOperator(
                    task_id="query", bigquery_conn_id="gcp", sql=["SELECT '{{ ds }}'", "SELECT 2"],
                    destination_dataset_table="ads.day{{ ds_nodash }}", use_legacy_sql=False,
                    write_disposition="WRITE_TRUNCATE", project_id="shop",
                )
            """,
            timeout=300,
        )

    first, second = (job["configuration"]["query"] for job in bigquery.jobs.values())
    assert (first["query"], second["query"]) == ("SELECT '2024-01-01'", "SELECT 2")
    assert (first["useLegacySql"], first["writeDisposition"]) == (False, "WRITE_TRUNCATE")
    assert list(first["destinationTable"].values()) == ["shop", "ads", "day20240101"]
    assert pipeline.result("query") == list(bigquery.jobs)
