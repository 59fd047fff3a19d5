"""The process of one launch, or of one callback that is due."""

import logging
import os
import time
from contextlib import suppress

from airflow_lite.core.clock import utcnow
from airflow_lite.core.codec import printable
from airflow_lite.core.launch import TOKEN_VARIABLE, Callback, Launch, Outcome
from airflow_lite.runtime import logs
from airflow_lite.runtime.link import Link
from airflow_lite.runtime.loader import Loader
from airflow_lite.runtime.parse import explain_failure
from airflow_lite.sdk.execution import Try, run_callback
from airflow_lite.sdk.masking import masker
from airflow_lite.wire.journal import append
from airflow_lite.wire.messages import Began, Finished, Recorded

log = logging.getLogger("airflow.task")


def run_task(launch: Launch, link: Link, loader: Loader, journal: int) -> None:
    append(journal, Began(os.getpid()))
    os.environ[TOKEN_VARIABLE] = launch.token
    logs.redirect_to(launch.log_path)
    instance = launch.instance
    try:
        attempt = Try(loader.load_dag(launch.fileloc, instance.dag_id, instance.task_id), launch)
    except BaseException as error:
        log.error("The DAG file could not be loaded.\n%s", explain_failure(error))
        reason = printable(masker().text(f"The DAG file could not be loaded: {error!r}"))
        _report(Outcome.failure(instance, reason, utcnow()), link, journal)
        return
    began = time.process_time()
    outcome = attempt.run(lambda started: link.tell(*loader.cost, started))
    if not link.is_own_process:
        return
    if imported := loader.providers_imported(launch.fileloc, began):
        link.tell(*imported)
    _report(outcome, link, journal)
    if outcome.has_follow_up and (recorded := link.wait_for(Recorded)):
        attempt.follow_up(recorded.state)
        _report(Finished(), link, journal)


def run_due_callback(callback: Callback, link: Link, loader: Loader, journal: int) -> None:
    append(journal, Began(os.getpid()))
    logs.redirect_to(callback.log_path)
    try:
        run_callback(loader.load_dag(callback.fileloc, callback.run.dag_id), callback)
    except BaseException as error:
        log.error("The callbacks could not be run.\n%s", explain_failure(error))
    _report(Finished(), link, journal)


def _report(result: Outcome | Finished, link: Link, journal: int) -> None:
    logs.settle()
    with suppress(OSError):  # On a full disk, the parent can still store it.
        append(journal, result)
    link.tell(result)
