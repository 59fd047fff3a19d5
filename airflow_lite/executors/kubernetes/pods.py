"""The manifest of a launch's pod: the template, then the task's `executor_config`, then ours."""

import hashlib
import json
import re
from typing import Any

import yaml

from airflow_lite.config.settings import Settings
from airflow_lite.core.errors import UserError, suggestion
from airflow_lite.executors.base import Ticket

Manifest = dict[str, Any]

DEPLOYMENT_LABEL = "airflow-lite/deployment"
TOKEN_LABEL = "airflow-lite/token"
KEY_ANNOTATION = "airflow-lite/task"
CONTAINER = "base"

_CONFIG_KEYS = ("pod_override", "pod_template_file", "KubernetesExecutor")
_OLD_KEYS = {
    "annotations": "metadata.annotations",
    "labels": "metadata.labels",
    "namespace": "metadata.namespace",
    "affinity": "spec.affinity",
    "node_selectors": "spec.nodeSelector",
    "service_account_name": "spec.serviceAccountName",
    "tolerations": "spec.tolerations",
    "volumes": "spec.volumes",
    "image": "container.image",
    "image_pull_policy": "container.imagePullPolicy",
    "volume_mounts": "container.volumeMounts",
    "resources": "container.resources",
    "request_cpu": "container.resources.requests.cpu",
    "request_memory": "container.resources.requests.memory",
    "request_ephemeral_storage": "container.resources.requests.ephemeral-storage",
    "limit_cpu": "container.resources.limits.cpu",
    "limit_memory": "container.resources.limits.memory",
    "limit_ephemeral_storage": "container.resources.limits.ephemeral-storage",
}
"""Airflow 1.10's keys under "KubernetesExecutor", with their places in a pod."""
_CONTAINER_LISTS = ("containers", "initContainers")
_LIST_KEYS = {"volumeMounts": "mountPath", "ports": "containerPort"} | dict.fromkeys(
    (*_CONTAINER_LISTS, "env", "volumes", "imagePullSecrets"), "name"
)
"""Lists whose items replace those with the same value of a field."""


def manifest(settings: Settings, ticket: Ticket) -> Manifest:
    config = ticket.executor_config or {}
    _require_known(config, _CONFIG_KEYS, "executor_config")
    pod = base_pod(settings, config.get("pod_template_file") or settings.pod_template_file)
    for layer in (_from_old_keys(config.get("KubernetesExecutor")), config.get("pod_override")):
        pod = _merged(pod, _with_base_container(layer, "pod_override")) if layer else pod
    key = ticket.key
    labels = {name: _label(str(value)) for name, value in key._asdict().items()}
    name = re.sub("[^a-z0-9]+", "-", f"{key.dag_id}-{key.task_id}".lower())[:50].strip("-")
    own = {
        "metadata": {"name": f"{name or 'task'}-{ticket.token[:8]}", "labels": labels},
        "spec": {"containers": [{"name": CONTAINER, "args": ticket.command}]},
    }
    return _merged(pod, own)  # type: ignore[no-any-return]


def signed(pod: Manifest, ticket: Ticket, deployment: str) -> Manifest:
    """Add what lets any scheduler recognise the pod. No template or hook may change it."""
    metadata = {
        "labels": {DEPLOYMENT_LABEL: deployment, TOKEN_LABEL: ticket.token},
        "annotations": {KEY_ANNOTATION: json.dumps(ticket.key)},
    }
    return _merged(pod, {"metadata": metadata, "spec": {"restartPolicy": "Never"}})  # type: ignore[no-any-return]


def base_pod(settings: Settings, template_file: str) -> Manifest:
    container = {
        "name": CONTAINER,
        "env": [{"name": "AIRFLOW_IS_K8S_EXECUTOR_POD", "value": "True"}],
    }
    pod = {
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": {"namespace": settings.kubernetes_namespace},
        "spec": {"containers": [container]},
    }
    if settings.worker_container_repository:
        container["image"] = (
            f"{settings.worker_container_repository}:{settings.worker_container_tag}"
        )
    if not template_file:
        return pod
    try:
        with open(template_file, encoding="utf-8") as file:
            template = _with_base_container(yaml.safe_load(file), template_file)
    except (OSError, yaml.YAMLError) as error:
        raise UserError(f"The pod template {template_file} cannot be read: {error}") from None
    return _merged(template, pod)  # type: ignore[no-any-return]


def _with_base_container(pod: Any, origin: str) -> Manifest:
    """The first container runs the task, whatever it is called, unless another is called base."""
    try:
        containers = (pod.get("spec") or {}).get("containers") or []
        if not containers or any(each.get("name") == CONTAINER for each in containers):
            return dict(pod)
        renamed = [containers[0] | {"name": CONTAINER}, *containers[1:]]
        return {**pod, "spec": {**pod["spec"], "containers": renamed}}
    except (AttributeError, KeyError, TypeError):
        raise UserError(f"{origin} does not describe a pod.") from None


def _from_old_keys(options: Any) -> Manifest | None:
    if not options:
        return None
    _require_known(options, tuple(_OLD_KEYS), 'executor_config["KubernetesExecutor"]')
    pod: Manifest = {"spec": {}, "container": {"name": CONTAINER}}
    for name, value in options.items():
        for part in reversed(_OLD_KEYS[name].split(".")):
            value = {part: value}
        pod = _merged(pod, value)
    pod["spec"]["containers"] = [pod.pop("container")]
    return pod


def _require_known(given: Any, known: tuple[str, ...], where: str) -> None:
    if not isinstance(given, dict):
        raise UserError(f"{where} must be a dict.")
    for name in given.keys() - known:
        raise UserError(f"{where} has the unknown key {name!r}.{suggestion(name, known)}")


def _merged(base: Any, over: Any, field: str = "") -> Any:
    if isinstance(base, dict) and isinstance(over, dict):
        return base | {name: _merged(base.get(name), value, name) for name, value in over.items()}
    if isinstance(base, list) and isinstance(over, list):
        if field in ("tolerations", "envFrom"):
            return base + over
        if key := _LIST_KEYS.get(field):
            items = {item.get(key): item for item in base}
            for item in over:
                earlier = items.get(item.get(key)) if field in _CONTAINER_LISTS else None
                items[item.get(key)] = _merged(earlier, item)
            return list(items.values())
    return base if over is None else over


def _label(text: str) -> str:
    """A label's value has at most 63 plain characters. A digest keeps changed ones apart."""
    safe = re.sub("[^A-Za-z0-9_.-]", "", text)[:63].strip("_.-")
    if safe == text:
        return text
    return f"{safe[:53]}-{hashlib.sha256(text.encode()).hexdigest()[:9]}".lstrip("-")
