"""The hooks, decorators and file systems of the installed providers, each imported on demand."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from airflow_lite.config.installed_providers import (
    ProviderInfo,
    connection_types,
    declared,
    install_command,
    installed,
)
from airflow_lite.core.errors import suggestion
from airflow_lite.sdk.exceptions import AirflowException
from airflow_lite.sdk.module_loading import import_string

_OFFERED_BY = {
    "amazon": "aws athena emr redshift",
    "apache-hdfs": "webhdfs",
    "apache-hive": "hive_cli hive_metastore hiveserver2",
    "apache-spark": "pyspark spark spark_connect spark_jdbc spark_sql",
    "cncf-kubernetes": "kubernetes kubernetes_cmd",
    "common-sql": "sql",
    "google": "gcpbigquery gcpcloudsql google_cloud_platform",
    "microsoft-azure": "adls azure azure_data_factory azure_data_lake wasb",
    "microsoft-mssql": "mssql",
    "sftp": "sftp sftp_sensor",
    "slack": "slack slackwebhook",
    "snowflake": "snowflake snowpark",
} | {
    name: name
    for name in (
        *("databricks", "docker", "elasticsearch", "ftp", "http", "imap", "jdbc", "mongo", "mysql"),
        *("odbc", "oracle", "postgres", "presto", "redis", "smtp", "sqlite", "ssh", "trino"),
    )
}
"""The well-known connection types and task decorators, for advice when a provider is missing."""
_BUILT_IN_HOOKS = {"fs": "FSHook", "package_index": "PackageIndexHook"}


def advice_for(offer: str) -> str:
    """Say how to get the provider of a connection type or a task decorator, if it is known."""
    names = (name for name, offers in _OFFERED_BY.items() if offer in offers.split())
    return next((f" {install_command(name)}" for name in names), "")


class HookInfo(NamedTuple):
    hook_class_name: str
    connection_id_attribute_name: str
    package_name: str
    hook_name: str
    connection_type: str
    connection_testable: bool


class DialectInfo(NamedTuple):
    name: str
    dialect_class_name: str
    provider_name: str


class _OnDemand(Mapping[str, Any]):
    """Loads an entry, which imports part of a provider, only when its key is asked for."""

    def __init__(self, entries: Mapping[str, Any], load: Callable[[Any], Any]) -> None:
        self._entries, self._load = entries, load

    def __getitem__(self, key: str) -> Any:
        return self._load(self._entries[key])

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)


def _hook_info(entry: tuple[str, Any]) -> HookInfo:
    conn_type, kind = entry
    hook = import_string(kind.hook_class_name)
    return HookInfo(
        kind.hook_class_name,
        hook.conn_name_attr,
        kind.package_name,
        getattr(hook, "hook_name", kind.label),
        conn_type,
        hasattr(hook, "test_connection"),
    )


def _asset_functions(kind: str) -> Mapping[str, Any]:
    entries = (entry for _, entry in declared("asset-uris") if entry.get(kind))
    paths = {scheme: entry[kind] for entry in entries for scheme in entry["schemes"]}
    return _OnDemand(paths, import_string)


class ProvidersManager:
    @property
    def providers(self) -> dict[str, ProviderInfo]:
        return installed()

    @property
    def hooks(self) -> Mapping[str, HookInfo]:
        return _OnDemand({e[0]: e for e in connection_types(installed()).items()}, _hook_info)

    @property
    def dialects(self) -> dict[str, DialectInfo]:
        return {
            entry["dialect-type"]: DialectInfo(
                entry["dialect-type"], entry["dialect-class-name"], package
            )
            for package, entry in declared("dialects")
        }

    @property
    def asset_uri_handlers(self) -> Mapping[str, Any]:
        return _asset_functions("handler")

    @property
    def asset_factories(self) -> Mapping[str, Any]:
        return _asset_functions("factory")

    @property
    def asset_to_openlineage_converters(self) -> Mapping[str, Any]:
        return _asset_functions("to_openlineage_converter")

    def hook_class(self, conn_type: str | None) -> Any:
        if conn_type in _BUILT_IN_HOOKS:
            return import_string(f"airflow_lite.operators.hooks.{_BUILT_IN_HOOKS[conn_type]}")
        known, name = connection_types(installed()), conn_type or ""
        if name not in known:
            advice = advice_for(name) or suggestion(name, known)
            raise AirflowException(
                f"No installed provider has a hook for connections of the type {conn_type!r}."
                + (advice or " `airflow-lite providers hooks` lists the types that have one.")
            )
        return import_string(known[name].hook_class_name)

    def task_decorator(self, name: str) -> Any:
        """Return the factory behind `@task.<name>`, or None."""
        paths = (e["class-name"] for _, e in declared("task-decorators") if e["name"] == name)
        return next(map(import_string, paths), None)

    def filesystem(self, scheme: str) -> Any:
        """Return the function that makes an fsspec file system from a Connection, or None."""
        for _, path in declared("filesystems"):
            with suppress(ImportError):
                if scheme in import_string(f"{path}.schemes"):
                    return import_string(f"{path}.get_fs")
        return None

    def setting_default(self, section: str, key: str) -> str | None:
        for info in installed().values():
            options = info.data.get("config", {}).get(section, {}).get("options", {})
            if (default := options.get(key, {}).get("default")) is not None:
                return str(default)
        return None
