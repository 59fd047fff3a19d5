"""`version`."""

import click

from airflow_lite import __version__


@click.command()
def version() -> None:
    """Print the version."""
    click.echo(f"airflow-lite {__version__}")
