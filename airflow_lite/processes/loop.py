"""A small event loop. asyncio would cost each process more memory, and each event more time."""

import heapq
import itertools
import selectors
import signal
import socket
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

Action = Callable[[], object]


@dataclass(order=True, slots=True)
class Timer:
    due: float
    number: int
    action: Action | None = field(compare=False)

    def cancel(self) -> None:
        self.action = None


class Loop:
    def __init__(self) -> None:
        self._selector = selectors.DefaultSelector()
        self._timers: list[Timer] = []
        self._numbers = itertools.count()
        self._tidy_at = 1000
        self._wake_reader, self._wake_writer = socket.socketpair()
        self._wake_writer.setblocking(False)
        self.watch(self._wake_reader, lambda: self._wake_reader.recv(4096))

    def fileno(self) -> int:
        """Is readable when a source is, so that another event loop can drive this one."""
        return self._selector.fileno()  # type: ignore[attr-defined,no-any-return,unused-ignore]

    def watch(self, source: Any, action: Action) -> None:
        self._selector.register(source, selectors.EVENT_READ, action)

    def watch_writing(self, source: Any, is_wanted: bool) -> None:
        """Also call a watched source's action whenever it can be written to."""
        events = selectors.EVENT_READ | (selectors.EVENT_WRITE if is_wanted else 0)
        self._selector.modify(source, events, self._selector.get_key(source).data)

    def forget(self, source: Any) -> None:
        self._selector.unregister(source)

    def after(self, seconds: float, action: Action) -> Timer:
        if len(self._timers) > self._tidy_at:  # Most long timers are cancelled, and never come up.
            self._timers = sorted(timer for timer in self._timers if timer.action)
            self._tidy_at = 1000 + 2 * len(self._timers)
        timer = Timer(time.monotonic() + seconds, next(self._numbers), action)
        heapq.heappush(self._timers, timer)
        return timer

    def wake_in(self, seconds: float) -> float:
        """End a wait after that time, and return the moment by the monotonic clock."""
        return self.after(seconds, lambda: None).due

    def every(self, seconds: float, action: Action) -> None:
        def repeat() -> None:
            self.after(seconds, repeat)
            action()

        self.after(seconds, repeat)

    def on_signals(self, action: Action, *numbers: signal.Signals) -> None:
        """`action` may interrupt any code, so it should only set a flag."""

        def handle(*_: object) -> None:
            action()
            self.wake()

        for number in numbers:
            signal.signal(number, handle)

    def wake(self) -> None:
        """End the present wait. It is the one method that another thread may call."""
        try:
            self._wake_writer.send(b"!")
        except OSError:
            return

    def turn(self, longest_wait: float = 60) -> None:
        """Wait until something happens, and deal with all that has."""
        if self._timers:
            longest_wait = min(longest_wait, self._timers[0].due - time.monotonic())
        for key, _ in self._selector.select(max(longest_wait, 0)):
            key.data()
        now = time.monotonic()
        while self._timers and self._timers[0].due <= now:
            if action := heapq.heappop(self._timers).action:
                action()

    def close(self) -> None:
        for part in (self._selector, self._wake_reader, self._wake_writer):
            part.close()
