"""Keeps task logs in object storage, under `[logging] remote_base_log_folder`."""

import logging
import shutil
import tempfile
import time
from pathlib import Path
from typing import IO

from airflow_lite.config.settings import Settings
from airflow_lite.core.errors import UserError

log = logging.getLogger(__name__)

_RETRY_PAUSES = (1, 5, 0)


def if_wanted(settings: Settings) -> "LogStorage | None":
    if settings.remote_logging and not settings.remote_base_log_folder:
        raise UserError("[logging] remote_logging is on, so set remote_base_log_folder too.")
    is_wanted = settings.remote_base_log_folder and settings.remote_logging is not False
    return LogStorage(settings) if is_wanted else None


class LogStorage:
    def __init__(self, settings: Settings) -> None:
        from concurrent.futures import ThreadPoolExecutor

        self._local = settings.base_log_folder
        self._uploads = ThreadPoolExecutor(max_workers=1, thread_name_prefix="log-upload")
        try:
            from fsspec.core import url_to_fs
        except ImportError:
            raise UserError(
                "[logging] remote_base_log_folder needs `pip install 'airflow-lite[storage]'`."
            ) from None
        try:
            self._files, self._root = url_to_fs(
                settings.remote_base_log_folder,
                use_listings_cache=False,
                **settings.remote_storage_options,
            )
        except (ImportError, ValueError, TypeError) as error:
            raise UserError(f"[logging] remote_base_log_folder cannot be used: {error}") from None

    def upload_soon(self, path: str) -> None:
        self._uploads.submit(self._upload_patiently, Path(path))

    def download(self, log_path: str, target: Path) -> None:
        """Bring a copy up to date. Raises `FileNotFoundError` if the log is not stored."""
        remote = f"{self._root}/{log_path}"
        if self._files.size(remote) != target.stat().st_size:
            with self._files.open(remote, "rb") as source, target.open("r+b") as copy:
                shutil.copyfileobj(source, copy)
                copy.truncate()

    def close(self) -> None:
        self._uploads.shutdown()

    def _upload_patiently(self, path: Path) -> None:
        for pause in _RETRY_PAUSES if path.exists() else ():
            try:
                return self._upload(path)
            except Exception as error:  # Each file system has exceptions of its own.
                log.warning("The log %s could not be uploaded: %s", path, error)
                time.sleep(pause)
        return None

    def _upload(self, path: Path) -> None:
        """Add what is new, since a rescheduled try runs on one machine after another."""
        remote = f"{self._root}/{path.relative_to(self._local)}"
        with path.open("rb") as local, tempfile.TemporaryFile() as whole:
            if self._files.exists(remote):
                with self._files.open(remote, "rb") as stored:
                    _copy_and_skip_what_is_stored(stored, whole, local)
            else:
                self._files.makedirs(remote.rpartition("/")[0], exist_ok=True)
            shutil.copyfileobj(local, whole)
            whole.seek(0)
            with self._files.open(remote, "wb") as stored:
                shutil.copyfileobj(whole, stored)


def _copy_and_skip_what_is_stored(stored: IO[bytes], whole: IO[bytes], local: IO[bytes]) -> None:
    """The local lines that were uploaded before are among the stored ones, in their order."""
    awaited = local.readline()
    for line in stored:
        whole.write(line)
        if line == awaited:
            awaited = local.readline()
    whole.write(awaited)
