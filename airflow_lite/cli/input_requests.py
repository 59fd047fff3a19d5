"""`tasks questions` and `tasks answer`."""

import json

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


def _json_object(text: str) -> dict[str, object]:
    if not isinstance(value := json.loads(text), dict):
        raise ValueError("it must be a JSON object")
    return value


@click.command()
@options.dag_id_argument
@click.argument("task_id")
@click.argument("run", metavar="DATE_OR_RUN_ID")
@click.argument("chosen", metavar="OPTION...", nargs=-1, required=True)
@click.option("--map-index", type=int, default=-1, help="Which instance of a mapped task.")
@click.option(
    "--params", type=_json_object, default="{}", metavar="JSON", help="The form's values."
)
def answer(
    dag_id: str,
    task_id: str,
    run: str,
    chosen: tuple[str, ...],
    map_index: int,
    params: dict[str, object],
) -> None:
    """Answer a task that waits for a person."""
    store = open_store()
    with store.reading() as db:
        key = InstanceKey(dag_id, named_run(db, dag_id, run).run_id, task_id, map_index)
    asked = open_request(store, key)
    give_answer(store, asked, chosen, params, by=actor())
    click.echo(f"Answered {asked.request.subject!r}.")
