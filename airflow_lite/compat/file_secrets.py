"""The secrets backend that reads Variables and Connections from JSON, YAML or .env files."""

import json
from pathlib import Path
from typing import Any

import yaml

from airflow_lite.sdk.connection import Connection
from airflow_lite.sdk.exceptions import AirflowConfigException
from airflow_lite.sdk.secrets import BaseSecretsBackend


class LocalFilesystemBackend(BaseSecretsBackend):
    def __init__(
        self, variables_file_path: str | None = None, connections_file_path: str | None = None
    ) -> None:
        self.variables_file, self.connections_file = variables_file_path, connections_file_path

    def get_variable(self, key: str, team_name: str | None = None) -> str | None:
        value = _entries(self.variables_file).get(key)
        return value if value is None or isinstance(value, str) else json.dumps(value)

    def get_connection(self, conn_id: str, team_name: str | None = None) -> Any:
        value = _entries(self.connections_file).get(conn_id)
        if not isinstance(value, dict):
            return value and self.deserialize_connection(conn_id, value)
        if "extra_dejson" in value:
            value["extra"] = value.pop("extra_dejson")
        return Connection.from_json(json.dumps(value), conn_id)


def _entries(name: str | None) -> dict[str, Any]:
    if not name:
        return {}
    path = Path(name)
    readers: dict[str, Any] = {".json": json.loads, ".yaml": yaml.safe_load, ".yml": yaml.safe_load}
    try:
        entries = readers.get(path.suffix.lower(), _assignments)(path.read_bytes()) or {}
    except (ValueError, yaml.YAMLError):  # Their messages quote the file's secrets.
        entries = None
    if not isinstance(entries, dict):
        raise AirflowConfigException(
            f"{path} must map names to values, as JSON, YAML or KEY=value, and must be UTF-8."
        )
    return entries


def _assignments(data: bytes) -> dict[str, str]:
    lines = (line.strip() for line in data.decode("utf-8-sig").splitlines())
    pairs = (line.split("=", 1) for line in lines if line and not line.startswith("#"))
    return {name.strip(): value.strip() for name, value in pairs}
