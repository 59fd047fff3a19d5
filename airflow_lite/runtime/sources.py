"""Loads the user's own Python files, always as they are now.

Python's bytecode cache trusts a file's size and its time in whole seconds, and needs a writable
dags folder. This one is keyed by content, and lives in the home.
"""

import hashlib
import marshal
import os
import sys
from contextlib import suppress
from importlib import machinery
from importlib.util import source_hash
from pathlib import Path
from types import CodeType

from airflow_lite.core.parse_report import file_signature
from airflow_lite.runtime.origins import is_local


class Sources:
    def __init__(self, cache_folder: Path) -> None:
        self.read: dict[str, str] = {}
        """Each file that has been loaded, with its signature just before."""
        self._cache_folder = str(cache_folder)

    def serve_imports(self) -> None:
        """Load local modules through here too."""
        sources = self

        class LocalLoader(machinery.SourceFileLoader):
            def get_code(self, fullname: str) -> CodeType | None:
                is_ours = not is_local(self.path)  # An editable install lies in a local folder.
                return super().get_code(fullname) if is_ours else sources.code_of(self.path)

        make_finder = machinery.FileFinder.path_hook(
            (machinery.ExtensionFileLoader, machinery.EXTENSION_SUFFIXES),
            (LocalLoader, machinery.SOURCE_SUFFIXES),
            (machinery.SourcelessFileLoader, machinery.BYTECODE_SUFFIXES),
        )

        def hook(path: str) -> machinery.FileFinder:
            if not is_local(path):
                raise ImportError(path)
            return make_finder(path)  # type: ignore[return-value]

        sys.path_hooks.insert(0, hook)
        for path in filter(is_local, list(sys.path_importer_cache)):
            del sys.path_importer_cache[path]

    def code_of(self, path: str) -> CodeType:
        self.read[path] = file_signature(path)
        source = content_of(path)
        key = source_hash(source)  # It covers the version of Python too.
        cached = os.path.join(self._cache_folder, path_digest(path))
        with suppress(OSError, EOFError, ValueError):
            if (stored := content_of(cached)).startswith(key):
                code: CodeType = marshal.loads(memoryview(stored)[len(key) :])
                return code
        code = compile(source, path, "exec", dont_inherit=True)
        with suppress(OSError):
            os.makedirs(self._cache_folder, mode=0o700, exist_ok=True)
            with open(draft := f"{cached}.{os.getpid()}", "wb") as file:
                file.write(key + marshal.dumps(code))
            os.replace(draft, cached)
        return code


def path_digest(path: str) -> str:
    return hashlib.blake2b(os.fsencode(path), digest_size=20).hexdigest()


def content_of(path: str) -> bytes:
    with open(path, "rb", buffering=0) as file:
        return file.readall()
