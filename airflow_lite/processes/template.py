"""A template process, seen from its parent."""

import itertools
import signal
import socket
import time
from collections.abc import Callable

from airflow_lite.core.parse_report import is_unchanged
from airflow_lite.processes import tree
from airflow_lite.processes.child import Child
from airflow_lite.processes.loop import Loop
from airflow_lite.wire.messages import BecomeTemplate, Exited, Fork, Forked, Ready, Unfit


class Template:
    def __init__(
        self, loop: Loop, process: Child, order: BecomeTemplate, on_unfit: Callable[[Unfit], None]
    ) -> None:
        self.order = order
        self.is_ready = False
        self.is_retired = False
        self.born = self.last_used = time.monotonic()
        self._loop, self._process, self._on_unfit = loop, process, on_unfit
        self._files: dict[str, str] = {}
        self._numbers = itertools.count()
        self._children: dict[int, Child] = {}
        self._spare: Child | None = None
        self._awaited: set[int] = set()
        process.on_message, process.on_exit = self._on_message, self._on_exit
        process.send(order)

    @property
    def is_current(self) -> bool:
        """Whether it lives, and none of the user's files that it has loaded has changed."""
        return not self.is_retired and is_unchanged(self._files)

    def take(self) -> Child:
        """Return a process that waits for its assignment. The next is forked ahead of need."""
        self.last_used = time.monotonic()
        child = self._spare if self._spare and not self._spare.is_over else self._fork()
        self._spare = None
        self._loop.after(0, self._fork_spare)  # After the assignment has gone out.
        return child

    def retire(self) -> None:
        """Let it exit once it has reported the exits of its children."""
        self.is_retired = True
        if self._spare:
            self._spare.dismiss()
        if not self.is_ready or not self._children:
            self._process.dismiss()
            self._abandon_children()

    def kill_if_stuck(self) -> None:
        """Call it at long intervals. The launches that waited for it start again elsewhere."""
        awaited = {number for number, child in self._children.items() if child.pid is None}
        if self.is_ready and awaited & self._awaited and self._process.pid:
            tree.signal_group(self._process.pid, signal.SIGKILL)
        self._awaited = awaited

    def _fork_spare(self) -> None:
        if self._spare is None and not self.is_retired:
            self._spare = self._fork()

    def _fork(self) -> Child:
        own_end, other_end = socket.socketpair()
        number, child = next(self._numbers), Child(self._loop, own_end)
        self._children[number] = child
        self._process.send(Fork(number), other_end.detach())
        return child

    def _on_message(self, message: Ready | Unfit | Forked | Exited) -> None:
        match message:
            case Forked():
                self._children[message.number].pid = message.pid
            case Exited():
                self._children.pop(message.number).exited(message.status)
                if self.is_retired:
                    self.retire()
            case Ready():
                self.is_ready, self._files = True, message.files
                self._fork_spare()
            case Unfit():
                self.retire()
                self._on_unfit(message)

    def _on_exit(self, _: int | None) -> None:
        self.retire()
        self._abandon_children()
        if not self.is_ready:
            self._on_unfit(Unfit("its template died"))

    def _abandon_children(self) -> None:
        # They run on. Each one's end is noticed when its socket closes.
        self._children.clear()
