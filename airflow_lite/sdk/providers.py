"""What the installed provider packages declare. Looking takes 0.2 s, so it is done on demand."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

from airflow_lite.sdk.exceptions import AirflowException
from airflow_lite.sdk.module_loading import import_string

PACKAGE_PREFIX = "apache-airflow-providers-"


class ProviderInfo(NamedTuple):
    version: str
    data: dict[str, Any]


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


@cache
def _installed() -> dict[str, ProviderInfo]:
    from importlib.metadata import entry_points

    points = entry_points(group="apache_airflow_provider")
    return {
        point.dist.name: ProviderInfo(point.dist.version, point.load()())
        for point in points
        # That package's modules are served by airflow-lite itself.
        if point.dist and not point.module.startswith("airflow.providers.standard")
    }


def _declared(kind: str) -> Iterator[tuple[str, Any]]:
    for package, info in _installed().items():
        for entry in info.data.get(kind, ()):
            yield package, entry


class _Hooks(Mapping[str, HookInfo]):
    """Imports a hook only when its connection type is asked for."""

    def __init__(self) -> None:
        self._found = {e["connection-type"]: (p, e) for p, e in _declared("connection-types")}

    def __getitem__(self, conn_type: str) -> HookInfo:
        package, entry = self._found[conn_type]
        hook = import_string(entry["hook-class-name"])
        return HookInfo(
            entry["hook-class-name"],
            hook.conn_name_attr,
            package,
            getattr(hook, "hook_name", conn_type),
            conn_type,
            hasattr(hook, "test_connection"),
        )

    def __iter__(self) -> Iterator[str]:
        return iter(self._found)

    def __len__(self) -> int:
        return len(self._found)


class ProvidersManager:
    @property
    def providers(self) -> dict[str, ProviderInfo]:
        return _installed()

    @property
    def hooks(self) -> Mapping[str, HookInfo]:
        return _Hooks()

    @property
    def dialects(self) -> dict[str, DialectInfo]:
        return {
            entry["dialect-type"]: DialectInfo(
                entry["dialect-type"], entry["dialect-class-name"], package
            )
            for package, entry in _declared("dialects")
        }

    def hook_class(self, conn_type: str | None) -> Any:
        if conn_type is None or (hook := self.hooks.get(conn_type)) is None:
            raise AirflowException(
                f"No installed provider has a hook for connections of the type {conn_type!r}. "
                "Install its apache-airflow-providers package."
            )
        return import_string(hook.hook_class_name)

    def task_decorator(self, name: str) -> Any:
        """Return the factory behind `@task.<name>`, or None."""
        paths = (e["class-name"] for _, e in _declared("task-decorators") if e["name"] == name)
        return next(map(import_string, paths), None)

    def filesystem(self, scheme: str) -> Any:
        """Return the function that makes an fsspec file system from a Connection, or None."""
        for _, path in _declared("filesystems"):
            with suppress(ImportError):
                if scheme in import_string(f"{path}.schemes"):
                    return import_string(f"{path}.get_fs")
        return None

    def setting_default(self, section: str, key: str) -> str | None:
        for info in _installed().values():
            options = info.data.get("config", {}).get(section, {}).get("options", {})
            if (default := options.get(key, {}).get("default")) is not None:
                return str(default)
        return None
