"""Values of any type as JSON data for people to read, the same in every process."""

import math
import re
from collections.abc import Mapping
from datetime import date
from typing import Any

from airflow_lite.core.codec import printable

_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")
_DEEPEST = 20
_SEQUENCES = (list, tuple)


def displayable(value: Any, depth: int = 0) -> Any:
    if isinstance(value, str):
        return (
            value if value.isascii() and "\0" not in value and type(value) is str else _text(value)
        )
    if value is None or type(value) is bool:
        return value
    if type(value) in (int, float):
        # The wire holds neither NaN nor more than 64 bits.
        return value if abs(value) < 2**63 and not math.isnan(value) else str(value)
    if depth > _DEEPEST:
        return "..."
    if isinstance(value, _SEQUENCES):
        return [displayable(item, depth + 1) for item in value]
    if type(value) is dict or isinstance(value, Mapping):
        return {_text(key): displayable(item, depth + 1) for key, item in value.items()}
    if isinstance(value, set | frozenset):
        return sorted((displayable(item, depth + 1) for item in value), key=str)
    return value.isoformat() if isinstance(value, date) else _ADDRESS.sub("", _text(value))


def _text(value: Any) -> str:
    try:
        return printable(str(value))
    except Exception:
        return f"<{type(value).__name__}>"
