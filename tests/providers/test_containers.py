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


def test_pods_and_containers_take_the_arguments_of_airflow_1_10(pipeline):
    pipeline.connect("kubernetes_default", "kubernetes", host=None)

    pipeline.run(
        """
        from airflow.contrib.kubernetes.volume import Volume
        from airflow.contrib.kubernetes.volume_mount import VolumeMount
        from airflow.contrib.operators.kubernetes_pod_operator import KubernetesPodOperator
        from airflow.kubernetes.pod import Port
        from airflow.kubernetes.pod_runtime_info_env import PodRuntimeInfoEnv
        from airflow.operators.docker_operator import DockerOperator
        from kubernetes.client import ApiClient

        class Planned(KubernetesPodOperator):
            def execute(self, context):
                self.hook._is_in_cluster = False
                spec = self.build_pod_request_obj(context).spec
                return ApiClient().sanitize_for_serialization(spec) | {"end": self.on_finish_action}

        class Contained(DockerOperator):
            def execute(self, context):
                return [self.auto_remove, dict(self.mounts[0])]

        with DAG("pipeline", **ONCE):
            Planned(
                task_id="pod", image="busybox", namespace="etl", node_selectors={"disk": "ssd"},
                do_xcom_push=True,
                is_delete_operator_pod=False, resources={"request_memory": "1Gi", "limit_gpu": 1},
                volumes=[Volume("data", {"persistentVolumeClaim": {"claimName": "lake"}})],
                volume_mounts=[VolumeMount("data", "/data", None, True)], ports=[Port("web", 80)],
                pod_runtime_info_envs=[PodRuntimeInfoEnv("NODE", "spec.nodeName")],
            )
            Contained(task_id="box", image="busybox", auto_remove=True, volumes=["/in:/data:ro"])
        """,
        timeout=300,
    )

    pod = pipeline.result("pod")
    container = pod["containers"][0]
    assert (pod["nodeSelector"], "keep_pod" in str(pod["end"])) == ({"disk": "ssd"}, True)
    assert {"name": "data", "persistentVolumeClaim": {"claimName": "lake"}} in pod["volumes"]
    assert container["resources"] == {
        "requests": {"memory": "1Gi"},
        "limits": {"nvidia.com/gpu": "1"},
    }
    assert {"name": "data", "mountPath": "/data", "readOnly": True} in container["volumeMounts"]
    assert container["ports"] == [{"name": "web", "containerPort": 80}]
    assert container["env"][0]["valueFrom"] == {"fieldRef": {"fieldPath": "spec.nodeName"}}
    mount = {"Target": "/data", "Source": "/in", "Type": "bind", "ReadOnly": True}
    assert pipeline.result("box") == ["success", mount]
