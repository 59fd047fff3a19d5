"""`pools`."""

from typing import Any

import click
import msgspec

from airflow_lite.cli import options
from airflow_lite.cli.data_files import read_mapping, write_json_export
from airflow_lite.cli.deployment import actor, open_store
from airflow_lite.cli.output import show
from airflow_lite.core.errors import UserError
from airflow_lite.core.wording import counted
from airflow_lite.operations import configure
from airflow_lite.store import pools
from airflow_lite.store.pools import PoolRecord


class _Entry(msgspec.Struct, forbid_unknown_fields=True):
    """A pool in a file."""

    slots: int
    description: str | None = None
    include_deferred: bool = False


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


@click.command()
@click.argument("file")
def import_pools(file: str) -> None:
    """Store the pools of a JSON or YAML file: all of them, or none."""
    records = [_imported(name, entry) for name, entry in read_mapping(file).items()]
    configure.put_pools(open_store(), records, by=actor())
    click.echo(f"Imported {counted(len(records), 'pool')}.")


@click.command()
@click.argument("file")
def export(file: str) -> None:
    """Write the pools to a JSON file."""
    with open_store().reading() as db:
        entries = {pool.pool: _Entry(*pool[1:]) for pool in pools.all_pools(db)}
    write_json_export(file, msgspec.to_builtins(entries), counted(len(entries), "pool"))


def _imported(name: str, given: Any) -> PoolRecord:
    try:
        entry = msgspec.convert(given, _Entry, strict=False)
    except msgspec.ValidationError as error:
        raise UserError(
            f"The pool {name!r} is not valid: {error}. Give it slots and, if you like, "
            "description and include_deferred."
        ) from None
    return PoolRecord(name, entry.slots, entry.description, entry.include_deferred)
