"""Joins the cluster's thread to the scheduler, and stores why pods have failed."""

import hashlib
from collections.abc import Collection

from airflow_lite.config.review import given_settings
from airflow_lite.config.settings import Settings
from airflow_lite.core.errors import UserError
from airflow_lite.executors.base import BaseExecutor, Ticket
from airflow_lite.executors.kubernetes import pods
from airflow_lite.executors.kubernetes.cluster import Cluster, connect
from airflow_lite.executors.kubernetes.endings import Ending
from airflow_lite.store import jobs, losses
from airflow_lite.worker.log_paths import add_to_log

_ADOPTION_SECONDS = 2
_OLD_SECTIONS = [
    f"kubernetes_{name}"
    for name in ("annotations", "environment_variables", "labels", "node_selectors", "secrets")
]


class KubernetesExecutor(BaseExecutor):
    is_remote = True

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        if not (settings.pod_template_file or settings.worker_container_repository):
            raise UserError(
                "KubernetesExecutor needs [kubernetes_executor] pod_template_file, or an image in "
                "worker_container_repository."
            )
        for given in given_settings(settings.source):
            if given.section in _OLD_SECTIONS:
                raise UserError(
                    f"The section [{given.section}] is not supported. Describe the pod in "
                    "[kubernetes_executor] pod_template_file."
                )
        pods.base_pod(settings, settings.pod_template_file)
        self._settings, self._api = settings, connect(settings)

    def start(self) -> None:
        url = self.store.url
        deployment = hashlib.sha256(f"{url.host}/{url.database}".encode()).hexdigest()[:16]
        self._cluster = Cluster(self._settings, self._api, deployment, self.wake)

    def adopted_tokens(self) -> Collection[str]:
        self._cluster.was_listed.wait(_ADOPTION_SECONDS)
        return self._cluster.tokens

    def submit(self, tickets: list[Ticket]) -> None:
        if tickets:
            self._cluster.create_soon(tickets)
        endings = self._cluster.endings
        while endings:
            self._settle(endings[0])
            endings.popleft()

    def end(self) -> None:
        self._cluster.close()

    def _settle(self, ending: Ending) -> None:
        store = self.store
        with store.planning() as db:
            holder = losses.holder_of(db, ending.token)
            if holder and holder.is_unclaimed:
                self.failures[ending.token] = ending.problem or (
                    "The task's pod ended without running it. Check that the pod has the same "
                    "[database] sql_alchemy_conn, and that its command passes on its arguments."
                )
                return
            log_path = ending.problem and losses.log_of_try(db, *ending.key)
            if log_path and ending.problem:  # Before the try fails, so that its log is complete.
                add_to_log(str(store.settings.base_log_folder / log_path), ending.problem)
            if holder and ending.is_dead:
                jobs.bury_with_its_tasks(store, db, holder.job_id)
        if log_path:
            self.supervisor.upload_log(log_path)
        if holder:
            store.ring("supervisor")
