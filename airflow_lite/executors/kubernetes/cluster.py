"""Makes, follows and deletes pods, in a thread: a slow API server must hold up no scheduling."""

import json
import logging
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from typing import Any

from kubernetes import client, config
from kubernetes.client.exceptions import ApiException
from urllib3.exceptions import HTTPError

from airflow_lite.config.settings import Settings
from airflow_lite.core.errors import UserError
from airflow_lite.executors.base import Ticket
from airflow_lite.executors.kubernetes import pods
from airflow_lite.executors.kubernetes.endings import Ending, ending_of
from airflow_lite.executors.kubernetes.mutation import MutationHook
from airflow_lite.executors.kubernetes.pods import Manifest

log = logging.getLogger(__name__)

_POLL_SECONDS = 1
_REQUEST = {"_preload_content": False, "_request_timeout": (3, 20)}
_DONE_LABEL = "airflow-lite/done"
# A conflict is a lost race to update a quota's count, and 0 is no answer.
_PASSING = (0, HTTPStatus.UNAUTHORIZED, HTTPStatus.CONFLICT, HTTPStatus.TOO_MANY_REQUESTS)


def connect(settings: Settings) -> Any:
    configuration = client.Configuration()
    try:
        if settings.kubernetes_in_cluster:
            config.load_incluster_config(configuration)
        else:
            file, context = settings.kubernetes_config_file or None, settings.kubernetes_context
            config.load_kube_config(file, context, configuration)
    except config.ConfigException as error:
        raise UserError(
            f"The Kubernetes cluster cannot be found: {error} Outside a cluster, set "
            "[kubernetes_executor] in_cluster = False and config_file."
        ) from None
    configuration.retries = 0
    if not settings.kubernetes_verify_ssl:
        configuration.verify_ssl = False
    return client.CoreV1Api(client.ApiClient(configuration))


class Cluster:
    def __init__(
        self, settings: Settings, api: Any, deployment: str, wake: Callable[[], None]
    ) -> None:
        self.endings: deque[Ending] = deque()
        """For the scheduler's thread to take."""
        self.was_listed = threading.Event()
        self._settings, self._api, self._deployment, self._wake = settings, api, deployment, wake
        self._namespaces = {settings.kubernetes_namespace, *settings.kubernetes_more_namespaces}
        self._hook = MutationHook(settings)
        self._unsent: deque[tuple[float, Ticket]] = deque()
        self._known: dict[str, tuple[float, Manifest]] = {}
        self._reported: set[str] = set()
        self._has_work, self._is_stopping = threading.Event(), False
        threading.Thread(target=self._work, name="kubernetes", daemon=True).start()

    @property
    def tokens(self) -> list[str]:
        """Those that have a pod."""
        return list(self._known)

    def create_soon(self, tickets: list[Ticket]) -> None:
        self._unsent.extend((time.monotonic(), ticket) for ticket in tickets)
        self._has_work.set()

    def close(self) -> None:
        """The pods run on, and the next scheduler adopts them."""
        self._is_stopping = True
        self._has_work.set()

    def _work(self) -> None:
        while not self._is_stopping:
            self._has_work.clear()
            next_round = time.monotonic() + _POLL_SECONDS
            for job in (self._review, self._create_all):
                try:
                    job()
                except Exception as error:
                    log.warning("Kubernetes will be asked again: %s", _message(error))
            if self.endings:
                self._wake()
            self._has_work.wait(next_round - time.monotonic())
        self._hook.close()

    def _create_all(self) -> None:
        for _ in range(len(self._unsent)):
            queued_at, ticket = entry = self._unsent.popleft()
            if (
                self._is_stopping
                or time.monotonic() - queued_at > self._settings.task_queued_timeout
            ):
                continue  # Its token is void by now.
            try:
                self._create(ticket)
            except Exception as error:
                if _may_pass(error):
                    self._unsent.append(entry)
                    raise
                problem = f"The task's pod could not be made: {_message(error)}"
                self.endings.append(Ending(ticket.token, ticket.key, problem))

    def _create(self, ticket: Ticket) -> None:
        pod = self._hook.apply(pods.manifest(self._settings, ticket))
        pod = pods.signed(pod, ticket, self._deployment)
        namespace = pod["metadata"]["namespace"]
        try:
            self._api.create_namespaced_pod(namespace, pod, **_REQUEST).read()
        except ApiException as error:
            if _said(error, "reason") != "AlreadyExists":  # An earlier request got through.
                raise
        self._namespaces.add(namespace)
        self._known[ticket.token] = (time.monotonic(), pod)

    def _review(self) -> None:
        if self.was_listed.is_set() and not self._known:
            return
        now, before = time.monotonic(), self._known
        listed = {pod["metadata"]["labels"][pods.TOKEN_LABEL]: pod for pod in self._list()}
        self._known = {t: (before.get(t, (now,))[0], pod) for t, pod in listed.items()}
        self.was_listed.set()
        for token in before.keys() - listed.keys() - self._reported:
            self.endings.append(Ending.of(before[token][1], "was deleted"))
        self._reported &= listed.keys()
        for token, (since, pod) in self._known.items():
            if ending := ending_of(pod, now - since, self._settings):
                if token not in self._reported:
                    self._reported.add(token)
                    self.endings.append(ending)
                self._clean_up(pod, ending)

    def _list(self) -> list[Manifest]:
        wanted = {"label_selector": f"{pods.DEPLOYMENT_LABEL}={self._deployment},!{_DONE_LABEL}"}
        replies = (self._api.list_namespaced_pod(n, **wanted, **_REQUEST) for n in self._namespaces)
        return [pod for reply in replies for pod in json.loads(reply.read())["items"]]

    def _clean_up(self, pod: Manifest, ending: Ending) -> None:
        settings, place = self._settings, (pod["metadata"]["name"], pod["metadata"]["namespace"])
        is_unwanted = settings.delete_pods and (settings.delete_failed_pods or not ending.problem)
        with suppress(ApiException):  # If it is still there, it is met again in the next round.
            if is_unwanted or pod["status"]["phase"] == "Pending":
                self._api.delete_namespaced_pod(*place, **_REQUEST).read()
            else:
                done = {"metadata": {"labels": {_DONE_LABEL: "true"}}}
                self._api.patch_namespaced_pod(*place, done, **_REQUEST).read()


def _may_pass(error: Exception) -> bool:
    if not isinstance(error, ApiException):
        return isinstance(error, HTTPError)
    return error.status in _PASSING or error.status >= 500 or "exceeded quota" in _message(error)


def _message(error: Exception) -> str:
    return _said(error, "message") or " ".join(str(error).split())


def _said(error: Exception, field: str) -> str | None:
    """Return a field of the API server's reply."""
    with suppress(AttributeError, KeyError, TypeError, ValueError):
        return str(json.loads(error.body)[field])  # type: ignore[attr-defined]
    return None
