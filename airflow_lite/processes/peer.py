"""A channel that the loop serves, so that a frozen process at its other end blocks nothing."""

import socket
from collections.abc import Callable
from typing import Any

from msgspec import DecodeError

from airflow_lite.processes.loop import Action, Loop
from airflow_lite.wire.channel import Channel, Closed


class Peer:
    def __init__(
        self, loop: Loop, end: socket.socket, on_message: Callable[[Any], None], on_close: Action
    ) -> None:
        self.on_message, self.on_close = on_message, on_close
        self.is_open = True
        self._loop, self._channel = loop, Channel(end)
        self._has_backlog = False
        end.setblocking(False)
        loop.watch(end, self._serve)

    def send(self, message: object, *descriptors: int) -> None:
        try:
            self._set_backlog(not self._channel.send(message, descriptors=descriptors))
        except Closed:
            if not self.is_open:
                self._channel.close()  # Otherwise the next read finds out, and reports it.

    def drain(self) -> None:
        """Deal with everything that has been sent so far."""
        while self._serve():
            pass

    def close(self) -> None:
        if self.is_open:
            self.is_open = False
            self._loop.forget(self._channel.socket)
            self._channel.close()

    def _serve(self) -> bool:
        if not self.is_open:
            return False
        try:
            has_read = self._channel.fill()
            while self.is_open and (message := self._channel.take()) is not None:
                self.on_message(message)
            if self.is_open and self._has_backlog:
                self._set_backlog(not self._channel.flush())
        except (Closed, DecodeError):
            self.close()
            self.on_close()
            return False
        return has_read

    def _set_backlog(self, has_backlog: bool) -> None:
        if has_backlog != self._has_backlog:
            self._has_backlog = has_backlog
            self._loop.watch_writing(self._channel.socket, has_backlog)
