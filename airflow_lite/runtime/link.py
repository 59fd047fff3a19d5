"""A child's line to its parent, through which user code reaches the database."""

import itertools
import os
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar

import msgspec

from airflow_lite.core import errors
from airflow_lite.core.codec import to_wire
from airflow_lite.core.requests import Request, answer_type
from airflow_lite.sdk.backend import ask, use_backend
from airflow_lite.wire.channel import Channel, Closed
from airflow_lite.wire.messages import Question, Reply

Awaited = TypeVar("Awaited")


@cache
def answer_decoder(kind: type) -> Callable[[msgspec.Raw], Any]:
    return msgspec.msgpack.Decoder(answer_type(kind)).decode


class Link:
    def __init__(self, channel: Channel) -> None:
        self._channel = channel
        self._pid = os.getpid()
        self._numbers = itertools.count()
        # A timeout can interrupt one question, and `on_kill` can ask another meanwhile.
        self._turn = threading.RLock()
        self._replies: dict[int, Reply] = {}
        use_backend(self._ask)

    @property
    def is_own_process(self) -> bool:
        """False in a process that user code has forked."""
        return os.getpid() == self._pid

    def tell(self, *messages: object) -> None:
        """If the parent is gone, its successor finds what matters in the journal."""
        with self._turn, suppress(Closed):
            self._channel.send(*messages)

    def wait_for(self, kind: type[Awaited]) -> Awaited | None:
        """Return the next such message, or None if the parent hangs up first."""
        with self._turn, suppress(Closed):
            while not isinstance(message := self._channel.receive(), kind):
                pass
            return message
        return None

    def _ask(self, request: Request[Any]) -> Any:
        reply = self._reply_to(request) if self.is_own_process else None
        if reply is None:
            use_backend(None)  # From here on, this process has a connection of its own.
            return ask(request)
        if reply.error:
            kind, message = reply.error
            raise getattr(errors, kind)(message)
        return answer_decoder(type(request))(reply.answer)

    def _reply_to(self, request: Request[Any]) -> Reply | None:
        with self._turn, suppress(Closed):
            number = next(self._numbers)
            self._channel.send(Question(number, msgspec.Raw(to_wire(request))))
            while number not in self._replies:
                reply = self._channel.receive()
                self._replies[reply.number] = reply
            return self._replies.pop(number)
        return None
