"""Calls the deployment's `pod_mutation_hook` in a child, since the scheduler runs no user code."""

import importlib.machinery
import json
import os
import select
import subprocess
import sys
from typing import Any

from airflow_lite.config.settings import Settings
from airflow_lite.core.errors import UserError

_MODULE = "airflow_local_settings"


class MutationHook:
    def __init__(self, settings: Settings) -> None:
        self._seconds = settings.dagbag_import_timeout or None
        folders = [*sys.path, *map(str, settings.import_folders)]
        self._may_exist = importlib.machinery.PathFinder.find_spec(_MODULE, folders) is not None
        self._process: subprocess.Popen[str] | None = None

    def apply(self, pod: dict[str, Any]) -> dict[str, Any]:
        if not self._may_exist:
            return pod
        if self._process is None or self._process.poll() is not None:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                text=True,
            )
        replies = self._process.stdout
        print(json.dumps(pod, default=str), file=self._process.stdin, flush=True)
        line = replies and select.select([replies], [], [], self._seconds)[0] and replies.readline()
        if not line:
            self.close()
            raise UserError("pod_mutation_hook has crashed, or has not returned in time.")
        if isinstance(reply := json.loads(line), str):
            raise UserError(f"pod_mutation_hook raised {reply}")
        return dict(reply)

    def close(self) -> None:
        if self._process:
            self._process.kill()
            self._process.communicate()
        self._process = None


def _serve() -> None:
    from kubernetes.client import ApiClient

    replies = open(os.dup(1), "w")  # noqa: SIM115
    os.dup2(2, 1)  # For what the hook prints.
    sys.path += map(str, Settings().import_folders)
    codec = ApiClient()
    for line in sys.stdin:
        try:
            reply = json.loads(line)
            if hook := getattr(importlib.import_module(_MODULE), "pod_mutation_hook", None):
                # The public method differs between the client's versions.
                hook(pod := codec._ApiClient__deserialize(reply, "V1Pod"))
                reply = codec.sanitize_for_serialization(pod)
        except Exception as error:
            reply = repr(error)
        print(json.dumps(reply), file=replies, flush=True)


if __name__ == "__main__":
    _serve()
