"""Turns the structs of `core` into bytes and back."""

from datetime import datetime, timedelta
from typing import Any

import msgspec

from airflow_lite.core.clock import plain_utc


class Data(msgspec.Struct, omit_defaults=True):
    """The base of everything that is stored as JSON or sent between processes."""


class Value(msgspec.Struct, omit_defaults=True, frozen=True):
    """Data that cannot change, and so can be a key or a default."""


def _plain(value: Any) -> Any:
    """msgspec refuses subclasses of built-in types, and DAG files are full of them."""
    if isinstance(value, datetime):
        return plain_utc(value)
    if isinstance(value, timedelta):
        return timedelta(seconds=value.total_seconds())
    for kind in (str, int, float):
        if isinstance(value, kind):
            return str.__str__(value) if kind is str else kind(value)
    raise NotImplementedError(f"a value of type {type(value).__name__} cannot be stored")


to_json = msgspec.json.Encoder(enc_hook=_plain).encode
to_wire = msgspec.msgpack.Encoder(enc_hook=_plain).encode


def printable(text: str) -> str:
    """Escape lone surrogates and NULs, which UTF-8 and PostgreSQL cannot hold."""
    return text.encode(errors="backslashreplace").decode().replace("\0", "\\x00")
