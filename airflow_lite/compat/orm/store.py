"""The database connections of user code that asks for its own."""

import os
from functools import cache

from airflow_lite.config.settings import Settings, current_settings
from airflow_lite.store.database import Store


def own_store() -> Store:
    return _opened(current_settings(), os.getpid())


@cache
def _opened(settings: Settings, _pid: int) -> Store:
    """One for each process id, because a connection must not cross a fork."""
    store = Store.open(settings, create=True)
    if store.server:
        store.server.allow_idling()
    return store
