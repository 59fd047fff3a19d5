"""What parsing one DAG file found."""

import os

from airflow_lite.core.codec import Data, to_wire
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

    @property
    def digest(self) -> int:
        """Within one process, it is equal for reports that say the same."""
        return hash(to_wire([self.signature, self.dags, self.error]))


def file_signature(path: str) -> str:
    """Return a text that changes when the file does. It is empty if there is no such file."""
    try:
        status = os.stat(path)
    except OSError:
        return ""
    return f"{status.st_ino}:{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"


def might_define_dags(source: bytes) -> bool:
    """Airflow's safe mode: other files are taken for modules that DAG files import."""
    text = source.replace(b"\0", b"").lower()  # So that a UTF-16 file gets an error, not silence.
    return b"airflow" in text and (b"dag" in text or b"asset" in text)


def is_unchanged(signatures: dict[str, str]) -> bool:
    return all(file_signature(path) == signature for path, signature in signatures.items())
