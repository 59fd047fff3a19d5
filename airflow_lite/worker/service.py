"""The main loops of a supervisor's process."""

import logging
import resource
import signal
import socket
import time
from collections.abc import Callable
from contextlib import closing, suppress

from airflow_lite.parsing.keeper import Keeper
from airflow_lite.processes.host import Host
from airflow_lite.processes.peer import Peer
from airflow_lite.store.database import Store, Unavailable, cause_of
from airflow_lite.wire.messages import Load, Offer, Tickets, UploadLog
from airflow_lite.worker.supervisor import Supervisor

log = logging.getLogger(__name__)

_RETRY_SECONDS = 1


def serve_scheduler(
    store: Store, line: socket.socket, *, parses: bool, offer: Offer | None = None
) -> None:
    """Run a scheduler's tickets. When it is gone, see the running tasks through and return."""
    _allow_many_descriptors()
    with closing(Host(store)) as host:
        host.templates.warm_up()
        store.reserve_log()  # While the template loads.
        supervisor = Supervisor(host, offer=offer)
        keeper = Keeper(host) if parses else None

        reported: Load | None = None

        def obey(order: Tickets | UploadLog) -> None:
            if isinstance(order, UploadLog):
                supervisor.upload_log(order.log_path)
            elif order.tokens:
                supervisor.accept(order.tokens)
            else:
                scheduler.send(order)

        def wind_down() -> None:
            supervisor.review_soon()  # For the callbacks of the scheduler's last step.
            if keeper:
                keeper.stop()

        def catch_up() -> None:
            nonlocal reported
            supervisor.catch_up()
            if offer and supervisor.load != reported:
                scheduler.send(reported := supervisor.load)
            supervisor.takes_over = scheduler.is_open
            if keeper:
                keeper.catch_up()

        scheduler = Peer(host.loop, line, obey, wind_down)
        # A service manager signals every process. The results of the tasks still need storing.
        host.loop.on_signals(lambda: None, signal.SIGTERM, signal.SIGINT, signal.SIGHUP)
        _run(host, supervisor, catch_up, may_end=lambda: not scheduler.is_open)


def run_ticket(store: Store, token: str) -> None:
    """Run one queued launch to its end, for an executor that starts a command for each."""
    with closing(Host(store, may_fork=False)) as host:  # One try is not worth a template.
        supervisor = Supervisor(host, takes_over=False)
        supervisor.accept([token])
        stop = supervisor.stop_tasks
        host.loop.on_signals(lambda: host.loop.after(0, stop), signal.SIGTERM, signal.SIGINT)
        _run(host, supervisor, supervisor.catch_up, may_end=lambda: True)


def _run(
    host: Host, supervisor: Supervisor, catch_up: Callable[[], None], may_end: Callable[[], bool]
) -> None:
    while True:
        try:
            catch_up()
            is_done = supervisor.is_idle
        except Unavailable as error:
            log.warning("The database is not available; trying again: %s", cause_of(error))
            time.sleep(_RETRY_SECONDS)
            is_done = not supervisor.has_work  # Its successor reviews the database.
        if is_done and may_end():
            supervisor.close()
            return
        host.loop.turn()


def _allow_many_descriptors() -> None:
    """Each running task takes one, and the usual limit is 1,024."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(hard, 16384)), hard))
