"""What the installed provider packages declare about themselves. No hook is imported for it."""

import logging
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

PACKAGE_PREFIX = "apache-airflow-providers-"
MODULE_PREFIX = "airflow.providers."

log = logging.getLogger(__name__)


class ProviderInfo(NamedTuple):
    version: str
    data: dict[str, Any]


class ConnectionType(NamedTuple):
    label: str
    hook_class_name: str
    package_name: str
    field_labels: dict[str, str]
    """What the type calls a standard field, such as "Database" for `schema`."""
    unused_fields: list[str]
    extra_fields: dict[str, str]
    """The keys that its hook reads from `extra`, each with its label."""


def install_command(name: str) -> str:
    """Return the sentence that tells a user how to get a provider that is missing."""
    return f"Install {PACKAGE_PREFIX}{name} with `airflow-lite providers install {name}`."


def read_installed() -> dict[str, ProviderInfo]:
    """Return the providers by package name. One that is broken does not hide the others."""
    from importlib.metadata import entry_points  # It is slow to import, and seldom needed.

    found = {}
    for point in entry_points(group="apache_airflow_provider"):
        # That package's modules are served by airflow-lite itself.
        if point.dist and not point.module.startswith(f"{MODULE_PREFIX}standard"):
            try:
                found[point.dist.name] = ProviderInfo(point.dist.version, point.load()())
            except Exception as error:
                log.warning("The provider %s cannot be loaded: %r", point.dist.name, error)
    return found


installed = cache(read_installed)


def declared(kind: str) -> Iterator[tuple[str, Any]]:
    """Yield what the providers list under `kind`, each with its package's name."""
    for package, info in installed().items():
        for entry in info.data.get(kind, ()):
            yield package, entry


def connection_types(providers: dict[str, ProviderInfo]) -> dict[str, ConnectionType]:
    types = {
        entry["connection-type"]: _connection_type(package, entry)
        for package, info in providers.items()
        for entry in info.data.get("connection-types", ())
    }
    return dict(sorted(types.items()))


def _connection_type(package: str, entry: dict[str, Any]) -> ConnectionType:
    form = entry.get("ui-field-behaviour", {})
    extras = entry.get("conn-fields", {})
    return ConnectionType(
        label=entry.get("hook-name", entry["connection-type"]),
        hook_class_name=entry["hook-class-name"],
        package_name=package,
        field_labels=form.get("relabeling", {}),
        # Airflow's form hides `extra` where it has a field for each key. Ours has not.
        unused_fields=[name for name in form.get("hidden-fields", ()) if name != "extra"],
        extra_fields={key: field.get("label", key) for key, field in extras.items()},
    )
