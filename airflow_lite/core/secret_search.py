"""Finds the secrets in values that no task has asked for, but that one could print."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qsl, unquote

from airflow_lite.core.masking import Masker

SHORTEST_UNREAD = 6
"""Masking `test` or `false` wherever it occurs would spoil the logs of unrelated tasks."""
_URI_PASSWORD = re.compile(r"://[^:/]*:(?!//)(.+)@")


def secrets_in(value: Any, name: str, masker: Masker) -> Iterator[str]:
    """Yield what is under a sensitive name, also inside JSON and URIs, and a URI's password."""
    is_secret = masker.is_sensitive(name)
    if isinstance(value, dict):
        for key, item in value.items():
            yield from secrets_in(item, name if is_secret else key, masker)
    elif isinstance(value, list):
        for item in value:
            yield from secrets_in(item, name, masker)
    elif isinstance(value, str) and value:
        if is_secret:
            yield value
        if value.lstrip().startswith(("{", "[")):
            with suppress(ValueError, RecursionError):
                yield from secrets_in(json.loads(value), name, masker)
        elif "://" in value:
            address, _, query = value.strip().partition("?")
            if found := _URI_PASSWORD.search(address) or _URI_PASSWORD.search(value):
                yield from (found[1], unquote(found[1]))
            yield from secrets_in(dict(parse_qsl(query)), "", masker)
