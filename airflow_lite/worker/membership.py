"""What a supervisor does only because other machines share its database."""

import logging
import os

from msgspec.structs import asdict

from airflow_lite.core.errors import UserError
from airflow_lite.core.launch import Outcome
from airflow_lite.store import jobs, workers
from airflow_lite.store.database import Db
from airflow_lite.store.jobs import Job
from airflow_lite.wire.messages import Offer
from airflow_lite.worker.attempt import Attempt
from airflow_lite.worker.lease import Lease

log = logging.getLogger(__name__)


class Membership:
    def __init__(self, job: Job, offer: Offer | None) -> None:
        self.lease = Lease(job)
        self._job, self._store = job, job.store
        self._own_folder = os.path.join(job.store.settings.dags_folder, "")
        self._folders: list[str] = []
        facts = asdict(offer) if offer else {}
        with self._store.writing() as db:
            workers.describe(db, job.id, log_server=self._serve_logs(), **facts)
        if offer:  # No scheduler is here to notice that the last supervisor was killed.
            jobs.bury_dead(self._store)

    def local_path(self, db: Db, fileloc: str) -> str:
        """Return where this machine has a DAG file that another one has parsed."""
        if fileloc.startswith(self._own_folder):
            return fileloc
        if not any(map(fileloc.startswith, self._folders)):
            self._folders = [os.path.join(folder, "") for folder in workers.dags_folders(db)]
        folder = max(filter(fileloc.startswith, self._folders), key=len, default=None)
        return self._own_folder + fileloc.removeprefix(folder) if folder else fileloc

    def checked(self, attempt: Attempt, outcome: Outcome) -> Outcome:
        """Return the outcome to store, with what only the cluster can cause explained."""
        assert self._store.server
        if outcome.was_interrupted and self.lease.has_failed(attempt.launch.token):
            cause = (
                f"The task was killed, because its machine had not reached the database for "
                f"{self.lease.seconds:g} s and another may take it over "
                "([scheduler] scheduler_zombie_task_threshold)."
            )
        elif not all(map(self._store.server.can_hold, outcome.xcoms.values())):
            cause = f"The task's result is too large: {self._store.server.size_advice}"
        else:
            return outcome
        return attempt.failed_instead(outcome, cause)

    def _serve_logs(self) -> str | None:
        if not self._store.settings.serves_logs:
            return None
        from airflow_lite.worker.log_server import LogServer

        try:
            return LogServer(self._store).address
        except UserError as error:  # Tasks matter more than their logs.
            log.error("%s", error)
            return None
