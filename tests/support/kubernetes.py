"""A real kube-apiserver and etcd on loopback, with a stand-in for the kubelet."""

import json
import os
import secrets
import shutil
import signal
import subprocess
import tempfile
import threading
from contextlib import suppress
from pathlib import Path

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from kubernetes import client, config
from urllib3.exceptions import HTTPError

from tests.support.waiting import free_port, require_program, wait_for

IMAGE = "airflow-lite:test"
"""The only image that the stand-in can pull."""


class ApiServer:
    """Its programs are conda-forge's kubernetes-server and etcd, looked for on PATH."""

    def __init__(self):
        programs = [require_program(name) for name in ("etcd", "kube-apiserver")]
        self._folder = folder = Path(tempfile.mkdtemp(prefix="kubernetes-"))
        self.config_file = folder / "kubeconfig"
        etcd, peers, port = f"http://127.0.0.1:{free_port()}", free_port(), free_port()
        self._write_credentials(port)
        etcd_flags = {
            "data-dir": folder / "etcd",
            "listen-client-urls": etcd,
            "advertise-client-urls": etcd,
            "listen-peer-urls": f"http://127.0.0.1:{peers}",
            "unsafe-no-fsync": "true",
        }
        server_flags = {
            "etcd-servers": etcd,
            "bind-address": "127.0.0.1",
            "advertise-address": "127.0.0.1",
            "secure-port": port,
            "cert-dir": folder,
            "token-auth-file": folder / "tokens",
            "service-account-issuer": "https://127.0.0.1",
            "service-account-key-file": folder / "key",
            "service-account-signing-key-file": folder / "key",
            "service-cluster-ip-range": "10.0.0.0/24",
            "endpoint-reconciler-type": "none",
            "disable-admission-plugins": "ServiceAccount",
        }
        with (folder / "servers.log").open("wb") as log:
            self._processes = [
                subprocess.Popen([program, *(f"--{k}={v}" for k, v in flags.items())], stderr=log)
                for program, flags in zip(programs, (etcd_flags, server_flags), strict=True)
            ]
        wait_for((folder / "apiserver.key").exists, "the API server's certificate")
        configuration = client.Configuration(retries=0)
        config.load_kube_config(str(self.config_file), client_configuration=configuration)
        self.api = client.CoreV1Api(client.ApiClient(configuration))

    def new_namespace(self):
        name = f"test-{secrets.token_hex(4)}"

        def create():
            with suppress(HTTPError, client.ApiException):
                return self.api.create_namespace({"metadata": {"name": name}})

        wait_for(create, "the API server", timeout=120)
        return name

    def close(self):
        for process in self._processes:
            process.kill()
            process.wait()
        shutil.rmtree(self._folder)

    def _write_credentials(self, port):
        token, key = secrets.token_hex(), rsa.generate_private_key(65537, 2048)
        form = serialization.Encoding.PEM, serialization.PrivateFormat.TraditionalOpenSSL
        (self._folder / "key").write_bytes(key.private_bytes(*form, serialization.NoEncryption()))
        (self._folder / "tokens").write_text(f"{token},test,test,system:masters\n")
        authority = str(self._folder / "apiserver.crt")
        cluster = {"server": f"https://127.0.0.1:{port}", "certificate-authority": authority}
        content = {
            "clusters": [{"name": "test", "cluster": cluster}],
            "users": [{"name": "test", "user": {"token": token}}],
            "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
            "current-context": "test",
        }
        self.config_file.write_text(json.dumps(content))


class Kubelet:
    """Runs the command of each pod on a machine of its own, and reports the pod's status."""

    def __init__(self, api, namespace, new_machine):
        self.is_paused = False
        self.started = {}
        """By pod name: its manifest and its machine."""
        self._api, self._namespace, self._new_machine = api, namespace, new_machine
        self._running, self._turn = {}, threading.Lock()
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._work)
        self._thread.start()

    def pods(self):
        reply = self._api.list_namespaced_pod(self._namespace, _preload_content=False)
        return {pod["metadata"]["name"]: pod for pod in json.loads(reply.read())["items"]}

    def evict(self, name, message):
        with self._turn:
            self.started[name][1].close()
            self._running.pop(name).wait()
            self._report(name, "Failed", _ended(137), reason="Evicted", message=message)

    def close(self):
        self._stop.set()
        self._thread.join()
        for process in self._running.values():
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()

    def _work(self):
        while not self._stop.wait(0.1):
            with self._turn, suppress(client.ApiException):
                for name, pod in self.pods().items():
                    if name in self._running:
                        self._follow(name)
                    elif name not in self.started and not self.is_paused:
                        self._start(name, pod)

    def _start(self, name, pod):
        container, machine = pod["spec"]["containers"][0], self._new_machine()
        self.started[name] = (pod, machine)
        if container["image"] != IMAGE:
            waiting = {"reason": "ErrImagePull", "message": f"{container['image']} was not found"}
            self._report(name, "Pending", {"waiting": waiting})
            return
        env = machine.env | {each["name"]: each["value"] for each in container["env"]}
        command = [*container.get("command", ()), *container["args"]]
        self._running[name] = subprocess.Popen(command, env=env, start_new_session=True)
        self._report(name, "Running", {"running": {}})

    def _follow(self, name):
        if (code := self._running[name].poll()) is not None:
            del self._running[name]
            self._report(name, "Failed" if code else "Succeeded", _ended(code))

    def _report(self, name, phase, state, **more):
        container = {"name": "base", "image": IMAGE, "imageID": "", "restartCount": 0}
        statuses = [container | {"ready": phase == "Running", "state": state}]
        status = {"phase": phase, "containerStatuses": statuses, **more}
        change = [{"op": "replace", "path": "/status", "value": status}]
        self._api.patch_namespaced_pod_status(name, self._namespace, change)


def _ended(code):
    return {"terminated": {"exitCode": code, "reason": "Error" if code else "Completed"}}
