"""The functions on files in `airflow.utils.file` and `airflow.utils.compression`."""

import bz2
import gzip
import os
import shutil
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

from airflow_lite.config.settings import current_settings
from airflow_lite.parsing.folder import Folder

_OPENERS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open}


def list_py_file_paths(
    directory: str | os.PathLike[str] | None, safe_mode: Any = None, include_examples: Any = None
) -> list[str]:
    """Return the files that would be parsed. The setting alone decides on safe mode."""
    return sorted(Folder(current_settings(), Path(directory)).dag_files()) if directory else []


def uncompress_file(input_file_name: str, file_extension: str, dest_dir: str) -> str:
    """Return the path of a new file in `dest_dir`."""
    if (opener := _OPENERS.get(file_extension.lower())) is None:
        raise NotImplementedError(f"Only .gz and .bz2 can be uncompressed, not {file_extension}.")
    with opener(input_file_name) as packed, NamedTemporaryFile(dir=dest_dir, delete=False) as plain:
        shutil.copyfileobj(packed, plain)
    return plain.name
