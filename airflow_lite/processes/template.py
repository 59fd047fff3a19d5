"""A template process, seen from its parent."""

import itertools
import os
import signal
import socket
import time
from collections import deque
from collections.abc import Callable

from airflow_lite.core.parse_report import is_unchanged
from airflow_lite.processes import tree
from airflow_lite.processes.child import Child
from airflow_lite.processes.loop import Loop
from airflow_lite.wire.messages import BecomeTemplate, Exited, Fork, Forked, Ready, Unfit

CORES = os.cpu_count() or 1
_BUSY_SECONDS = 0.1
_BATCH = 4
"""Forks in a row share the cost of waking the template, and of the pages that it then copies."""


class Template:
    def __init__(
        self, loop: Loop, process: Child, order: BecomeTemplate, on_unfit: Callable[[Unfit], None]
    ) -> None:
        self.order = order
        self.is_ready = False
        self.is_retired = False
        self.files: dict[str, str] = {}
        """The signatures of the user's files that it has loaded, or is about to."""
        self.born = self.last_used = time.monotonic()
        self._loop, self._process, self._on_unfit = loop, process, on_unfit
        self._numbers = itertools.count()
        self._children: dict[int, Child] = {}
        self._spares: deque[Child] = deque()
        self._awaited: set[int] = set()
        process.on_message, process.on_exit = self._on_message, self._on_exit
        process.send(order)

    @property
    def is_current(self) -> bool:
        """Whether it lives, and none of the user's files that it has loaded has changed."""
        return not self.is_retired and is_unchanged(self.files)

    def take(self, *, is_for_a_try: bool = False) -> Child:
        """Return a process that waits for its assignment. The next is forked ahead of need."""
        now = time.monotonic()
        ahead = _BATCH if now - self.last_used < _BUSY_SECONDS else 1
        self.last_used = now
        while self._spares and self._spares[0].is_over:
            self._spares.popleft()
        if not self._spares:
            self._fork(ahead, warms_up=False)
        child = self._spares.popleft()
        if not self._spares:  # After the assignment has gone out.
            self._loop.after(0, lambda: self._restock(ahead, is_for_a_try))
        return child

    def retire(self) -> None:
        """Let it exit once it has reported the exits of its children."""
        self.is_retired = True
        while self._spares:
            self._spares.pop().dismiss()
        if not self._children:
            self._process.dismiss()

    def keep_one_spare(self) -> None:
        while len(self._spares) > 1:
            self._spares.pop().dismiss()

    def kill_if_stuck(self) -> None:
        """Call it at long intervals. The launches that waited for it start again elsewhere."""
        awaited = {number for number, child in self._children.items() if child.pid is None}
        is_due = self.is_ready or self.order.fileloc  # An interpreter may be slow to start.
        if is_due and awaited & self._awaited and self._process.pid:
            tree.signal_group(self._process.pid, signal.SIGKILL)
        self._awaited = awaited

    def _restock(self, count: int, is_for_a_try: bool) -> None:
        if not self._spares and not self.is_retired:
            at_work = sum(not child.is_over for child in self._children.values())
            self._fork(count, warms_up=is_for_a_try and at_work < CORES)

    def _fork(self, count: int, *, warms_up: bool) -> None:
        pairs = {next(self._numbers): socket.socketpair() for _ in range(count)}
        for number, (own_end, _) in pairs.items():
            self._children[number] = Child(self._loop, own_end)
            self._spares.append(self._children[number])
        other_ends = (end.detach() for _, end in pairs.values())
        self._process.send(Fork(list(pairs), warms_up), *other_ends)

    def _on_message(self, message: Ready | Unfit | Forked | Exited) -> None:
        match message:
            case Forked():
                self._children[message.number].pid = message.pid
            case Exited():
                self._children.pop(message.number).exited(message.status)
                if self.is_retired:
                    self.retire()
            case Ready():
                self.is_ready, self.files = True, message.files
                self._restock(1, is_for_a_try=bool(self.order.fileloc))
            case Unfit():
                self._give_up(message)

    def _on_exit(self, _: int | None) -> None:
        if self.is_ready:
            self._children.clear()  # They run on. Each one's end is noticed when its socket closes.
            self.retire()
        else:
            self._give_up(Unfit("its template died"))

    def _give_up(self, why: Unfit) -> None:
        never_forked, self._children = self._children.values(), {}
        self.retire()
        self._on_unfit(why)
        for child in never_forked:  # What they were to do starts again elsewhere.
            child.exited(None)
