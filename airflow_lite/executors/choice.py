"""Turns `[core] executor` into an executor."""

import pkgutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from airflow_lite.config.settings import Settings
from airflow_lite.core.errors import UserError, suggestion
from airflow_lite.executors.base import BaseExecutor
from airflow_lite.executors.local import LocalExecutor, SequentialExecutor
from airflow_lite.store.engine import database_url, sqlite_file

BUILT_IN: dict[str, type[BaseExecutor]] = {
    "LocalExecutor": LocalExecutor,
    "SequentialExecutor": SequentialExecutor,
    "DebugExecutor": SequentialExecutor,
}
_REMOTE = {"CeleryExecutor": "celery", "KubernetesExecutor": "kubernetes"}
"""With the extra that each needs, which is also the name of its package here."""
_CHOICES = "Use LocalExecutor, CeleryExecutor or KubernetesExecutor"


@contextmanager
def needing_extra(extra: str, who: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise UserError(
            f"{who} needs {error.name}. Install it with `pip install 'airflow-lite[{extra}]'`."
        ) from None


def require_shared_database(settings: Settings, who: str) -> None:
    if sqlite_file(database_url(settings.sql_alchemy_conn)):
        raise UserError(
            f"{who} needs a database that machines can share, which SQLite is not. Set "
            "[database] sql_alchemy_conn to a PostgreSQL or MySQL URL."
        )


def make_executor(settings: Settings) -> BaseExecutor:
    name = settings.executor
    if name.startswith("airflow."):  # Airflow's own, by the path that it has there.
        name = name.rpartition(".")[2]
    if name == "MesosExecutor":
        raise UserError(f"[core] executor = {name}: Apache Mesos is retired. {_CHOICES}.")
    if "," in name:
        raise UserError(f"[core] executor = {name} names several. {_CHOICES} alone.")
    if extra := _REMOTE.get(name):
        require_shared_database(settings, name)
        with needing_extra(extra, name):
            make = pkgutil.resolve_name(f"{__package__}.{extra}.executor:{name}")
        return make(settings)  # type: ignore[no-any-return]
    if name in BUILT_IN:
        return BUILT_IN[name]()
    if "." not in name:
        raise UserError(
            f"[core] executor = {name} is not available. {_CHOICES}, or the dotted path of your "
            f"own class.{suggestion(name, [*BUILT_IN, *_REMOTE])}"
        )
    sys.path += [str(folder) for folder in settings.import_folders]
    try:
        kind = pkgutil.resolve_name(name)
    except (ImportError, AttributeError, ValueError) as error:
        raise UserError(f"[core] executor = {name} cannot be imported: {error}") from None
    if not (isinstance(kind, type) and issubclass(kind, BaseExecutor)):
        raise UserError(
            f"[core] executor = {name} must extend airflow.executors.base_executor.BaseExecutor."
        )
    return kind()
