"""Cluster policies: the deployment's own functions that check and change every DAG and task."""

import importlib.util
import pkgutil
from collections.abc import Callable
from functools import cache
from typing import Any

from airflow_lite.config.settings import Settings, current_settings
from airflow_lite.sdk import entry_points
from airflow_lite.sdk.dag import DAG
from airflow_lite.sdk.exceptions import AirflowClusterPolicyError, AirflowClusterPolicySkipDag
from airflow_lite.sdk.priority import FutureInstance

_LOCAL_SETTINGS = "airflow_local_settings"
_PLACEMENT = ("queue", "pool", "pool_slots", "priority_weight")


def sources() -> list[str]:
    """Return the modules that may hold policies, without importing them."""
    return _found(current_settings())


@cache
def _found(settings: Settings) -> list[str]:
    local = [_LOCAL_SETTINGS] if importlib.util.find_spec(_LOCAL_SETTINGS) else []
    return local + entry_points.declared("airflow.policy")


def apply_policies(dags: dict[str, DAG]) -> dict[str, DAG]:
    """Return the DAGs that no policy skips. A violation is raised, and so fails the file."""
    if not sources():
        return dags
    holders = [pkgutil.resolve_name(source) for source in sources()]

    def named(*names: str) -> list[Callable[[Any], None]]:
        return [getattr(holder, n) for holder in holders for n in names if hasattr(holder, n)]

    for_dags, for_tasks = named("dag_policy"), named("task_policy", "policy")
    for_tasks += [_on_task(hook) for hook in named("task_instance_mutation_hook")]
    return {dag_id: dag for dag_id, dag in dags.items() if _admit(dag, for_dags, for_tasks)}


def pod_mutation_hook(pod: Any) -> None:
    """The Kubernetes provider calls this with each pod that it is about to start."""
    for holder in map(pkgutil.resolve_name, sources()):
        if hook := getattr(holder, "pod_mutation_hook", None):
            hook(pod)


def _admit(dag: DAG, for_dags: list[Any], for_tasks: list[Any]) -> bool:
    try:
        for policy in for_dags:
            policy(dag)
        for task in dag.tasks:
            for policy in for_tasks:
                policy(task)
    except AirflowClusterPolicySkipDag:
        return False
    return True


def _on_task(hook: Callable[[Any], None]) -> Callable[[Any], None]:
    """The scheduler runs no user code, so the hook is asked beforehand about each try."""

    def placement(task: Any, tries_made: int) -> dict[str, Any]:
        hook(instance := FutureInstance.of(task, tries_made, "task_instance_mutation_hook"))
        return {name: getattr(instance, name) for name in _PLACEMENT}

    def policy(task: Any) -> None:
        first, later = placement(task, 0), placement(task, 1)
        vars(task).update(first)
        varying = {name for name in _PLACEMENT if later[name] != first[name]}
        if varying - {"queue"}:
            raise AirflowClusterPolicyError(
                f"task_instance_mutation_hook gives retries another {min(varying - {'queue'})}, "
                "but only the queue can differ from try to try."
            )
        task.retry_queue = later["queue"] if varying else None

    return policy
