"""`connections`."""

import json
from typing import Any
from urllib.parse import quote

import click
from msgspec.structs import replace

from airflow_lite.cli import options
from airflow_lite.cli.connection_forms import PARTS, as_connection, as_record, read_connection
from airflow_lite.cli.data_files import format_of, read_mapping, write_export
from airflow_lite.cli.deployment import actor, open_store, serve_user_code
from airflow_lite.cli.output import note, show
from airflow_lite.core.errors import UserError
from airflow_lite.core.json_text import parse_object
from airflow_lite.core.masking import MASK, Masker
from airflow_lite.core.records import ConnectionRecord
from airflow_lite.core.secret_search import secrets_in
from airflow_lite.core.wording import counted
from airflow_lite.operations import configure
from airflow_lite.sdk.connection import Connection
from airflow_lite.sdk.exceptions import AirflowNotFoundException
from airflow_lite.sdk.masking import masker
from airflow_lite.store import connections


@click.command()
@click.option("--conn-id", help="Only this one.")
@click.option("--show-values", is_flag=True, help="Show passwords and extras too.")
@options.output_option
@options.ignored("--hide-sensitive")
def list_connections(conn_id: str | None, show_values: bool, output: str) -> None:
    """List the stored Connections."""
    records = [record for record in _stored() if conn_id in (None, record.conn_id)]
    show((_fields(record if show_values else _masked(record)) for record in records), output)


@click.command()
@click.argument("conn_id")
@options.output_option
@options.ignored("--color", is_flag=False)
def get(conn_id: str, output: str) -> None:
    """Show a Connection as a task would get it, with its password."""
    show([_fields(as_record(_lookup(conn_id)))], output)


@click.command()
@click.argument("conn_id")
@click.option("--conn-uri", "uri", help="All of it: type://login:password@host:port/schema?extra")
@click.option("--conn-json", help="All of it, as a JSON object.")
@click.option("--conn-type", help="Such as postgres or http.")
@click.option("--conn-host", "host", help="The host.")
@click.option("--conn-port", "port", type=int, help="The port.")
@click.option("--conn-login", "login", help="The user's name.")
@click.option("--conn-password", "password", help="The password.")
@click.option("--conn-schema", "schema", help="The schema or database.")
@click.option("--conn-extra", "extra", metavar="JSON", help="Further fields.")
@click.option("--conn-description", "description", help="What it is for.")
def add(conn_id: str, conn_json: str | None, **given: Any) -> None:
    """Add a Connection, from a URI, from JSON or from its parts."""
    fields = {name: value for name, value in given.items() if value is not None}
    if fields.get("extra"):
        parse_object(fields["extra"], "--conn-extra")
    if conn_json is not None:
        if fields.keys() - {"description", "extra"}:
            raise click.UsageError("--conn-json cannot be combined with a URI or with parts.")
        fields = parse_object(conn_json, "--conn-json") | fields
    configure.CONNECTIONS.put(open_store(), [read_connection(conn_id, fields)], "fail", by=actor())
    click.echo(f"Successfully added `conn_id`={conn_id}")


@click.command()
@click.argument("conn_id")
@options.ignored("--color", is_flag=False)
def delete(conn_id: str) -> None:
    """Delete a Connection."""
    configure.CONNECTIONS.delete(open_store(), conn_id, by=actor())
    click.echo(f"Successfully deleted connection with `conn_id`={conn_id}")


@click.command()
@click.argument("conn_id")
def test(conn_id: str) -> None:
    """Try a Connection, with the hook that its provider has for it."""
    works, message = _lookup(conn_id).test_connection()
    if not works:
        raise UserError(f"The Connection {conn_id!r} failed: {masker().text(message)}")
    click.echo("Connection success!")


@click.command()
@click.argument("file")
@click.option("--overwrite", is_flag=True, help="Replace those that exist, instead of skipping.")
def import_connections(file: str, overwrite: bool) -> None:
    """Store the Connections of a JSON, YAML or .env file: all of them, or none."""
    records = [read_connection(conn_id, given) for conn_id, given in read_mapping(file).items()]
    if_exists: configure.IfExists = "overwrite" if overwrite else "skip"
    skipped = configure.CONNECTIONS.put(open_store(), records, if_exists, by=actor())
    if skipped:
        note(f"Skipped, because they exist (see --overwrite): {', '.join(skipped)}")
    click.echo(f"Imported {counted(len(records) - len(skipped), 'Connection')}.")


@click.command()
@click.argument("file")
@click.option(
    "--file-format",
    "--format",
    type=click.Choice(["json", "yaml", "env"], case_sensitive=False),
    help="By default, what the file's name says.",
)
@click.option(
    "--serialization-format",
    type=click.Choice(["uri", "json"]),
    help="The form of each line of an env file. The default is uri.",
)
def export(file: str, file_format: str | None, serialization_format: str | None) -> None:
    """Write the Connections, with their passwords, to a file."""
    form = file_format or ("json" if file == "-" else format_of(file))
    if form is None:
        raise click.UsageError("End the name with .json, .yaml or .env, or give --file-format.")
    if serialization_format and form != "env":
        raise click.UsageError("--serialization-format is for env files only.")
    records = _stored()
    text = _serialized(records, form, as_uris=serialization_format != "json")
    write_export(file, text, counted(len(records), "Connection"))


def _serialized(records: list[ConnectionRecord], form: str, *, as_uris: bool) -> str:
    by_id = {each.conn_id: {name: getattr(each, name) for name in PARTS} for each in records}
    if form == "json":
        return json.dumps(by_id, indent=2)
    if form == "yaml":
        import yaml

        return yaml.safe_dump(by_id, allow_unicode=True).rstrip("\n")
    if as_uris:
        return "\n".join(f"{each.conn_id}={as_connection(each).get_uri()}" for each in records)
    return "\n".join(f"{conn_id}={json.dumps(parts)}" for conn_id, parts in by_id.items())


def _stored() -> list[ConnectionRecord]:
    store = open_store()
    with store.reading() as db:
        return connections.all_connections(db, store.cipher)


def _lookup(conn_id: str) -> Connection:
    store = open_store()
    serve_user_code(store)
    try:
        return Connection.get_connection_from_secrets(conn_id)
    except AirflowNotFoundException:
        with store.reading() as db:
            raise configure.CONNECTIONS.missing(db, conn_id) from None
    except (ValueError, TypeError):  # Its own text could show the password.
        raise UserError(
            f"The Connection {conn_id!r} in the environment or the secrets backend is neither a "
            "valid URI nor a JSON object of its fields."
        ) from None


def _masked(record: ConnectionRecord) -> ConnectionRecord:
    """Any field of an extra can be a secret, whatever its name."""
    extra = dict.fromkeys(as_connection(record).extra_dejson, MASK)
    host = record.host
    for secret in secrets_in(host, "", Masker()):  # It can be a whole URL.
        host = host and host.replace(secret, MASK)
    password = record.password and MASK
    return replace(record, host=host, password=password, extra=json.dumps(extra) if extra else None)


def _fields(record: ConnectionRecord) -> dict[str, Any]:
    connection = as_connection(record)
    return {
        "conn_id": record.conn_id,
        **{name: getattr(record, name) for name in PARTS if name != "extra"},
        "is_encrypted": bool(record.password),
        "is_extra_encrypted": bool(record.extra),
        "extra_dejson": connection.extra_dejson,
        "get_uri": connection.get_uri().replace(quote(MASK), MASK),
    }
