"""`connections`."""

from typing import Any

import click

from airflow_lite.cli.deployment import actor, open_store
from airflow_lite.core.records import ConnectionRecord
from airflow_lite.operations import configure


@click.command()
@click.argument("conn_id")
@click.option("--conn-type")
@click.option("--conn-host", "host")
@click.option("--conn-port", "port", type=int)
@click.option("--conn-login", "login")
@click.option("--conn-password", "password")
@click.option("--conn-schema", "schema")
@click.option("--conn-extra", "extra")
@click.option("--conn-description", "description")
def add(**fields: Any) -> None:
    """Add a Connection."""
    configure.put_connections(open_store(), [ConnectionRecord(**fields)], "fail", by=actor())


@click.command()
@click.argument("conn_id")
def delete(conn_id: str) -> None:
    """Delete a Connection."""
    configure.delete_connection(open_store(), conn_id, by=actor())
    click.echo(f"Connection {conn_id} deleted")
