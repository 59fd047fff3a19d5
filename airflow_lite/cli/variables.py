"""`variables`."""

import click

from airflow_lite.cli import options
from airflow_lite.cli.deployment import actor, open_store
from airflow_lite.cli.output import show
from airflow_lite.operations import configure
from airflow_lite.store import variables
from airflow_lite.store.variables import VariableRecord


@click.command()
@options.output_option
def list_variables(output: str) -> None:
    """List the keys of the Variables."""
    with open_store().reading() as db:
        show(({"key": key} for key in variables.keys(db)), output)


@click.command()
@click.argument("key")
def get(key: str) -> None:
    """Print the value of a Variable."""
    store = open_store()
    with store.reading() as db:
        record = variables.find(db, key, store.cipher)
        if record is None:
            raise configure.missing("Variable", key, variables.keys(db))
    click.echo(record.value)


@click.command()
@click.argument("key")
@click.argument("value")
@click.option("--description", help="What the Variable is for.")
def set_variable(key: str, value: str, description: str | None) -> None:
    """Make or replace a Variable."""
    record = VariableRecord(key, value, description)
    configure.put_variables(open_store(), [record], "overwrite", by=actor())
    click.echo(f"Variable {key} created")


@click.command()
@click.argument("key")
def delete(key: str) -> None:
    """Delete a Variable."""
    configure.delete_variable(open_store(), key, by=actor())
    click.echo(f"Variable {key} deleted")
