"""`providers`."""

import click

from airflow_lite.cli import options
from airflow_lite.cli.deployment import checked_settings
from airflow_lite.cli.output import show
from airflow_lite.compat import provider_installer
from airflow_lite.config.installed_providers import connection_types, installed
from airflow_lite.core.errors import NotFound, suggestion


@click.command()
@click.argument("names", metavar="NAME...", nargs=-1, required=True)
def install(names: tuple[str, ...]) -> None:
    """Install provider packages and what they need, but never Apache Airflow.

    A NAME is postgres, apache-hive, 'amazon[aiobotocore]>=9' or the like.
    """
    click.echo(f"Installed {', '.join(provider_installer.install(names))}.")


@click.command()
@options.output_option
def list_providers(output: str) -> None:
    """List the provider packages."""
    checked_settings()
    rows = (
        {"package_name": name, "description": data.get("name"), "version": version}
        for name, (version, data) in sorted(installed().items())
    )
    show(rows, output)


@click.command()
@click.argument("name")
@click.option("-f", "--full", is_flag=True, help="Show all that it declares.")
@options.output_option
@options.ignored("--color", is_flag=False)
def get(name: str, full: bool, output: str) -> None:
    """Show the version of a provider package."""
    checked_settings()
    providers = installed()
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
            "connection_type": name,
            "class": kind.hook_class_name,
            "package_name": kind.package_name,
            "hook_name": kind.label,
        }
        for name, kind in connection_types(installed()).items()
    )
    show(rows, output)
