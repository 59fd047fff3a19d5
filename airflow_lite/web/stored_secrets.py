"""Masks what tasks have stored. An XCom must keep its secrets, since other tasks read it."""

from collections.abc import Iterator

from airflow_lite.config.given_secrets import new_masker
from airflow_lite.core.masking import Masker
from airflow_lite.core.secret_search import SHORTEST_UNREAD, secrets_in
from airflow_lite.store import connections, variables
from airflow_lite.web.context import db, settings, store


def masker_of_all_secrets() -> Masker:
    """This decrypts every Connection and Variable, so it is for pages that show XComs."""
    masker = new_masker(settings())
    for name, value in _stored():
        found = secrets_in(value, name, masker)
        masker.add([secret for secret in found if len(secret) >= SHORTEST_UNREAD])
    return masker


def _stored() -> Iterator[tuple[str, str | None]]:
    """What our key cannot decrypt, no task has read."""
    for connection in connections.all_readable(db(), store().cipher):
        yield from (("password", connection.password), ("extra", connection.extra))
    for variable in variables.all_readable(db(), store().cipher):
        yield variable.key, variable.value
