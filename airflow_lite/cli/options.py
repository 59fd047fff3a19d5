"""The arguments and options that several commands share."""

import sys
from collections.abc import Callable
from typing import Any

import click

from airflow_lite.cli.dates import parse_date
from airflow_lite.config.settings import current_settings
from airflow_lite.core.errors import UserError
from airflow_lite.core.json_text import parse_object

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


class Parsed(click.ParamType):  # type: ignore[type-arg]
    """A value read by a function that raises `UserError`."""

    def __init__(self, name: str, parse: Callable[[str], Any]) -> None:
        self.name, self.parse = name, parse

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return self.parse(value) if isinstance(value, str) else value


def json_object(flag: str) -> Parsed:
    return Parsed("json", lambda text: parse_object(text, flag))


def ignored(*names: str, is_flag: bool = True) -> Decorator:
    """An option of Airflow's that has no meaning here. The reference lists them."""
    return click.option(*names, is_flag=is_flag, hidden=True, expose_value=False)


def refused(*names: str, reason: str, is_flag: bool = True) -> Decorator:
    """An option of Airflow's that cannot be honoured."""

    def refuse(ctx: click.Context, parameter: click.Parameter, value: object) -> None:
        if value:
            raise UserError(f"{names[-1]} is not supported. {reason}")

    return click.option(
        *names, is_flag=is_flag, hidden=True, expose_value=False, callback=refuse, help=reason
    )


def confirm(question: str, *, yes: bool) -> None:
    """Return only if the user agrees."""
    if yes:
        return
    try:
        agrees = click.confirm(question, err=True)
    except click.Abort:
        click.echo(err=True)
        agrees = False
    else:
        click.echo(err=True, nl=not sys.stdin.isatty())  # Only a terminal echoes the answer.
    if not agrees:
        raise UserError("Not confirmed, so nothing was changed. Pass --yes to skip the question.")


def _complete_dag_id(ctx: click.Context, parameter: click.Parameter, start: str) -> list[str]:
    from airflow_lite.store import catalog
    from airflow_lite.store.database import Store, Unavailable

    try:
        with Store.open(current_settings()).reading() as db:
            return [dag.dag_id for dag in catalog.all_dags(db) if dag.dag_id.startswith(start)]
    except (UserError, *Unavailable):
        return []


DATE = Parsed("date", parse_date)

dag_id_argument = click.argument("dag_id", shell_complete=_complete_dag_id)

yes_option = click.option("-y", "--yes", is_flag=True, help="Do not ask for confirmation.")
output_option = click.option(
    "-o",
    "--output",
    type=click.Choice(["table", "json", "yaml", "plain"]),
    default="table",
    help="The form of the output.",
)
subdir_option = click.option(
    "-S", "--subdir", metavar="PATH", help="The file or folder in which to look for DAGs."
)
conf_option = click.option(
    "-c", "--conf", type=json_object("--conf"), default="", help="The conf of the run."
)
start_option = click.option("-s", "--start-date", type=DATE, help="The first logical date.")
end_option = click.option("-e", "--end-date", type=DATE, help="The last logical date.")
map_index_option = click.option(
    "--map-index", type=click.IntRange(min=-1), default=-1, help="The instance of a mapped task."
)
limit_option = click.option("--limit", type=click.IntRange(1, 10**9), help="At most this many.")
task_regex_option = click.option(
    "-t", "--task-regex", metavar="REGEX", help="Only the tasks whose id contains this."
)
dag_regex_option = click.option(
    "--treat-dag-id-as-regex",
    "--treat-dag-as-regex",
    "is_regex",
    is_flag=True,
    help="Act on every DAG whose id contains the regular expression DAG_ID.",
)


def instance_arguments(*, needs_run: bool = True) -> Decorator:
    """DAG_ID, TASK_ID, DATE_OR_RUN_ID and --map-index."""
    task, run = click.argument("task_id"), click.argument("date_or_run_id", required=needs_run)
    return lambda command: dag_id_argument(task(run(map_index_option(command))))
