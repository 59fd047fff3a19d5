"""A throwaway copy of the deployment, so that loading DAG files can change nothing in it."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from sqlalchemy.exc import DBAPIError

from airflow_lite.config.review import Finding
from airflow_lite.config.settings import Settings, current_settings
from airflow_lite.config.source import variable_name
from airflow_lite.core.errors import UserError
from airflow_lite.core.records import ConnectionRecord, DagRecord
from airflow_lite.operations import configure
from airflow_lite.store import catalog, connections, variables
from airflow_lite.store.database import Store
from airflow_lite.store.variables import VariableRecord

_OWN_TO_A_HOME = {"run", "keys", "logs"}


class Known(NamedTuple):
    """What the real database holds."""

    variables: list[VariableRecord] = []
    connections: list[ConnectionRecord] = []
    dags: list[DagRecord] = []
    problem: str | None = None
    """Why it could not be read."""


def read_known(settings: Settings) -> Known:
    try:
        with closing(Store.open(settings)) as store, store.reading() as db:
            return Known(
                variables.all_variables(db, store.cipher),
                connections.all_connections(db, store.cipher),
                catalog.all_dags(db, only_active=False),
            )
    except (UserError, DBAPIError):
        return Known(
            problem="No airflow-lite database could be read, so no stored Variable counts."
        )


@contextmanager
def rehearsal(
    settings: Settings, folder: Path, known: Known, findings: list[Finding]
) -> Iterator[Store]:
    """Point this process, and so its children, at a scratch home that mirrors the real one."""
    with tempfile.TemporaryDirectory(prefix="airflow-lite-check-") as scratch:
        for entry in settings.home.iterdir() if settings.home.is_dir() else ():
            if entry.name not in _OWN_TO_A_HOME:  # DAG files read their own files from the home.
                Path(scratch, entry.name).symlink_to(entry)
        invalid = [each.given for each in findings if each.verdict == "invalid"]
        os.environ.update({variable_name(each.section, each.key): "" for each in invalid})
        os.environ.update(
            AIRFLOW_HOME=scratch,
            AIRFLOW_CONFIG=str(settings.source.path),
            AIRFLOW__CORE__DAGS_FOLDER=str(folder),
            AIRFLOW__CORE__FERNET_KEY="",
            AIRFLOW__DATABASE__SQL_ALCHEMY_CONN=f"sqlite:///{scratch}/run/rehearsal.db",
            PYTHONDONTWRITEBYTECODE="1",
        )
        current_settings.cache_clear()
        with closing(Store.open(current_settings(), create=True)) as store:
            configure.VARIABLES.put(store, known.variables, "overwrite", by="check")
            configure.CONNECTIONS.put(store, known.connections, "overwrite", by="check")
            yield store
