"""`plugins`."""

from typing import Any

import click

from airflow_lite.cli import options
from airflow_lite.cli.deployment import open_store, serve_user_code
from airflow_lite.cli.output import note, show
from airflow_lite.sdk.listeners import unheard
from airflow_lite.sdk.plugins import UNSUPPORTED, AirflowPlugin, plugins

_OFFERS = [name for name in AirflowPlugin.__annotations__ if name != "name"]


@click.command()
@options.output_option
def list_plugins(output: str) -> int:
    """Load the plugins, and list what each offers. The exit code is 1 if one cannot be loaded."""
    serve_user_code(open_store(create=True))
    found = plugins().all()
    kinds = [kind for kind in _OFFERS if output != "table" or any(getattr(p, kind) for p in found)]
    rows = (
        {
            "name": plugin.name,
            **{kind: [_name(item) for item in getattr(plugin, kind)] for kind in kinds},
            "source": plugin.source,
        }
        for plugin in found
    )
    show(rows, output)
    for plugin in found:
        if unused := [k for k in UNSUPPORTED if getattr(plugin, k, None)] + unheard(plugin):
            note(f"In the plugin {plugin.name!r}, these have no effect: {', '.join(unused)}.")
    return 1 if plugins().errors else 0


def _name(item: Any) -> str:
    if isinstance(item, dict):
        return str(item.get("name"))
    return str(getattr(item, "__name__", None) or getattr(item, "name", type(item).__name__))
