"""Keeps secrets out of text that people see."""

import json
import re
from collections.abc import Callable, Iterable
from typing import Any
from urllib.parse import quote, quote_plus

MASK = "***"
SENSITIVE_WORDS = frozenset(
    {
        "access_key",
        "access_token",
        "account_key",
        "api_key",
        "apikey",
        "authorization",
        "connection_string",
        "fernet_key",
        "keyfile_dict",
        "passphrase",
        "passwd",
        "password",
        "private_key",
        "secret",
        "service_account",
        "token",
    }
)
_DEEPEST_SEARCHED = 200
_NOT_WORTH_MASKING = frozenset({"", "airflow"})


def _forms(secret: str) -> set[str]:
    """Secrets are also printed inside URLs, JSON and reprs, and a key line by line."""
    # SQLAlchemy's URLs keep spaces and plus signs, and `quote` by default keeps slashes.
    in_urls = (quote(secret, safe, errors="replace") for safe in ("", "/", " +"))
    quoted = (repr(secret), json.dumps(secret), json.dumps(secret, ensure_ascii=False))
    lines = (line for line in secret.splitlines() if len(line) >= 16)
    in_form = quote_plus(secret, errors="replace")
    return {secret, in_form, *in_urls, *(text[1:-1] for text in quoted), *lines}


class Masker:
    """Remembers secret values, and knows which names hold secrets."""

    def __init__(self, more_sensitive_words: Iterable[str] = ()) -> None:
        self.secrets: set[str] = set()
        self.on_new_secret: Callable[[str], None] | None = None
        words = SENSITIVE_WORDS | {word.lower() for word in more_sensitive_words}
        self._find_word = re.compile("|".join(map(re.escape, words))).search
        self._pattern: re.Pattern[str] | None = None

    def is_sensitive(self, name: object) -> bool:
        return isinstance(name, str) and self._find_word(name.lower()) is not None

    def add(self, value: object, name: str | None = None) -> None:
        """Remember a secret. With `name`, and inside a dict, only sensitive names count."""
        if isinstance(value, dict):
            for key, item in value.items():
                self.add(item, name if self.is_sensitive(name) else str(key))
        elif isinstance(value, list | tuple | set):
            for item in value:
                self.add(item, name)
        elif isinstance(value, str) and (name is None or self.is_sensitive(name)):
            for form in _forms(value) - self.secrets - _NOT_WORTH_MASKING:
                self.secrets.add(form)
                self._pattern = None
                if self.on_new_secret:
                    self.on_new_secret(form)

    def text(self, text: str) -> str:
        if not self.secrets:
            return text
        if self._pattern is None:
            longest_first = sorted(self.secrets, key=len, reverse=True)
            self._pattern = re.compile("|".join(map(re.escape, longest_first)))
        return self._pattern.sub(MASK, text)

    def value(self, value: Any, name: object = None, depth: int = 0) -> Any:
        """Return a copy of JSON-like data without secrets, nor anything under a sensitive name."""
        if depth > _DEEPEST_SEARCHED or (value is not None and self.is_sensitive(name)):
            return MASK
        if isinstance(value, dict):
            return {key: self.value(item, key, depth + 1) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [self.value(item, None, depth + 1) for item in value]
        return self.text(value) if isinstance(value, str) else value
