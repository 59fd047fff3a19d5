"""Reads from a pod's status whether its launch is over, and why."""

import json
from typing import NamedTuple

from airflow_lite.config.settings import Settings
from airflow_lite.executors.base import TicketKey
from airflow_lite.executors.kubernetes.pods import CONTAINER, KEY_ANNOTATION, TOKEN_LABEL, Manifest


class Ending(NamedTuple):
    token: str
    key: TicketKey
    problem: str | None
    """None if the pod's command has ended as it should."""
    is_dead: bool = False
    """The kubelet has seen the container end. A pod on a lost node may still be running."""

    @classmethod
    def of(cls, pod: Manifest, problem: str | None, *, is_dead: bool = False) -> "Ending":
        metadata = pod["metadata"]
        key = TicketKey(*json.loads(metadata["annotations"][KEY_ANNOTATION]))
        sentence = problem and f"The pod {metadata['name']} {problem.rstrip('.')}."
        return cls(metadata["labels"][TOKEN_LABEL], key, sentence, is_dead)


def ending_of(pod: Manifest, age: float, settings: Settings) -> Ending | None:
    """`age` is the seconds for which the pod has been known."""
    status = pod.get("status", {})
    states = {each["name"]: each["state"] for each in status.get("containerStatuses", [])}
    # The container counts, not the phase: a sidecar can keep the pod running.
    ended = states.get(CONTAINER, {}).get("terminated")
    is_dead = bool(ended and ended.get("reason") != "ContainerStatusUnknown")
    if ended or status.get("phase") == "Failed":
        if status.get("reason") == "Evicted":
            return Ending.of(pod, f"was evicted: {status.get('message')}", is_dead=True)
        if disruption := _condition(status, "DisruptionTarget", "True"):
            return Ending.of(pod, f"was evicted: {_reason(disruption)}", is_dead=is_dead)
        if not ended:
            return Ending.of(pod, f"has failed: {_reason(status)}")
        problem = f"exited with code {ended['exitCode']}: {_reason(ended)}"
        return Ending.of(pod, problem if ended["exitCode"] else None, is_dead=is_dead)
    if status.get("phase") == "Pending":
        obstacle = _obstacle(status, age, settings)
        return Ending.of(pod, f"could not start: {obstacle}") if obstacle else None
    return None


def _obstacle(status: Manifest, age: float, settings: Settings) -> str | None:
    containers = (*status.get("initContainerStatuses", ()), *status.get("containerStatuses", ()))
    waits = [each["state"]["waiting"] for each in containers if "waiting" in each["state"]]
    for wait in waits:
        if wait.get("reason") in settings.pod_fatal_reasons:
            return _reason(wait)
    if age <= settings.pod_pending_timeout:
        return None
    cause = _condition(status, "PodScheduled", "False") or next(iter(waits), {})
    return f"it was still pending after {settings.pod_pending_timeout:g} s ({_reason(cause)})"


def _condition(status: Manifest, kind: str, value: str) -> Manifest | None:
    conditions = status.get("conditions", [])
    return next((c for c in conditions if (c["type"], c["status"]) == (kind, value)), None)


def _reason(part: Manifest) -> str:
    return ": ".join(filter(None, (part.get("reason"), part.get("message")))) or "no reason given"
