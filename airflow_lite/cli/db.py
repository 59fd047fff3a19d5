"""`db`: sets up and checks the metadata database."""

import click

from airflow_lite.cli.deployment import checked_settings
from airflow_lite.cli.options import ignored
from airflow_lite.store.database import Store


@click.command()
@ignored("--no-reserialize-dags")
@ignored("-m", "--use-migration-files")
def migrate() -> None:
    """Make the database, or bring its schema up to date."""
    store = Store(checked_settings())
    store.migrate()
    click.echo(f"The database {store.url} is ready.")
