"""The functions in `airflow.utils` about this machine and its processes."""

import os
import socket
import subprocess
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from airflow_lite.sdk.logging_mixin import task_log


def get_hostname() -> str:
    return socket.getfqdn()


def get_host_ip_address() -> str:
    return socket.gethostbyname(get_hostname())


def mkdirs(path: str, mode: int) -> None:
    os.makedirs(path, mode, exist_ok=True)


@contextmanager
def patch_environ(new_env_variables: Mapping[str, str]) -> Iterator[None]:
    before = {name: os.environ.get(name) for name in new_env_variables}
    os.environ.update(new_env_variables)
    try:
        yield
    finally:
        for name, value in before.items():
            if value is None:
                os.environ.pop(name, None)
            else:
                os.environ[name] = value


def execute_in_subprocess(
    cmd: list[str], cwd: str | None = None, env: Mapping[str, str] | None = None
) -> None:
    """Run a command with its output in the log, and raise if it fails."""
    with subprocess.Popen(
        cmd, cwd=cwd, env=env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace"
    ) as process:
        for line in process.stdout or ():
            task_log.info("%s", line.rstrip())
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, cmd)
