"""`jobs check` and `dags list-jobs`."""

import socket
from datetime import timedelta

import click

from airflow_lite.cli import options
from airflow_lite.cli.deployment import open_store
from airflow_lite.cli.output import show
from airflow_lite.core.errors import UserError
from airflow_lite.core.states import RunState
from airflow_lite.core.wording import counted
from airflow_lite.store import catalog, inventory, jobs

_LONGEST_SILENCE = timedelta(seconds=30)
_OUR_TYPES = {
    "SchedulerJob": jobs.SCHEDULER,
    "BackfillJob": jobs.BACKFILL,
    "SupervisorJob": jobs.SUPERVISOR,
    "TriggererJob": jobs.TRIGGERER,
    "LocalTaskJob": jobs.SUPERVISOR,
    "DagProcessorJob": jobs.SCHEDULER,
}


@click.command()
@click.option("--job-type", type=click.Choice(list(_OUR_TYPES)), help="Only jobs of this type.")
@click.option("--hostname", help="Only jobs on this machine.")
@click.option("--local", is_flag=True, help="Only jobs on the machine that this runs on.")
@click.option("--limit", type=click.IntRange(min=0), default=1, help="Look at this many; 0 is all.")
@click.option("--allow-multiple", is_flag=True, help="Succeed if several are alive.")
def check(
    job_type: str | None, hostname: str | None, local: bool, limit: int, allow_multiple: bool
) -> None:
    """Exit with 0 if a job is alive, as a health check."""
    if hostname and local:
        raise click.UsageError("Give --hostname or --local, not both.")
    store, host = open_store(), socket.gethostname() if local else hostname
    with store.reading() as db:
        living = jobs.living(store, db, _OUR_TYPES[job_type] if job_type else None)
    # A frozen process still holds its lock.
    beating = [job for job in living if store.clock() - job.latest_heartbeat < _LONGEST_SILENCE]
    alive = [job for job in beating if host in (None, job.hostname)][: limit or None]
    if not alive:
        raise UserError("No alive jobs found.")
    if len(alive) > 1 and not allow_multiple:
        raise UserError(f"Found {len(alive)} alive jobs. If that is right, pass --allow-multiple.")
    click.echo(f"Found {counted(len(alive), 'alive job')}.")


@click.command()
@click.option("-d", "--dag-id", help="Only those that drive this DAG's runs or ran its tasks.")
@click.option("--state", type=click.Choice([*map(str, RunState)]), help="Only jobs in this state.")
@options.limit_option
@options.output_option
def list_jobs(dag_id: str | None, state: str | None, limit: int | None, output: str) -> None:
    """List the schedulers, supervisors and backfills, the latest first."""
    with open_store().reading() as db:
        if dag_id:
            catalog.get(db, dag_id)
        found = inventory.find_jobs(db, dag_id, state, limit)
    fields = ("state", "job_type", "start_date", "end_date", "hostname")
    show(({"dag_id": dag_id} | {f: getattr(job, f) for f in fields} for job in found), output)
