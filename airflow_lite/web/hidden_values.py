"""Lets a form edit JSON whose secrets it was never sent: a mask that comes back keeps its value."""

import json
import re
from typing import Any

from airflow_lite.core.json_text import parse_object
from airflow_lite.core.masking import MASK, Masker

_STRING = r'"(?:[^"\\]|\\.)*"?'
_STRING_OR_PAIR = re.compile(rf"({_STRING})(?:(\s*:\s*){_STRING})?")


def hide_unparsed(text: str, masker: Masker) -> str:
    """Mask the strings under sensitive names in JSON text that may be cut short."""

    def hide(found: re.Match[str]) -> str:
        is_secret = found[2] and masker.is_sensitive(found[1])
        return f'{found[1]}{found[2]}"{MASK}"' if is_secret else found[0]

    return _STRING_OR_PAIR.sub(hide, text)


def restore(sent: Any, stored: Any) -> Any:
    if sent == MASK and stored is not None:
        return stored
    if isinstance(sent, dict) and isinstance(stored, dict):
        return {key: restore(value, stored.get(key)) for key, value in sent.items()}
    if isinstance(sent, list) and isinstance(stored, list):
        return [
            restore(value, stored[n] if n < len(stored) else None) for n, value in enumerate(sent)
        ]
    return sent


def hide_in_text(text: str, masker: Masker) -> str:
    """Mask what JSON text has under sensitive names. Any other text is returned as it is."""
    value = _parsed(text)
    masked = masker.value(value)
    return text if masked == value else json.dumps(masked, indent=2, ensure_ascii=False)


def hide_variable(key: str, value: str, masker: Masker) -> str:
    return MASK if masker.is_sensitive(key) else hide_in_text(value, masker)


def hide_extra(extra: str, masker: Masker) -> str:
    """An extra that is not a JSON object has no names to tell its secrets by."""
    return hide_in_text(extra, masker) if isinstance(_parsed(extra), dict) else extra and MASK


def restore_in_text(sent: str, stored: str) -> str:
    if sent == MASK and stored:
        return stored
    value = _parsed(sent)
    restored = restore(value, _parsed(stored))
    return sent if restored == value else json.dumps(restored, ensure_ascii=False)


def restore_extra(sent: str, stored: str | None) -> str:
    if sent != MASK:
        parse_object(sent, "The extra")
    return restore_in_text(sent, stored or "")


def _parsed(text: str) -> Any:
    try:
        return json.loads(text, parse_constant=str)
    except (ValueError, RecursionError):
        return None
