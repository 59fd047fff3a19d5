"""What a command works on: the checked settings, the store, and who is asking."""

import getpass
import logging
import os
import sys
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from airflow_lite.config.home import prepare_home
from airflow_lite.config.review import require_valid
from airflow_lite.config.settings import Settings, current_settings
from airflow_lite.core.errors import UserError

if TYPE_CHECKING:
    from airflow_lite.store.database import Store


@cache
def checked_settings() -> Settings:
    """Return the settings, all found valid. The first command to ask makes the home."""
    settings = current_settings()
    require_valid(settings)
    prepare_home(settings)
    return settings


def open_store(*, create: bool = False) -> "Store":
    """`create` makes a missing SQLite database, for commands that keep no runs."""
    from airflow_lite.store.database import Store  # `config` commands need no SQLAlchemy.

    return Store.open(checked_settings(), create=create)


def idle_store(job_type: str | None = None) -> "Store":
    """Return the store, up to date, unless a job of this type, or of any, is at work on it."""
    from airflow_lite.store import jobs
    from airflow_lite.store.database import Store

    store = Store(checked_settings())
    store.migrate()
    with store.reading() as db:
        for job in jobs.living(store, db, job_type):
            name = job.job_type.removesuffix("Job").lower()
            raise UserError(f"Stop the {name} first (pid {job.pid} on {job.hostname}).")
    return store


def get_ready_to_parse() -> None:
    from airflow_lite.processes import interpreter

    if not any(current_settings().run_folder.glob("scheduler-*")):
        interpreter.start_early()


def serve_user_code(store: "Store") -> None:
    """Let the user's modules be imported in this process, and ask the database."""
    from airflow_lite.operations.answers import answer
    from airflow_lite.sdk.backend import use_backend

    sys.path += [str(each) for each in store.settings.import_folders if str(each) not in sys.path]
    use_backend(lambda request: answer(request, store))


def actor() -> str:
    """Return the name under which the audit log records this command's changes."""
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # A container's user may have no name.
        return f"uid {os.getuid()}"


def log_to_stderr(file: Path | None = None) -> None:
    """Show what a service logs or, with a file, append it to that instead."""
    level = checked_settings().logging_level.upper()
    logging.basicConfig(
        handlers=[logging.FileHandler(file, encoding="utf-8") if file else logging.StreamHandler()],
        level=level,
        format="[%(asctime)s] %(levelname)s - %(message)s",
    )
