"""Messages in a stream of bytes: each is its length, then itself."""

import struct
from typing import Any

from airflow_lite.core.codec import to_wire
from airflow_lite.wire.messages import decode

_LENGTH = struct.Struct("!I")


def frame(message: object) -> bytes:
    body = to_wire(message)
    return _LENGTH.pack(len(body)) + body


def take_message(stream: bytearray) -> Any | None:
    """Remove and return the first message, if all of it is there."""
    if len(stream) < _LENGTH.size:
        return None
    end = _LENGTH.size + _LENGTH.unpack_from(stream)[0]
    if len(stream) < end:
        return None
    body = bytes(stream[_LENGTH.size : end])
    del stream[:end]
    return decode(body)
