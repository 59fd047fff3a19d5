"""`variables`."""

import json

import click

from airflow_lite.cli import options
from airflow_lite.cli.data_files import read_mapping, write_json_export
from airflow_lite.cli.deployment import actor, open_store, serve_user_code
from airflow_lite.cli.output import note, show
from airflow_lite.core.errors import NotFound
from airflow_lite.core.json_text import parse_json
from airflow_lite.core.wording import counted
from airflow_lite.operations import configure
from airflow_lite.operations.variable_files import exported, has_description, imported
from airflow_lite.store import variables
from airflow_lite.store.variables import VariableRecord


@click.command()
@options.output_option
def list_variables(output: str) -> None:
    """List the keys of the stored Variables."""
    with open_store().reading() as db:
        show(({"key": key} for key in variables.keys(db)), output)


@click.command()
@click.argument("key")
@click.option("-d", "--default", help="What to print if there is no such Variable.")
@click.option("-j", "--json", "is_json", is_flag=True, help="Decode the value as JSON.")
def get(key: str, default: str | None, is_json: bool) -> None:
    """Print the value of a Variable, as a task would get it."""
    from airflow_lite.sdk.variable import Variable  # It asks the environment and backends too.

    store = open_store()
    serve_user_code(store)
    value = Variable.get_variable_from_secrets(key)
    if value is None and default is None:
        with store.reading() as db:
            raise configure.VARIABLES.missing(db, key)
    if value is None:
        print(default)
    else:  # click.echo would strip escape sequences from the value.
        print(parse_json(value, f"The Variable {key!r}") if is_json else value)


@click.command()
@click.argument("key")
@click.argument("value")
@click.option("--description", help="What the Variable is for.")
@click.option("-j", "--json", "is_json", is_flag=True, help="Store the text as a JSON string.")
def set_variable(key: str, value: str, description: str | None, is_json: bool) -> None:
    """Make or replace a Variable."""
    record = VariableRecord(key, json.dumps(value) if is_json else value, description)
    configure.VARIABLES.put(open_store(), [record], "overwrite", by=actor())
    click.echo(f"Variable {key} created")


@click.command()
@click.argument("key")
def delete(key: str) -> None:
    """Delete a Variable, if it exists."""
    try:
        configure.VARIABLES.delete(open_store(), key, by=actor())
    except NotFound as error:  # Scripts rely on Airflow's exit code, which is 0.
        note(str(error))
    else:
        click.echo(f"Variable {key} deleted")


@click.command()
@click.argument("file")
@click.option(
    "-a",
    "--action-on-existing-key",
    "if_exists",
    type=click.Choice(["overwrite", "fail", "skip"]),
    default="overwrite",
    help="What to do about a key that is stored already.",
)
def import_variables(file: str, if_exists: configure.IfExists) -> None:
    """Store the Variables of a JSON, YAML or .env file: all of them, or none."""
    entries = read_mapping(file)
    records = [imported(key, entry) for key, entry in entries.items()]
    skipped = configure.VARIABLES.put(open_store(), records, if_exists, by=actor())
    if described := [key for key, entry in entries.items() if has_description(entry)]:
        note(f"Read as a value with its description, as Airflow 3 exports: {', '.join(described)}")
    if skipped:
        note(f"Skipped, because they exist: {', '.join(skipped)}")
    click.echo(f"Imported {counted(len(records) - len(skipped), 'Variable')}.")


@click.command()
@click.argument("file")
def export(file: str) -> None:
    """Write the Variables, with their values, to a JSON file."""
    store = open_store()
    with store.reading() as db:
        records = variables.all_variables(db, store.cipher)
    entries = {record.key: exported(record.value) for record in records}
    write_json_export(file, entries, counted(len(records), "Variable"))
