"""Finds and ends everything that a child process has started, detached or not."""

import os
import signal
from contextlib import suppress

import psutil

from airflow_lite.core.launch import TOKEN_VARIABLE


def signal_group(pid: int, number: signal.Signals) -> None:
    """Signal a child that is known to be alive, with its process group."""
    for send in (os.killpg, os.kill):  # Just after its fork, it leads no group yet.
        with suppress(ProcessLookupError, PermissionError):
            return send(pid, number)
    return None


def members(leader: int | None, token: str) -> set[psutil.Process]:
    """Return the processes in the leader's session or with the token, and all below them."""
    children: dict[int, list[psutil.Process]] = {}
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            children.setdefault(process.ppid(), []).append(process)
            is_in_session = os.getsid(process.pid) == leader
            if is_in_session or process.environ().get(TOKEN_VARIABLE) == token:
                found.append(process)
    for process in found:
        found += children.pop(process.pid, [])
    return {process for process in found if is_alive(process)}


def kill(processes: set[psutil.Process]) -> set[psutil.Process]:
    """Kill those that live, and return them. Call it until nothing is returned."""
    living = set(filter(is_alive, processes))
    for process in list(living):
        try:
            process.kill()
        except psutil.Error:  # It has gone, or it is another user's and never will obey.
            living.remove(process)
    return living


def find(pid: int | None) -> psutil.Process | None:
    with suppress(psutil.Error):
        if pid and is_alive(process := psutil.Process(pid)):
            return process
    return None


def is_alive(process: psutil.Process) -> bool:
    with suppress(psutil.Error):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def is_waiting(pid: int | None) -> bool:
    """Return whether a process is asleep, as on a socket, and so takes no CPU."""
    with suppress(psutil.Error):
        return pid is not None and psutil.Process(pid).status() == psutil.STATUS_SLEEPING
    return False
