"""One end of a socket pair that carries messages and file descriptors."""

import os
import socket
from array import array
from collections import deque
from collections.abc import Sequence
from typing import Any

from airflow_lite.wire.frames import frame, take_message

_READ_BYTES = 65536
_RIGHTS = (socket.SOL_SOCKET, socket.SCM_RIGHTS)
_ANCILLARY_BYTES = socket.CMSG_SPACE(64 * array("i").itemsize)


class Closed(Exception):
    """The other end is gone."""


class Channel:
    """With a non-blocking socket, nothing here waits: what cannot be sent yet stays queued."""

    def __init__(self, connection: socket.socket) -> None:
        self.socket = connection
        self.descriptors: deque[int] = deque()
        """Those that have arrived, in order."""
        self._incoming = bytearray()
        self._outgoing: deque[tuple[memoryview, Sequence[int]]] = deque()

    def send(self, *messages: object, descriptors: Sequence[int] = ()) -> bool:
        """Queue messages and flush. The descriptors are closed here once they have been sent."""
        self._outgoing.append((memoryview(b"".join(map(frame, messages))), descriptors))
        return self.flush()

    def flush(self) -> bool:
        """Return whether everything has been sent."""
        while self._outgoing:
            data, descriptors = self._outgoing[0]
            rights = [(*_RIGHTS, array("i", descriptors))] if descriptors else []
            try:
                sent = self.socket.sendmsg([data], rights)
            except BlockingIOError:
                return False
            except OSError:
                raise Closed from None
            self._outgoing.popleft()
            if sent < len(data):
                self._outgoing.appendleft((data[sent:], ()))
            for descriptor in descriptors:
                os.close(descriptor)
        return True

    def fill(self) -> bool:
        """Read once, and return whether there was anything."""
        try:
            data, ancillary, _, _ = self.socket.recvmsg(_READ_BYTES, _ANCILLARY_BYTES)
        except BlockingIOError:
            return False
        except OSError:
            raise Closed from None
        if not data:
            raise Closed
        self._incoming += data
        for _, _, packed in ancillary:
            for descriptor in array("i", packed):
                os.set_inheritable(descriptor, False)
                self.descriptors.append(descriptor)
        return True

    def take(self) -> Any | None:
        """Return the next message that has been read, or None."""
        return take_message(self._incoming)

    def receive(self) -> Any:
        """Wait for the next message."""
        while (message := self.take()) is None:
            self.fill()
        return message

    def switch_to(self, descriptor: int) -> None:
        """In a fork: use this socket from now on, and drop what was meant for the original."""
        os.dup2(descriptor, self.socket.fileno(), inheritable=False)
        os.close(descriptor)
        self._incoming.clear()
        while self.descriptors:
            os.close(self.descriptors.pop())

    def close(self) -> None:
        self.socket.close()
        while self._outgoing:
            for descriptor in self._outgoing.popleft()[1]:
                os.close(descriptor)
