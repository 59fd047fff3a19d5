"""What parsing one DAG file found."""

import os

from airflow_lite.core.codec import Data
from airflow_lite.core.spec import DagSpec


class ParseReport(Data, kw_only=True, tag=True):
    fileloc: str
    signature: str
    """Of the file as it was just before it was read."""
    source: str = ""
    dags: tuple[DagSpec, ...] = ()
    error: str | None = None
    """A traceback, or a sentence."""
    error_line: int | None = None
    seconds: float = 0


def file_signature(path: str) -> str:
    """Return a text that changes when the file does. It is empty if there is no such file."""
    try:
        status = os.stat(path)
    except OSError:
        return ""
    return f"{status.st_ino}:{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"
