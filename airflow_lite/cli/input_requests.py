"""`tasks questions` and `tasks answer`."""

import click

from airflow_lite.cli import options
from airflow_lite.cli.deployment import actor, open_store
from airflow_lite.cli.output import show
from airflow_lite.cli.run_lookup import named_run
from airflow_lite.core.records import InstanceKey
from airflow_lite.operations.input_requests import give_answer, open_request, open_requests


@click.command()
@options.output_option
def questions(output: str) -> None:
    """List the tasks that wait for a person's answer."""
    rows = (
        {name: getattr(instance, name) for name in InstanceKey.__struct_fields__}
        | {"subject": asked.subject, "options": list(asked.options), "params": list(asked.params)}
        for instance, asked, *_ in open_requests(open_store())
    )
    show(rows, output)


@click.command()
@options.instance_arguments()
@click.argument("chosen", metavar="OPTION...", nargs=-1, required=True)
@click.option(
    "--params", type=options.json_object("--params"), default="", help="The form's values."
)
def answer(
    dag_id: str,
    task_id: str,
    date_or_run_id: str,
    chosen: tuple[str, ...],
    map_index: int,
    params: dict[str, object],
) -> None:
    """Answer a task that waits for a person."""
    store = open_store()
    with store.reading() as db:
        key = InstanceKey(dag_id, named_run(db, dag_id, date_or_run_id).run_id, task_id, map_index)
    asked = open_request(store, key)
    give_answer(store, asked, chosen, params, by=actor())
    click.echo(f"Answered {asked.request.subject!r}.")
