"""Lists the DAG files below a folder."""

import logging
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from airflow_lite.config import ignore
from airflow_lite.config.settings import Settings
from airflow_lite.core.codec import printable
from airflow_lite.core.parse_report import file_signature, might_define_dags

log = logging.getLogger(__name__)

SUFFIXES = (".py", ".zip")
_SKIPPED_FOLDERS = frozenset({"__pycache__", ".git", ".ipynb_checkpoints"})


class Folder:
    def __init__(self, settings: Settings, root: Path) -> None:
        self._settings, self._root = settings, os.path.abspath(root)
        self._verdicts: dict[tuple[str, str], bool] = {}

    def dag_files(self) -> dict[str, str]:
        """Return each file with its signature. Only new or edited files are read."""
        is_file = os.path.isfile(self._root)
        paths = [self._root] if is_file else self._walk(self._root, [], set())
        known, self._verdicts = self._verdicts, {}
        for file in ((path, file_signature(path)) for path in paths):
            self._verdicts[file] = known[file] if file in known else self._is_dag_file(file[0])
        return dict(file for file, is_dag_file in self._verdicts.items() if is_dag_file)

    def _walk(self, folder: str, rules: list[ignore.Rule], seen: set[str]) -> Iterator[str]:
        if (real := os.path.realpath(folder)) in seen:  # Links are followed, but not in circles.
            return
        seen.add(real)
        try:
            rules = rules + ignore.rules_in(
                folder, self._root, self._settings.dag_ignore_file_syntax
            )
            entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
        except OSError as error:
            log.debug("%s cannot be listed: %s", folder, error)
            return
        for entry in entries:
            if os.path.isdir(entry):
                is_wanted = entry.name not in _SKIPPED_FOLDERS
                if is_wanted and not ignore.is_ignored(f"{entry.path}/", rules):
                    yield from self._walk(entry.path, rules, seen)
            elif _is_python(entry) and not ignore.is_ignored(entry.path, rules):
                yield entry.path

    def _is_dag_file(self, path: str) -> bool:
        if printable(path) != path:
            log.warning("%s is left out, because its name is not UTF-8.", printable(path))
            return False
        if self._settings.dag_discovery_safe_mode and not path.endswith(".zip"):
            with suppress(OSError):  # Parsing it turns that into an import error.
                return might_define_dags(Path(path).read_bytes())
        return True


def _is_python(entry: os.DirEntry[str]) -> bool:
    is_editor_litter = entry.name.startswith(("._", ".#"))
    return entry.name.endswith(SUFFIXES) and not is_editor_litter and os.path.isfile(entry)
