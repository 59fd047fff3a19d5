"""`dags list` and the other commands that describe DAG files."""

import click

from airflow_lite.cli.dag_source import dags_under
from airflow_lite.cli.deployment import open_store
from airflow_lite.cli.options import output_option, subdir_option
from airflow_lite.cli.output import show


@click.command()
@output_option
@subdir_option
def list_dags(output: str, subdir: str | None) -> None:
    """List the DAGs."""
    dags = dags_under(open_store(create=True), subdir)
    columns = ("dag_id", "fileloc", "owners", "is_paused")
    show(({name: getattr(dag, name) for name in columns} for dag in dags), output)
