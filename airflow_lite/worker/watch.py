"""One process with a journal: started here, or adopted from a supervisor that died."""

import os
import signal
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import psutil

from airflow_lite.core.launch import Callback, Launch
from airflow_lite.processes import tree
from airflow_lite.processes.child import Child
from airflow_lite.processes.host import Host
from airflow_lite.processes.loop import Action, Timer
from airflow_lite.store import locks
from airflow_lite.wire.journal import Journal

_POLL_SECONDS = 0.2
_KILL_POLL_SECONDS = 0.02


class Watch:
    """Its holder sets `on_message`, and `on_gone`, which gets the journal and the exit status."""

    on_message: Callable[[Any], None]
    on_gone: Callable[[Journal, int | None], None]

    def __init__(self, host: Host, token: str) -> None:
        self.token = token
        self.is_stopping = False
        self.log_path: str | None = None
        self._host = host
        self._path = f"{host.settings.run_folder}/launches/{token}"
        self._lock: int | None = None
        self._child: Child | None = None
        self._adopted_pid: int | None = None
        self._doomed: set[psutil.Process] = set()
        self._deadline: Timer | None = None
        self._is_closed = False

    @property
    def pid(self) -> int | None:
        return self._child.pid if self._child else self._adopted_pid

    @property
    def is_listening(self) -> bool:
        """Whether the process is there to be told something."""
        return self._child is not None and not self._child.is_over

    def lock(self) -> None:
        """Take the journal's lock. From here on, someone holds it until the process is dead."""
        self._lock = locks.hold(self._path)

    def start(self, assignment: Launch | Callback) -> None:
        if self._lock is None:
            self._remove_journal()  # Something that the last process left may hold its lock.
            self.lock()
        lock, self._lock = self._lock, None
        assert lock is not None
        self.is_stopping = False
        self._child = self._host.start(
            assignment, lambda m: self.on_message(m), self._on_exit, lock
        )

    def send(self, message: object) -> None:
        if self._child:
            self._child.send(message)

    def adopt(self, has_result: Callable[[Journal], object]) -> None:
        """Follow a process that is not our child through its journal."""
        if self._is_closed:
            return
        is_locked = locks.is_held(self._path)  # Before reading, so that no last entry is missed.
        journal = Journal.read(self._path)
        # A process with that id is the task only if the lock is still held.
        self._adopted_pid = journal.pid if is_locked or not tree.find(journal.pid) else None
        lives = is_locked and (journal.pid is None or tree.find(journal.pid))
        if lives and not has_result(journal):
            self._host.loop.after(_POLL_SECONDS, lambda: self.adopt(has_result))
        else:
            self.on_gone(journal, None)

    def stop(self) -> None:
        """Ask the process to end, and kill it if it has not in time."""
        if self.is_stopping or self.pid is None:
            return
        self.is_stopping = True
        self._doomed = tree.members(self.pid, self.token)  # While they are still below it.
        tree.signal_group(self.pid, signal.SIGTERM)
        self.kill_after(self._host.settings.killed_task_cleanup_time)

    def kill_after(self, seconds: float, before: Action | None = None) -> None:
        def kill() -> None:
            if before:
                before()
            self.is_stopping = True
            self._doomed |= tree.members(self.pid, self.token)
            tree.kill(self._doomed)

        self.cancel_deadline()
        self._deadline = self._host.loop.after(seconds, kill)

    def cancel_deadline(self) -> None:
        if self._deadline:
            self._deadline.cancel()

    def end_tree(self, then: Action, *, spare_leader: bool = False) -> None:
        """Kill all that the process started, and go on only once it is dead."""
        found = self._doomed | tree.members(self.pid, self.token)
        self._doomed = tree.kill({p for p in found if not (spare_leader and p.pid == self.pid)})
        if self._doomed:
            again = partial(self.end_tree, then, spare_leader=spare_leader)
            self._host.loop.after(_KILL_POLL_SECONDS, again)
        else:
            then()

    def close(self) -> None:
        """Forget the process, once nothing in its journal is needed."""
        self._is_closed = True
        self.cancel_deadline()
        if self._child:
            self._child.dismiss()
        if self._lock is not None:
            os.close(self._lock)
        self._remove_journal()

    def _remove_journal(self) -> None:
        with suppress(FileNotFoundError):
            os.unlink(self._path)

    def _on_exit(self, status: int | None) -> None:
        self.on_gone(Journal.read(self._path), status)
