"""Encrypts secrets at rest."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from airflow_lite.config.keys import generated_key
from airflow_lite.config.settings import Settings
from airflow_lite.core.errors import UserError

if TYPE_CHECKING:
    from cryptography.fernet import MultiFernet

Record = TypeVar("Record")


class Cipher:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    @cached_property
    def _fernet(self) -> "MultiFernet":
        from cryptography.fernet import Fernet, MultiFernet  # Most processes never need it.

        # The generated key comes last, so what it encrypted stays readable once a key is set.
        keys = [*self._settings.fernet_key, generated_key(self._settings.home, "fernet")]
        try:
            return MultiFernet(Fernet(key) for key in keys)
        except ValueError:
            raise UserError(
                "[core] fernet_key is not a Fernet key (32 bytes in URL-safe base64). "
                "Leave it empty to use the generated one."
            ) from None

    def seal(self, text: str) -> str:
        return self._fernet.encrypt(text.encode(errors="surrogateescape")).decode()

    def open(self, sealed: str, what: str) -> str:
        from cryptography.fernet import InvalidToken

        try:
            return self._fernet.decrypt(sealed).decode(errors="surrogateescape")
        except InvalidToken:
            raise UserError(
                f"{what} was encrypted with another key. Add that key to [core] fernet_key, "
                "or store the value again."
            ) from None


def decryptable(
    rows: Iterable[Any], read: Callable[[Any, Cipher], Record], cipher: Cipher
) -> Iterator[Record]:
    """Yield the record of each row, except those that were encrypted with a key that is lost."""
    for row in rows:
        with suppress(UserError):
            yield read(row, cipher)
