"""What the id of a DAG, a task or a group may be."""

import re
from collections.abc import Container

from airflow_lite.sdk.exceptions import AirflowException

_is_key = re.compile(r"[\w.-]+").fullmatch


def validate_key(k: object, max_length: int = 250) -> None:
    if not isinstance(k, str):
        raise TypeError(f"An id must be text, not {k!r}.")
    if len(k) > max_length:
        raise AirflowException(f"The id {k!r} is longer than {max_length} characters.")
    if not _is_key(k) or k in (".", ".."):  # Ids become folder names.
        raise AirflowException(
            f"The id {k!r} may hold only letters, digits, dashes, dots and underscores."
        )


def unused_id(wanted: str, used: Container[str], prefix: str = "") -> str:
    """Return `wanted`, or if `prefix + wanted` is taken, the first free one of `wanted__1`..."""
    if prefix + wanted not in used:
        return wanted
    stem = re.sub(r"__\d+$", "", wanted)
    # Suffixes are handed out in order, so a search by halves keeps a long loop of calls linear.
    taken, free = 0, 1
    while f"{prefix}{stem}__{free}" in used:
        taken, free = free, free * 2
    while free - taken > 1:
        middle = (taken + free) // 2
        taken, free = (middle, free) if f"{prefix}{stem}__{middle}" in used else (taken, middle)
    return f"{stem}__{free}"
