"""`tokens`."""

import click

from airflow_lite.cli import options
from airflow_lite.cli.deployment import actor, open_store
from airflow_lite.cli.output import iso, note, show
from airflow_lite.store import api_tokens
from airflow_lite.web.auth import tokens

_user_option = click.option("-u", "--username", required=True, help="The user that it acts as.")


@click.command()
@click.argument("name")
@_user_option
@click.option("--days", type=click.IntRange(1, tokens.MOST_DAYS), help="How long it is valid.")
def create(name: str, username: str, days: int | None) -> None:
    """Make a token for the REST API, and print it."""
    _, secret = tokens.create(open_store(), username, name, days, by=actor())
    click.echo(secret)
    note("Send it as `Authorization: Bearer ...`. It cannot be shown again.")


@click.command()
@options.output_option
def list_tokens(output: str) -> None:
    """List the tokens by user and name."""
    with open_store().reading() as db:
        found = api_tokens.all_tokens(db)
    dated = (
        t._asdict() | {"created_at": iso(t.created_at), "expires_at": iso(t.expires_at)}
        for t in found
    )
    show(dated, output)


@click.command()
@click.argument("name")
@_user_option
def revoke(name: str, username: str) -> None:
    """Make a token stop working."""
    tokens.revoke(open_store(), username, name, by=actor())
    click.echo(f"Revoked the token {name}.")
