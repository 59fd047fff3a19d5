"""Finds the log of a try for whoever shows it, on whichever machine it was written."""

import fcntl
import hashlib
import shutil
import socket
import time
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException
from pathlib import Path

from airflow_lite.config.settings import Settings
from airflow_lite.core.errors import NotFound, UserError
from airflow_lite.core.states import TaskState
from airflow_lite.store import jobs, workers
from airflow_lite.store.database import Store
from airflow_lite.store.instances import TryRecord
from airflow_lite.worker import log_storage
from airflow_lite.worker.log_server import local_log, signed_request

Fetch = Callable[[str, Path], None]

_KEEP_SECONDS = 3600


def local_copy(store: Store, of_try: TryRecord) -> Path:
    """Return a file with the log as it is now. Raises `NotFound`, saying where it has looked."""
    if not of_try.log_path or ".." in of_try.log_path.split("/"):
        raise NotFound(f"Try {of_try.try_number} has no log.")
    own = local_log(store.settings, of_try.log_path)
    if own and (store.server is None or of_try.hostname == socket.gethostname()):
        return own
    problems = []
    for name, fetch in _sources(store, of_try).items():
        try:
            return _mirror(store.settings, name, of_try.log_path, fetch)
        except FileNotFoundError:
            problems.append(f" It is not in {name}.")
        except Exception as error:  # Each file system has exceptions of its own.
            problems.append(f" It cannot be read from {name}: {str(error).rstrip('.')}.")
    if own:
        return own
    raise NotFound(
        f"The log {store.settings.base_log_folder / of_try.log_path} is not there. "
        f"The try ran on {of_try.hostname}.{''.join(problems)}"
    )


def _sources(store: Store, of_try: TryRecord) -> dict[str, Fetch]:
    settings = store.settings
    with store.reading() as db:
        known, leader = workers.all_workers(store, db), jobs.live_leader(store, db)

    def servers_on(hostname: str | None) -> dict[str, Fetch]:
        return {
            f"the worker at {worker.log_server}": partial(_from_worker, settings, worker.log_server)
            for worker in known
            if worker.log_server and worker.hostname == hostname
        }

    stored: dict[str, Fetch] = {}
    if storage := log_storage.if_wanted(settings):
        stored["remote_base_log_folder"] = storage.download
    live = servers_on(of_try.hostname)
    first = live | stored if of_try.state is TaskState.RUNNING else stored | live
    return first | servers_on(leader and leader.hostname)  # It notes why a lost try has failed.


def _mirror(settings: Settings, source: str, log_path: str, fetch: Fetch) -> Path:
    folder = settings.run_folder / "mirrored-logs"
    path = folder / hashlib.sha256(f"{source}\n{log_path}".encode()).hexdigest()
    if not path.exists():
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        _remove_unread(folder)
    path.touch(mode=0o600)
    with path.open("rb") as turn:
        fcntl.flock(turn, fcntl.LOCK_EX)
        fetch(log_path, path)
    return path


def _remove_unread(folder: Path) -> None:
    for path in folder.iterdir():
        with suppress(FileNotFoundError):
            if time.time() - path.stat().st_mtime > _KEEP_SECONDS:
                path.unlink()


def _from_worker(settings: Settings, address: str, log_path: str, copy: Path) -> None:
    target, headers = signed_request(settings, log_path, offset=copy.stat().st_size)
    with closing(HTTPConnection(address, timeout=settings.log_fetch_timeout)) as connection:
        connection.request("GET", target, headers=headers)
        response = connection.getresponse()
        if response.status == HTTPStatus.NOT_FOUND:
            raise FileNotFoundError(log_path)
        if response.status == HTTPStatus.FORBIDDEN:
            raise UserError("all machines need the same [webserver] secret_key, and a right clock")
        if response.status != HTTPStatus.OK:
            raise HTTPException(f"status {response.status}")
        with copy.open("ab") as file:
            shutil.copyfileobj(response, file)
