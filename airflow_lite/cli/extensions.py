"""`plugins` and `providers`: what is installed beside airflow-lite."""

from typing import Any

import click

from airflow_lite.cli import options
from airflow_lite.cli.deployment import checked_settings, open_store, serve_user_code
from airflow_lite.cli.output import note, show
from airflow_lite.core.errors import NotFound, suggestion
from airflow_lite.sdk.plugins import UNSUPPORTED, AirflowPlugin, plugins
from airflow_lite.sdk.providers import ProvidersManager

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
        if unused := [kind for kind in UNSUPPORTED if getattr(plugin, kind, None)]:
            note(f"In the plugin {plugin.name!r}, these have no effect: {', '.join(unused)}.")
    return 1 if plugins().errors else 0


@click.command()
@options.output_option
def list_providers(output: str) -> None:
    """List the provider packages."""
    checked_settings()
    rows = (
        {"package_name": name, "description": data.get("name"), "version": version}
        for name, (version, data) in sorted(ProvidersManager().providers.items())
    )
    show(rows, output)


@click.command()
@click.argument("name")
@click.option("-f", "--full", is_flag=True, help="Show all that it declares.")
@options.output_option
@options.ignored("--color", is_flag=False)
def get_provider(name: str, full: bool, output: str) -> None:
    """Show the version of a provider package."""
    checked_settings()
    providers = ProvidersManager().providers
    if name not in providers:
        raise NotFound(f"No provider {name!r} is installed.{suggestion(name, providers)}")
    version, data = providers[name]
    show([data if full else {"Provider": name, "Version": version}], output)


@click.command()
@options.output_option
def hooks(output: str) -> None:
    """List the connection types, and the hook of each."""
    checked_settings()
    rows = (
        {
            "connection_type": entry["connection-type"],
            "class": entry["hook-class-name"],
            "package_name": package,
        }
        for package, (_, data) in sorted(ProvidersManager().providers.items())
        for entry in data.get("connection-types", ())
    )
    show(rows, output)


def _name(item: Any) -> str:
    if isinstance(item, dict):
        return str(item.get("name"))
    return str(getattr(item, "__name__", None) or getattr(item, "name", type(item).__name__))
