"""S3, EMR and Secrets Manager, on moto."""

import json

import pytest

from tests.providers.environments import run

_LOGIN = {"login": "testing", "password": "a-made-up-secret"}


@pytest.fixture
def pipeline(pipeline, moto):
    pipeline.connect("aws_default", "aws", host=None, extra=moto, **_LOGIN)
    pipeline.env["AWS_ENDPOINT_URL"] = moto["endpoint_url"]  # For any client without a Connection.
    return pipeline


def test_files_go_through_s3_and_steps_through_emr(pipeline):
    pipeline.write("result.csv", "naïve")

    states = pipeline.run(
        """
        from airflow.contrib.operators.emr_add_steps_operator import EmrAddStepsOperator
        from airflow.contrib.sensors.emr_step_sensor import EmrStepSensor
        from airflow.hooks.S3_hook import S3Hook
        from airflow.providers.amazon.aws.operators.emr import (
            EmrCreateJobFlowOperator, EmrTerminateJobFlowOperator,
        )
        from airflow.providers.amazon.aws.operators.s3 import S3CreateBucketOperator
        from airflow.providers.amazon.aws.operators.s3_copy_object import S3CopyObjectOperator
        from airflow.providers.amazon.aws.sensors.s3 import S3KeySensor, S3PrefixSensor
        from airflow.providers.amazon.aws.transfers.local_to_s3 import LocalFilesystemToS3Operator

        CLUSTER = {
            "Name": "nightly", "ReleaseLabel": "emr-7.1.0", "LogUri": "s3://lake/logs",
            "JobFlowRole": "EMR_EC2_DefaultRole", "ServiceRole": "EMR_DefaultRole",
            "Instances": {"MasterInstanceType": "m5.xlarge", "KeepJobFlowAliveWhenNoSteps": True},
        }
        STEP = {"Name": "model", "HadoopJarStep": {"Jar": "model.jar", "Args": ["{{ ds }}"]}}

        @task
        def read(bucket):
            return S3Hook().read_key("copy.csv", bucket)

        with DAG("pipeline", **ONCE):
            key = "s3://lake/{{ ds }}/result.csv"
            (
                S3CreateBucketOperator(task_id="bucket", bucket_name="lake")
                >> LocalFilesystemToS3Operator(
                    task_id="upload", filename=f"{HOME}/result.csv", dest_key=key
                )
                >> S3KeySensor(task_id="key", bucket_key=key)
                >> S3PrefixSensor(task_id="prefix", bucket_name="lake", prefix="{{ ds }}")
                >> S3CopyObjectOperator(
                    task_id="copy", source_bucket_key=key, dest_bucket_key="s3://lake/copy.csv"
                )
                >> [read("lake"), read.override(task_id="lost", retries=1, retry_delay=0)("void")]
            )
            cluster = EmrCreateJobFlowOperator(
                task_id="cluster", emr_conn_id=None, job_flow_overrides=CLUSTER
            ).output
            steps = EmrAddStepsOperator(task_id="steps", job_flow_id=cluster, steps=[STEP])
            # A step on moto never gets beyond its start.
            steps >> EmrStepSensor(
                task_id="step", job_flow_id=cluster, step_id="{{ ti.xcom_pull('steps')[0] }}",
                target_states=["STARTING", "RUNNING"],
            ) >> EmrTerminateJobFlowOperator(task_id="end", job_flow_id=cluster)
        """,
        failing=["lost"],
    )

    assert pipeline.result("read") == "naïve"
    assert states["lost"] == "failed 2"
    assert "ClientError" in pipeline.log("lost") or "NoSuchBucket" in pipeline.log("lost")
    assert pipeline.result("cluster") in pipeline.links("cluster")["EMR Cluster"]
    assert _LOGIN["password"] not in pipeline.everything_shown()


def test_connections_and_variables_come_from_secrets_manager(pipeline, moto, everyday_programs):
    client = moto | {"aws_access_key_id": "testing", "aws_secret_access_key": _LOGIN["password"]}
    secrets = {
        "airflow/connections/vaulted": "postgresql://etl:from-the-vault@db.invalid/sales",
        "airflow/variables/region": "north",
    }
    store = f"""
import boto3
for name, text in {secrets}.items():
    boto3.client("secretsmanager", **{client}).create_secret(Name=name, SecretString=text)
"""
    run(everyday_programs / "python", "-c", store, env=pipeline.env)
    pipeline.env |= {
        "AIRFLOW__SECRETS__BACKEND": "airflow.providers.amazon.aws.secrets.secrets_manager"
        ".SecretsManagerBackend",
        "AIRFLOW__SECRETS__BACKEND_KWARGS": json.dumps(client),
        "AIRFLOW_VAR_LOCAL": "here",
    }

    pipeline.run("""
        with DAG("pipeline", **ONCE):
            BashOperator(
                task_id="show",
                bash_command="echo {{ conn.vaulted.login }} {{ conn.vaulted.password }} "
                "{{ var.value.region }} {{ var.value.local }}; echo",
            )
    """)

    assert "etl *** north here" in pipeline.log("show")
    assert "from-the-vault" not in pipeline.everything_shown()
