"""Plugins, from the plugins folder and from installed packages.

Finding them runs none of their code. They are imported when something of theirs is asked for.
"""

import importlib.util
import os
import pkgutil
import re
import sys
from collections.abc import Sequence
from functools import cache, cached_property
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from airflow_lite.config import ignore
from airflow_lite.config.settings import Settings, current_settings
from airflow_lite.sdk import entry_points
from airflow_lite.sdk.exceptions import AirflowException
from airflow_lite.sdk.logging_mixin import task_log

UNSUPPORTED = (
    *("admin_views", "appbuilder_views", "external_views", "fastapi_apps", "react_apps"),
    *("fastapi_root_middlewares", "executors", "ti_deps"),
)
"""What a plugin may declare to no effect. `airflow-lite plugins` names these."""


class AirflowPluginException(AirflowException):
    pass


class AirflowPlugin:
    name: str | None = None
    macros: Sequence[Any] = ()
    operators: Sequence[Any] = ()
    sensors: Sequence[Any] = ()
    hooks: Sequence[Any] = ()
    timetables: Sequence[Any] = ()
    """These need no registering: a timetable is used where its DAG file is."""
    listeners: Sequence[Any] = ()
    hook_lineage_readers: Sequence[Any] = ()
    operator_extra_links: Sequence[Any] = ()
    global_operator_extra_links: Sequence[Any] = ()
    flask_blueprints: Sequence[Any] = ()
    appbuilder_menu_items: Sequence[dict[str, str]] = ()
    menu_links: Sequence[Any] = ()

    @classmethod
    def validate(cls) -> None:
        if not cls.name:
            raise AirflowPluginException(f"The plugin {cls.__name__} needs a name.")

    @classmethod
    def on_load(cls, *args: Any, **kwargs: Any) -> None:
        """Called once in each process that loads the plugin."""


class MenuLink(NamedTuple):
    name: str
    href: str
    category: str | None


class Plugins:
    """`errors` says, by file or entry point, why a plugin could not be loaded."""

    def __init__(self, settings: Settings) -> None:
        self._settings, self._folder = settings, settings.plugins_folder
        self._entry_points = entry_points.declared("airflow.plugins")
        self._sources: dict[str, Any] = {}
        self._accepted: dict[type, Any] = {}
        self.errors: dict[str, str] = {}
        self.concern_every_try = bool(self._entry_points) or any(
            "listeners" in text or "extra_links" in text or "lineage_readers" in text
            for text in _plugin_files(settings).values()
        )

    @cached_property
    def _unloaded(self) -> list[Path | str]:
        """The folder is read again, since this process may be the fork of an old template."""
        return [*_plugin_files(self._settings), *self._entry_points]

    def all(self) -> list[Any]:
        # One at a time, because a plugin that is being imported may ask for another.
        while self._unloaded:
            source = self._unloaded.pop(0)
            try:
                self._sources[str(source)] = self._import(source)
            except (Exception, SystemExit) as error:
                self._report(str(source), error)
        for source, loaded in list(self._sources.items()):
            for value in (
                list(vars(loaded).values()) if isinstance(loaded, ModuleType) else [loaded]
            ):
                is_plugin = isinstance(value, type) and issubclass(value, AirflowPlugin)
                if is_plugin and value is not AirflowPlugin and value not in self._accepted:
                    self._accept(source, value)
        return list({plugin.name: plugin for plugin in self._accepted.values() if plugin}.values())

    def offered(self, kind: str) -> list[Any]:
        """Return what all the plugins list under one attribute, such as `listeners`."""
        return [item for plugin in self.all() for item in getattr(plugin, kind)]

    def _import(self, source: Path | str) -> Any:
        if isinstance(source, str):
            return pkgutil.resolve_name(source)
        if str(self._folder) not in sys.path:
            sys.path.append(str(self._folder))
        parts = source.relative_to(self._folder).with_suffix("").parts
        name = ".".join(parts).removesuffix(".__init__")
        # Under its own name if it can be, so that a DAG file which imports it gets the same one.
        if all(part.isidentifier() for part in parts) and _origin(name) == str(source):
            return importlib.import_module(name)
        spec: Any = importlib.util.spec_from_file_location(re.sub(r"\W", "_", str(source)), source)
        module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        return module

    def _accept(self, source: str, kind: Any) -> None:
        self._accepted[kind] = None
        try:
            kind.validate()
            plugin = kind()
            plugin.source = source
            plugin.on_load()
            self._accepted[kind] = plugin
        except Exception as error:
            self._report(source, error)

    def _report(self, source: str, error: BaseException) -> None:
        self.errors[source] = f"{type(error).__name__}: {error}"
        task_log.error("The plugin %s cannot be loaded: %s", source, self.errors[source])

    def failures(self) -> str:
        """Return sentences to add to an error about a name that a plugin may have had."""
        return "".join(f" The plugin {s} cannot be loaded ({e})." for s, e in self.errors.items())

    def namespace(self, kind: str, plugin_name: str) -> dict[str, Any] | None:
        """Return one plugin's macros, operators, sensors or hooks by name."""
        for plugin in self.all():
            if plugin.name == plugin_name:
                # Airflow 1.9 listed sensors among the operators, and 1.10 offered them in both.
                sensors = plugin.sensors if kind == "operators" else ()
                return {item.__name__: item for item in (*getattr(plugin, kind), *sensors)}
        return None

    def links_for(self, task: Any) -> list[Any]:
        particular = self.offered("operator_extra_links")
        return self.offered("global_operator_extra_links") + [
            link for link in particular if isinstance(task, tuple(link.operators))
        ]

    def menu_links(self) -> list[MenuLink]:
        items = self.offered("appbuilder_menu_items")
        return [
            MenuLink(item.get("label", item["name"]), item.get("href", ""), item.get("category"))
            for item in items
        ] + [MenuLink(link.name, link.url, link.category) for link in self.offered("menu_links")]


def plugins() -> Plugins:
    return _found(current_settings())


_found = cache(Plugins)


def _origin(module_name: str) -> str | None:
    try:
        return getattr(importlib.util.find_spec(module_name), "origin", None)
    except (ModuleNotFoundError, ValueError):  # A library has the name of its folder.
        return None


def _plugin_files(settings: Settings) -> dict[Path, str]:
    """Return the files that mention a Plugin, with their text. The rest are plain modules."""
    root, texts = str(settings.plugins_folder), {}
    rules: dict[str, list[ignore.Rule]] = {}
    for folder, folders, names in os.walk(root, followlinks=True):
        own = ignore.rules_in(folder, root, settings.dag_ignore_file_syntax)
        here = rules[folder] = rules.get(os.path.dirname(folder), []) + own
        folders[:] = sorted(
            name
            for name in folders
            if name[0] != "." and not ignore.is_ignored(f"{folder}/{name}/", here)
        )
        for path in (Path(folder, name) for name in sorted(names) if name.endswith(".py")):
            if os.access(path, os.R_OK) and not ignore.is_ignored(str(path), here):
                texts[path] = path.read_text(errors="replace")
    return {path: text for path, text in texts.items() if "Plugin" in text}
