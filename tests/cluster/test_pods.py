import io
import json
from contextlib import closing

import pytest
from kubernetes.client import ApiException

from airflow_lite.config.settings import Settings
from airflow_lite.executors.base import Ticket, TicketKey
from airflow_lite.executors.kubernetes.cluster import Cluster
from airflow_lite.executors.kubernetes.endings import ending_of
from airflow_lite.executors.kubernetes.pods import manifest, signed
from tests.support.waiting import wait_for

KEY = TicketKey("_Dag." + "x" * 240, "é", "manual__2024-01-01T00:00:00+00:00", 1, -1)
TOKEN = "0123456789abcdef" * 2


@pytest.fixture
def settings(tmp_path):
    (tmp_path / "pod.yaml").write_text("""
        spec:
          restartPolicy: Always
          containers:
            - {name: main, image: ours, env: [{name: A, valueFrom: {}}, {name: B, value: b}]}
            - {name: proxy, image: theirs}
    """)
    template = {"AIRFLOW__KUBERNETES__POD_TEMPLATE_FILE": str(tmp_path / "pod.yaml")}
    return Settings({"AIRFLOW_HOME": str(tmp_path), **template})


def pod_for(settings, config=None):
    ticket = Ticket(TOKEN, KEY, "default", config)
    return signed(manifest(settings, ticket), ticket, "deployment")


def test_any_ids_give_a_valid_name_and_labels(settings):
    metadata = pod_for(settings)["metadata"]
    assert metadata["name"] == f"dag-{'x' * 45}-01234567"
    for value in metadata["labels"].values():
        assert len(value) <= 63 and value.isascii() and value[0].isalnum() and value[-1].isalnum()


def test_an_override_is_merged_into_the_template_by_name(settings):
    override = {"spec": {"containers": [{"name": "base", "env": [{"name": "A", "value": "a"}]}]}}
    spec = pod_for(settings, {"pod_override": override})["spec"]
    base, proxy = spec["containers"]
    assert (base["image"], base["args"][-1], proxy["image"]) == ("ours", TOKEN, "theirs")
    assert base["env"][:2] == [{"name": "A", "value": "a"}, {"name": "B", "value": "b"}]
    assert spec["restartPolicy"] == "Never"


def state(**of_base):
    return {"containerStatuses": [{"name": "base", "state": of_base}]}


@pytest.mark.parametrize(
    ("status", "problem", "is_dead"),
    [
        ({"phase": "Running", **state(terminated={"exitCode": 0})}, None, True),
        (state(terminated={"exitCode": 137, "reason": "OOMKilled"}), "OOMKilled", True),
        ({"phase": "Failed", "reason": "NodeLost", **state(running={})}, "NodeLost", False),
        (state(terminated={"exitCode": 137, "reason": "ContainerStatusUnknown"}), "137", False),
    ],
)
def test_only_the_kubelets_word_proves_a_pod_dead(settings, status, problem, is_dead):
    ending = ending_of(pod_for(settings) | {"status": status}, 0, settings)
    assert (ending.key, ending.is_dead) == (KEY, is_dead)
    assert problem in ending.problem if problem else ending.problem is None


class ConflictingApi:
    """Answers the first request for a pod with status 409."""

    def __init__(self, reason):
        self.reason, self.requests, self.pods = reason, 0, []

    def create_namespaced_pod(self, namespace, pod, **_):
        self.requests += 1
        if self.requests > 1 or self.reason == "AlreadyExists":
            self.pods.append(pod)
        if self.requests > 1:
            return io.BytesIO()
        error = ApiException(409)
        error.body = json.dumps({"reason": self.reason, "message": "..."}).encode()
        raise error

    def list_namespaced_pod(self, namespace, **_):
        return io.StringIO(json.dumps({"items": self.pods}))


@pytest.mark.parametrize(("reason", "requests"), [("AlreadyExists", 1), ("Conflict", 2)])
def test_a_pod_is_asked_for_again_after_a_race_for_the_quota(settings, reason, requests):
    api = ConflictingApi(reason)
    with closing(Cluster(settings, api, "deployment", lambda: None)) as cluster:
        cluster.create_soon([Ticket(TOKEN, KEY, "default")])
        wait_for(lambda: cluster.tokens)
        assert (api.requests, len(api.pods), list(cluster.endings)) == (requests, 1, [])
