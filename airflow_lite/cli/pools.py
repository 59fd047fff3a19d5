"""`pools`."""

import click

from airflow_lite.cli import options
from airflow_lite.cli.deployment import actor, open_store
from airflow_lite.cli.output import show
from airflow_lite.operations import configure
from airflow_lite.store import pools
from airflow_lite.store.pools import PoolRecord


@click.command()
@options.output_option
def list_pools(output: str) -> None:
    """List the pools."""
    with open_store().reading() as db:
        show((pool._asdict() for pool in pools.all_pools(db)), output)


@click.command()
@click.argument("pool")
@options.output_option
def get(pool: str, output: str) -> None:
    """Show a pool."""
    with open_store().reading() as db:
        show([pools.get(db, pool)._asdict()], output)


@click.command()
@click.argument("pool")
@click.argument("slots", type=int)
@click.argument("description", default="")
@click.option("--include-deferred", is_flag=True, help="Deferred tasks keep their slots.")
@options.ignored("-o", "--output", is_flag=False)
def set_pool(pool: str, slots: int, description: str, include_deferred: bool) -> None:
    """Make or replace a pool. -1 slots is no limit."""
    record = PoolRecord(pool, slots, description, include_deferred)
    configure.put_pools(open_store(), [record], by=actor())
    click.echo(f"Pool {pool} created")


@click.command()
@click.argument("pool")
@options.ignored("-o", "--output", is_flag=False)
def delete(pool: str) -> None:
    """Delete a pool."""
    configure.delete_pool(open_store(), pool, by=actor())
    click.echo(f"Pool {pool} deleted")
