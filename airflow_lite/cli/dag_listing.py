"""`dags list` and the other commands that say what the DAG files hold."""

from collections.abc import Iterable
from datetime import timedelta
from functools import partial
from itertools import islice

import click

from airflow_lite.cli import dag_source, options
from airflow_lite.cli.dag_fields import FIELDS, Described
from airflow_lite.cli.deployment import open_store
from airflow_lite.cli.output import note, show
from airflow_lite.core.errors import UserError, suggestion
from airflow_lite.core.records import DagRecord
from airflow_lite.core.spec import DagSpec
from airflow_lite.core.wording import counted
from airflow_lite.parsing.refresh import parse_paths, refresh
from airflow_lite.store import catalog, dag_files, inventory
from airflow_lite.store.database import Store


def _parse_columns(text: str) -> list[str]:
    names = [name.strip() for name in text.split(",")]
    for name in names:
        if name not in FIELDS:
            hint = suggestion(name, FIELDS) or " `dags details` shows them all."
            raise UserError(f"There is no column {name!r}.{hint}")
    return names


@click.command()
@click.option(
    "--columns",
    type=options.Parsed("names", _parse_columns),
    default="dag_id,fileloc,owners,is_paused",
    help="Any fields of `dags details`, separated by commas.",
)
@options.output_option
@options.subdir_option
@options.ignored("-l", "--local")
def list_dags(columns: list[str], output: str, subdir: str | None) -> None:
    """List the DAGs."""
    dags, errors = survey(open_store(create=True), subdir)
    if errors:
        note(f"{counted(len(errors), 'file')} could not be loaded. See `dags list-import-errors`.")
    show(({name: FIELDS[name](dag) for name in columns} for dag in dags), output)


@click.command()
@options.output_option
@options.subdir_option
@options.ignored("-l", "--local")
def list_import_errors(output: str, subdir: str | None) -> int:
    """List the files that cannot be loaded. The exit code is 1 if there are any."""
    _, errors = survey(open_store(create=True), subdir)
    show(({"filepath": file, "error": error} for file, error in errors.items()), output)
    return 1 if errors else 0


@click.command()
@options.dag_id_argument
@options.output_option
def details(dag_id: str, output: str) -> None:
    """Show the properties of a DAG."""
    store = open_store(create=True)
    [dag] = _described(store, [dag_source.stored_dag(store, dag_id)])
    fields = {name: read(dag) for name, read in FIELDS.items()}
    upright = [{"property_name": name, "property_value": value} for name, value in fields.items()]
    show(upright if output in ("table", "plain") else [fields], output)


@click.command()
@options.output_option
@options.subdir_option
def report(output: str, subdir: str | None) -> None:
    """Load every file now, and show what each holds. The slowest comes first."""
    store = open_store(create=True)
    reports = parse_paths(store, dag_source.subdir_path(store, subdir))
    rows = (
        {
            "file": each.fileloc.removeprefix(str(store.settings.dags_folder)),
            "duration": timedelta(seconds=each.seconds),
            "dag_num": len(each.dags),
            "task_num": sum(len(spec.tasks) for spec in each.dags),
            "dags": sorted(spec.dag_id for spec in each.dags),
        }
        for each in sorted(reports, key=lambda each: -each.seconds)
    )
    show(rows, output)


@click.command()
@options.dag_id_argument
@click.option("-n", "--num-executions", type=click.IntRange(1, 10**6), default=1, help="How many.")
@options.subdir_option
def next_execution(dag_id: str, num_executions: int, subdir: str | None) -> None:
    """Print the logical dates of the next scheduled runs."""
    store = open_store(create=True)
    spec = dag_source.definition(store, dag_id, subdir).graph.spec
    with store.reading() as db:
        dag = catalog.find(db, dag_id)
    if dag and dag.is_paused:
        note("The DAG is paused.")
    slots = spec.schedule.slots(dag.last_interval if dag else None, spec.window, store.clock())
    dates = [slot.interval.start.isoformat() for slot in islice(slots, num_executions)]
    click.echo("\n".join(dates if len(dates) == num_executions else [*dates, "None"]))


@click.command()
@click.option("--clear-only", is_flag=True, help="Leave the loading to the scheduler.")
@options.subdir_option
def reserialize(clear_only: bool, subdir: str | None) -> None:
    """Load the DAG files again, also those that have not changed."""
    store = open_store()
    dag_source.require_inside(store, subdir)
    path = dag_source.subdir_path(store, subdir)
    with store.intervening() as db:
        for file in dag_files.signatures(db):
            if dag_source.is_within(file, path):
                dag_files.request_parse(db, file)
    if not clear_only:
        refresh(store)


def survey(store: Store, subdir: str | None) -> tuple[list[Described], dict[str, str]]:
    """Return the DAGs in order of id, and the error of each file that has one."""
    reports = dag_source.outside_reports(store, subdir)
    if reports is not None:
        dags = [_unstored(each.fileloc, spec) for each in reports for spec in each.dags]
        errors = {each.fileloc: each.error for each in reports if each.error}
        return sorted(dags, key=lambda dag: dag.dag_id), errors
    # A broken file's DAGs keep their history, but Airflow lists only what loads.
    records = [dag for dag in dag_source.dags_under(store, subdir) if not dag.has_import_errors]
    path = dag_source.subdir_path(store, subdir)
    with store.reading() as db:
        failures = [
            f for f in catalog.import_failures(db) if dag_source.is_within(f.filename, path)
        ]
    return _described(store, records), {each.filename: each.stacktrace for each in failures}


def _unstored(fileloc: str, spec: DagSpec) -> Described:
    return Described(spec.dag_id, fileloc, ", ".join(spec.owners), lambda: spec)


def _described(store: Store, records: Iterable[DagRecord]) -> list[Described]:
    def spec_of(dag: DagRecord) -> DagSpec:
        with store.reading() as db:
            return catalog.spec_of(db, dag.dag_id, dag.dag_hash)

    with store.reading() as db:
        parsed = inventory.last_parsed(db)
    return [
        Described(r.dag_id, r.fileloc, r.owners, partial(spec_of, r), r, parsed.get(r.dag_id))
        for r in records
    ]
