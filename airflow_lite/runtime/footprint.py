"""What evaluating a file or importing a library may leave behind in a process."""

import os
import sys
import threading

from airflow_lite.sdk import scope


def descriptors() -> int:
    return len(os.listdir("/dev/fd"))


def footprint() -> tuple[object, ...]:
    """While this stays the same, the process is fit to evaluate another file."""
    return (
        (os.getpid(), os.stat(".").st_ino, descriptors(), threading.active_count()),
        dict(os.environ),
        (*sys.path, *sys.meta_path),
        (len(scope.dags), len(scope.groups)),
    )
