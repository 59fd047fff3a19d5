"""Where Variables and Connections are looked up: your backend, the environment, the database."""

from __future__ import annotations

import json
import os
from functools import cache
from importlib import import_module
from typing import Any

import msgspec

from airflow_lite.config.settings import current_settings
from airflow_lite.core.requests import GetConnection, GetVariable
from airflow_lite.sdk.backend import ask
from airflow_lite.sdk.exceptions import AirflowConfigException
from airflow_lite.sdk.logging_mixin import task_log
from airflow_lite.sdk.masking import mask_secret
from airflow_lite.sdk.module_loading import import_string


def _connection_class() -> Any:
    return import_module("airflow_lite.sdk.connection").Connection  # It imports this module.


class BaseSecretsBackend:
    """Each lookup returns None for what the backend does not hold. There are no teams here."""

    @staticmethod
    def build_path(path_prefix: str, secret_id: str, sep: str = "/") -> str:
        return f"{path_prefix}{sep}{secret_id}"

    def get_conn_value(self, conn_id: str, team_name: str | None = None) -> str | None:
        """Return the connection as a URI or as JSON."""
        return self.get_conn_uri(conn_id)

    def get_conn_uri(self, conn_id: str) -> str | None:
        return None

    def deserialize_connection(self, conn_id: str, value: str) -> Any:
        if value.lstrip().startswith("{"):
            return _connection_class().from_json(value, conn_id)
        return _connection_class()(conn_id, uri=value.strip())

    def get_connection(self, conn_id: str, team_name: str | None = None) -> Any:
        value = self.get_conn_value(conn_id=conn_id)
        return self.deserialize_connection(conn_id, value) if value else None

    def get_variable(self, key: str, team_name: str | None = None) -> str | None:
        return None

    def get_config(self, key: str) -> str | None:
        return None


class EnvironmentVariablesBackend(BaseSecretsBackend):
    def get_conn_value(self, conn_id: str, team_name: str | None = None) -> str | None:
        return os.environ.get(f"AIRFLOW_CONN_{conn_id.upper()}")

    def get_variable(self, key: str, team_name: str | None = None) -> str | None:
        return os.environ.get(f"AIRFLOW_VAR_{key.upper()}")


class MetastoreBackend(BaseSecretsBackend):
    def get_connection(self, conn_id: str, team_name: str | None = None) -> Any:
        record = ask(GetConnection(conn_id))
        return record and _connection_class()(**msgspec.structs.asdict(record))

    def get_variable(self, key: str, team_name: str | None = None) -> str | None:
        return ask(GetVariable(key))


@cache
def secrets_backends() -> list[BaseSecretsBackend]:
    settings = current_settings()
    built_in = [EnvironmentVariablesBackend(), MetastoreBackend()]
    if not settings.secrets_backend:
        return built_in
    try:
        backend_class = import_string(settings.secrets_backend)
        arguments = json.loads(settings.secrets_backend_kwargs or "{}")
    except (ImportError, ValueError) as error:
        raise AirflowConfigException(
            f"[secrets] backend and backend_kwargs must be a class and JSON: {error}"
        ) from error
    mask_secret(arguments)
    return [backend_class(**arguments), *built_in]


def look_up(method: str, **name: str) -> Any:
    """Return the first answer. As in Airflow, a backend of yours that fails is passed over."""
    for backend in secrets_backends():
        try:
            if (found := getattr(backend, method)(**name)) is not None:
                return found
        except Exception:
            if type(backend) in (EnvironmentVariablesBackend, MetastoreBackend):
                raise
            task_log.exception("The secrets backend %s failed", type(backend).__name__)
    return None
