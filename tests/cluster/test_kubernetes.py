from contextlib import closing

import pytest

from tests.support.kubernetes import IMAGE, ApiServer, Kubelet
from tests.support.waiting import wait_for

pytestmark = pytest.mark.slow

TEMPLATE = f"""
metadata:
  labels: {{team: data}}
spec:
  containers:
    - name: base
      image: {IMAGE}
      env: [{{name: ORIGIN, value: template}}]
"""
HELD = """
with DAG("held", **ONCE):
    for name in "ab":
        task(lambda: hold("held"), task_id=name)()
"""


@pytest.fixture(scope="module")
def api_server():
    with closing(ApiServer()) as server:
        yield server


@pytest.fixture
def kubelet(api_server, machines, tmp_path):
    namespace = api_server.new_namespace()
    (tmp_path / "pod.yaml").write_text(TEMPLATE)
    machines.settings |= {
        "core__executor": "KubernetesExecutor",
        "kubernetes_executor__in_cluster": False,
        "kubernetes_executor__config_file": api_server.config_file,
        "kubernetes_executor__namespace": namespace,
        "kubernetes_executor__pod_template_file": tmp_path / "pod.yaml",
        "logging__remote_base_log_folder": f"file://{tmp_path}/bucket",
    }
    with closing(Kubelet(api_server.api, namespace, machines.add)) as stand_in:
        yield stand_in


def test_each_try_gets_a_pod_of_its_own_making_which_is_then_deleted(machines, kubelet):
    machines.add_dag(
        "shaped",
        """
        from kubernetes.client import models as k8s

        def work(ti):
            note("origins", f"{ti.task_id} {os.environ['ORIGIN']}")
            assert ti.task_id != "Retried_Task" or ti.try_number == 2

        container = k8s.V1Container(name="base", env=[k8s.V1EnvVar(name="ORIGIN", value="task")])
        configs = {
            "Retried_Task": None,
            "new": {"pod_override": k8s.V1Pod(spec=k8s.V1PodSpec(containers=[container]))},
            "old": {"KubernetesExecutor": {"limit_memory": "128Mi"}},
        }
        with DAG("shaped", default_args={"retries": 1, "retry_delay": 0}, **ONCE):
            for name, config in configs.items():
                PythonOperator(task_id=name, python_callable=work, executor_config=config)
        """,
    )
    center = machines.add()
    center.write(
        "config/airflow_local_settings.py",
        """
        def pod_mutation_hook(pod):
            print("This must not disturb the reply.")
            pod.metadata.labels["hooked"] = pod.metadata.labels["team"]
        """,
    )
    center.start()
    assert center.wait_for_runs("shaped") == ["success"]
    origins = ["Retried_Task template"] * 2 + ["new task", "old template"]
    assert sorted(machines.notes("origins")) == origins
    pods = {pod["metadata"]["labels"]["task_id"]: pod for pod, _ in kubelet.started.values()}
    assert len(kubelet.started) == 4
    assert pods["old"]["spec"]["containers"][0]["resources"]["limits"] == {"memory": "128Mi"}
    assert {pod["metadata"]["labels"]["hooked"] for pod in pods.values()} == {"data"}
    wait_for(lambda: not kubelet.pods(), "the pods to be deleted")


def test_a_new_scheduler_adopts_pods_that_wait_and_cleans_up_after_them(machines, kubelet):
    machines.add_dag("held", HELD)
    center, kubelet.is_paused = machines.add(), True
    scheduler = center.start()
    wait_for(lambda: len(kubelet.pods()) == 2)
    names, owners = set(kubelet.pods()), center.query("SELECT job_id FROM task_instance")
    scheduler.kill()
    center.start()
    wait_for(lambda: center.query("SELECT job_id FROM task_instance") != owners)
    kubelet.is_paused = False
    wait_for(lambda: len(machines.notes("held")) == 2)
    for _, machine in kubelet.started.values():
        machine.release("held")
    assert center.wait_for_runs("held") == ["success"]
    assert set(kubelet.started) == names
    wait_for(lambda: not kubelet.pods(), "the pods to be deleted")


def test_the_log_says_why_a_pod_could_not_start(machines, kubelet):
    machines.add_dag(
        "broken",
        """
        configs = {
            "image": {"KubernetesExecutor": {"image": "missing:1"}},
            "invalid": {"KubernetesExecutor": {"limit_memory": "plenty"}},
            "mistyped": {"pod_overide": {}},
            "crashing": {"pod_override": {"spec": {"containers": [{"command": ["false"]}]}}},
        }
        with DAG("broken", **ONCE):
            for name, config in configs.items():
                task(lambda: 1, task_id=name, executor_config=config)()
        """,
    )
    center = machines.add()
    center.start()
    assert center.wait_for_runs("broken") == ["failed"]
    assert "ErrImagePull: missing:1 was not found" in center.log_of("broken", "image")
    assert "quantities must match" in center.log_of("broken", "invalid")
    assert "Did you mean 'pod_override'" in center.log_of("broken", "mistyped")
    assert "exited with code 1" in center.log_of("broken", "crashing")
    wait_for(lambda: [name.split("-")[1] for name in kubelet.pods()] == ["crashing"])


def test_a_pod_that_stays_pending_fails_its_try(machines, kubelet):
    machines.add_dag("held", HELD)
    kubelet.is_paused = True
    center = machines.add(kubernetes_executor__worker_pods_pending_timeout=1)
    center.start()
    assert center.wait_for_runs("held") == ["failed"]
    assert "still pending after 1 s" in center.log_of("held", "a")


def test_an_evicted_task_fails_without_waiting_for_its_lease(machines, kubelet):
    machines.add_dag("held", HELD)
    center = machines.add()
    center.start()
    wait_for(lambda: len(machines.notes("held")) == 2)
    evicted, spared = sorted(kubelet.started)
    kubelet.evict(evicted, "The node was low on memory.")
    kubelet.started[spared][1].release("held")
    assert center.wait_for_runs("held") == ["failed"]
    assert center.task_states("held") == {"a": "failed 1", "b": "success 1"}
    elsewhere = machines.add()
    reason = "was evicted: The node was low on memory."
    wait_for(lambda: reason in elsewhere.cli("tasks", "logs", "held", "a", check=False).stdout)
