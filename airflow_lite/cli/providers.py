"""`providers`."""

import click

from airflow_lite.cli import options
from airflow_lite.cli.output import show
from airflow_lite.compat import provider_installer
from airflow_lite.sdk.providers import ProvidersManager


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
    """List the installed providers."""
    rows = (
        {
            "package_name": package,
            "description": " ".join(info.data.get("description", "").split()),
            "version": info.version,
        }
        for package, info in sorted(ProvidersManager().providers.items())
    )
    show(rows, output)


@click.command()
@options.output_option
def hooks(output: str) -> None:
    """List the connection types that the installed providers add."""
    rows = (
        {
            "connection_type": kind.name,
            "class": kind.hook_class_name,
            "package_name": kind.package_name,
            "hook_name": kind.label,
        }
        for kind in ProvidersManager().connection_types.values()
    )
    show(rows, output)
