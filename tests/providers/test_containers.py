"""What the Docker and Kubernetes providers prepare. No container is started."""

import pytest

pytestmark = [pytest.mark.slow, pytest.mark.timeout(1800)]


def test_task_docker_sends_a_script_that_runs_the_function(pipeline):
    pipeline.run(
        """
        import pickle
        from airflow.providers.docker.operators.docker import DockerOperator

        def run_here(operator, context):
            command = operator.command.replace("/tmp/", f"{HOME}/")
            subprocess.run(command, shell=True, env=os.environ | operator.environment, check=True)
            return pickle.loads((HOME / "script.out").read_bytes())

        DockerOperator.execute = run_here

        @task.docker(image="python:3.11", docker_url="tcp://docker.invalid:1")
        def double(text):
            return text * 2

        with DAG("pipeline", **ONCE):
            double("{{ ds }}")
        """,
        timeout=300,
    )

    assert pipeline.result("double") == "2024-01-012024-01-01"


def test_a_pod_is_labelled_with_its_task_and_passes_through_the_policy(pipeline):
    pipeline.write(
        "config/airflow_local_settings.py",
        """
        def pod_mutation_hook(pod):
            pod.metadata.labels["team"] = "data"
        """,
    )
    pipeline.connect("kubernetes_default", "kubernetes", host=None)

    pipeline.run(
        """
        from airflow.contrib.operators.kubernetes_pod_operator import KubernetesPodOperator

        class Planned(KubernetesPodOperator):
            def execute(self, context):
                self.hook._is_in_cluster = False  # Or it would look for a cluster to find out.
                pod = self.build_pod_request_obj(context)
                return pod.metadata.labels | {"args": pod.spec.containers[0].args}

        with DAG("pipeline", **ONCE):
            Planned(task_id="pod", image="busybox", arguments=["{{ ds }}"], do_xcom_push=True,
                    namespace="etl")
        """,
        timeout=300,
    )

    wanted = {"dag_id": "pipeline", "task_id": "pod", "team": "data", "args": ["2024-01-01"]}
    assert pipeline.result("pod").items() >= wanted.items()
