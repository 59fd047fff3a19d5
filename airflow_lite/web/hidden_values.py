"""Lets a form edit JSON whose secrets it was never sent: a mask that comes back keeps its value."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from airflow_lite.core.errors import UserError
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


def restore(sent: Any, stored: Any, masker: Masker, name: str | None = None) -> Any:
    if sent == MASK and stored is not None:
        return stored
    if sent == MASK and masker.is_sensitive(name):
        raise UserError(f"{name!r} is {MASK}, but stands for no known secret. Give its value.")
    if isinstance(sent, dict):
        known = stored if isinstance(stored, dict) else {}
        return {key: restore(value, known.get(key), masker, key) for key, value in sent.items()}
    if isinstance(sent, list):
        earlier = _counterparts(sent, stored if isinstance(stored, list) else [], masker)
        return [restore(item, each, masker) for item, each in zip(sent, earlier, strict=True)]
    return sent


def _counterparts(sent: list[Any], stored: list[Any], masker: Masker) -> Iterator[Any]:
    """Yield the stored item that each one was, or None. Items may have moved, come or gone."""
    forms = [json.dumps(item, sort_keys=True) for item in sent]
    shown = [json.dumps(masker.value(item), sort_keys=True) for item in stored]
    times_sent, times_shown, alike = Counter(forms), Counter(shown), defaultdict(list)
    for form, item in zip(reversed(shown), reversed(stored), strict=True):
        alike[form].append(item)
    missed = times_shown - times_sent if len(sent) == len(stored) else Counter()
    for position, form in enumerate(forms):
        if times_sent[form] == times_shown[form]:
            yield alike[form].pop()
        elif missed and shown[position] in missed:
            yield stored[position]  # It was edited in place.
        else:
            yield None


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


def restore_variable(key: str, sent: str, stored: str | None, masker: Masker) -> str:
    if sent == MASK:
        return str(restore(sent, stored, masker, key))
    return _restore_in_text(sent, stored, masker)


def restore_extra(sent: str, stored: str | None, masker: Masker) -> str:
    if sent == MASK and stored:
        return stored
    parse_object(sent, "The extra")
    return _restore_in_text(sent, stored, masker)


def _restore_in_text(sent: str, stored: str | None, masker: Masker) -> str:
    if MASK not in sent:
        return sent
    value = _parsed(sent)
    restored = restore(value, _parsed(stored or ""), masker)
    return sent if restored == value else json.dumps(restored, ensure_ascii=False)


def _parsed(text: str) -> Any:
    try:
        return json.loads(text, parse_constant=str)
    except (ValueError, RecursionError):
        return None
