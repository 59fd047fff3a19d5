"""`plugins`."""

import sys
from typing import Any

import click

from airflow_lite.cli import options
from airflow_lite.cli.deployment import checked_settings
from airflow_lite.cli.output import note, show
from airflow_lite.core.errors import UserError
from airflow_lite.sdk import listeners
from airflow_lite.sdk.plugins import UNSUPPORTED, plugins

_KINDS = (
    *("macros", "operators", "sensors", "hooks", "timetables", "listeners"),
    *("operator_extra_links", "global_operator_extra_links", "flask_blueprints"),
    *("appbuilder_menu_items", "menu_links"),
)


@click.command()
@options.output_option
def list_plugins(output: str) -> None:
    """List the plugins, with whatever in them has no effect here."""
    sys.path += map(str, checked_settings().import_folders)
    rows = [_row(plugin) for plugin in plugins().all()]
    filled = [name for name in (rows[0] if rows else ()) if any(row[name] for row in rows)]
    if not rows:
        note("No plugins are loaded.")
    show(({name: row[name] for name in filled} for row in rows), output)
    if plugins().errors:
        raise UserError(plugins().failures().strip())


def _row(plugin: Any) -> dict[str, Any]:
    events = {event for listener in plugin.listeners for event in listeners.hooks_of(listener)}
    unused = [name for name in UNSUPPORTED if getattr(plugin, name, None)]
    return {
        "name": plugin.name,
        "source": plugin.source,
        **{kind: [_name(item) for item in getattr(plugin, kind)] for kind in _KINDS},
        "without_effect": unused + sorted(events - listeners.EVENTS),
    }


def _name(item: Any) -> str:
    if isinstance(item, dict):
        return str(item.get("name"))
    return str(getattr(item, "__name__", None) or getattr(item, "name", type(item).__name__))
