"""Turns `[core] executor` into an executor."""

import pkgutil
import sys

from airflow_lite.config.settings import Settings
from airflow_lite.core.errors import UserError, suggestion
from airflow_lite.executors.base import BaseExecutor
from airflow_lite.executors.local import LocalExecutor, SequentialExecutor

BUILT_IN: dict[str, type[BaseExecutor]] = {
    "LocalExecutor": LocalExecutor,
    "SequentialExecutor": SequentialExecutor,
    "DebugExecutor": SequentialExecutor,
}


def make_executor(settings: Settings) -> BaseExecutor:
    name = settings.executor
    if name in BUILT_IN:
        return BUILT_IN[name]()
    if "." not in name:
        raise UserError(
            f"[core] executor = {name} is not available. Use LocalExecutor, SequentialExecutor or "
            f"the dotted path of your own class.{suggestion(name, BUILT_IN)}"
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
