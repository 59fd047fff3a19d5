"""`db`: sets up, checks and copies the metadata database."""

import os
import time
from collections.abc import Callable
from pathlib import Path

import click

from airflow_lite.cli import options
from airflow_lite.cli.deployment import actor, checked_settings, idle_store, open_store
from airflow_lite.cli.output import note
from airflow_lite.core.errors import UserError
from airflow_lite.core.wording import counted
from airflow_lite.store import audit, schema, upkeep
from airflow_lite.store.database import Store, Unavailable
from airflow_lite.store.engine import database_url, sqlite_file

_ONLY_LATEST = "The schema is always brought to the latest version."


@click.command()
@options.refused("-r", "--to-revision", is_flag=False, reason=_ONLY_LATEST)
@options.refused("-n", "--to-version", is_flag=False, reason=_ONLY_LATEST)
@options.refused("-s", "--show-sql-only", reason="Try the migration on a backup.")
@options.ignored("--no-reserialize-dags")
@options.ignored("-m", "--use-migration-files")
def migrate() -> None:
    """Make the database, or bring its schema up to date."""
    store = Store(checked_settings())
    store.migrate()
    click.echo(f"The database {store.url} is ready.")


@click.command()
@click.option("--retry", type=click.IntRange(min=0), default=0, help="How often to try again.")
@click.option("--retry-delay", type=click.FloatRange(min=0), default=1, help="Seconds between.")
def check(retry: int, retry_delay: float) -> None:
    """Exit with 0 if the database can be reached."""
    store = Store(checked_settings())
    _keep_trying(lambda: upkeep.ping(store), retry, retry_delay)
    click.echo("Connection successful.")


@click.command()
@click.option(
    "-t",
    "--migration-wait-timeout",
    "seconds",
    type=click.IntRange(min=0),
    default=60,
    help="Seconds to wait.",
)
def check_migrations(seconds: int) -> None:
    """Wait until the schema is up to date."""
    store = Store(checked_settings())
    _keep_trying(lambda: schema.require_current(store.engine), seconds, 1)
    click.echo("The schema is up to date.")


@click.command()
@click.option("-s", "--skip-init", is_flag=True, help="Do not make the tables again.")
@options.yes_option
@options.ignored("-m", "--use-migration-files")
def reset(skip_init: bool, yes: bool) -> None:
    """Delete everything in the database, and set it up afresh."""
    url = database_url(checked_settings().sql_alchemy_conn)
    options.confirm(f"Delete all runs, users, Variables and Connections in {url}?", yes=yes)
    store = idle_store()
    upkeep.drop_everything(store)
    if not skip_init:
        store.migrate()
        with store.writing() as db:
            audit.record(db, "db.reset", actor(), store.clock())
    click.echo(f"The database {store.url} is empty.")


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
def backup(file: Path) -> None:
    """Copy an SQLite database to a new file, or into a folder, while it is in use."""
    store = open_store()
    target = file / f"airflow-{store.clock():%Y%m%dT%H%M%S}.db" if file.is_dir() else file
    upkeep.back_up(store, target)
    click.echo(f"Backed up to {target}.")
    if not store.settings.fernet_key:
        note(f"Keep {store.settings.home / 'keys'} too: the secrets cannot be read without it.")


@click.command()
def shell() -> None:
    """Open the database in its own client: sqlite3, psql or mysql."""
    url = open_store().url
    if file := sqlite_file(url):
        command, environment = ["sqlite3", str(file)], {}
    elif url.get_backend_name() == "postgresql":  # Others can see a command line, so no password.
        address = url._replace(drivername="postgresql", password=None).render_as_string()
        command, environment = ["psql", address], {"PGPASSWORD": url.password}
    else:
        parts = {"host": url.host, "port": url.port, "user": url.username, "database": url.database}
        flags = [f"--{name}={value}" for name, value in parts.items() if value]
        command, environment = ["mysql", *flags], {"MYSQL_PWD": url.password}
    secrets = {name: value for name, value in environment.items() if value}
    try:
        os.execvpe(command[0], command, os.environ | secrets)
    except FileNotFoundError:
        raise UserError(f"The database's client, {command[0]}, is not installed.") from None


@click.command()
def rotate_fernet_key() -> None:
    """Encrypt all secrets again with the first key in [core] fernet_key.

    Set fernet_key to NEW,OLD, run this, and then remove OLD.
    """
    store = open_store()
    with store.planning() as db:
        count = upkeep.encrypt_again(db, store.cipher)
        audit.record(db, "rotate_fernet_key", actor(), store.clock())
    click.echo(f"Encrypted {counted(count, 'record')} again.")


def _keep_trying(attempt: Callable[[], None], retries: int, delay: float) -> None:
    for _ in range(retries):
        try:
            return attempt()
        except (UserError, *Unavailable):
            time.sleep(delay)
    return attempt()
