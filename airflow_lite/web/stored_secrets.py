"""Masks what tasks have stored. An XCom must keep its secrets, since other tasks read it."""

from collections.abc import Iterator
from contextlib import suppress

from airflow_lite.config.given_secrets import new_masker
from airflow_lite.core.errors import UserError
from airflow_lite.core.masking import Masker
from airflow_lite.core.secret_search import SHORTEST_UNREAD, secrets_in
from airflow_lite.operations.configure import CONNECTIONS, VARIABLES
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
    for conn_id in connections.ids(db()):
        with suppress(UserError):
            connection = CONNECTIONS.get(store(), db(), conn_id)
            yield from (("password", connection.password), ("extra", connection.extra))
    for key in variables.keys(db()):
        with suppress(UserError):
            yield key, VARIABLES.get(store(), db(), key).value
