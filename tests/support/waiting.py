"""Waiting for conditions, and for programs that a test needs."""

import os
import shutil
import socket
import time

import pytest


def wait_for(condition, what="the condition", timeout=60):
    """Return the first true result of `condition`."""
    deadline = time.monotonic() + timeout
    while not (result := condition()):
        assert time.monotonic() < deadline, f"waited {timeout} s for {what}"
        time.sleep(0.02)
    return result


def require_program(name, *more_folders):
    """Return a program's path. Without it the test skips, except in CI, where it fails."""
    if path := shutil.which(name, path=os.pathsep.join([*more_folders, os.environ["PATH"]])):
        return path
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
    return None


def free_port():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        return unused.getsockname()[1]


def is_listening(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0
