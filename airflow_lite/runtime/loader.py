"""Evaluates DAG files."""

import os
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial
from types import CodeType, ModuleType

from airflow_lite.config.settings import Settings
from airflow_lite.core.errors import NotFound, suggestion
from airflow_lite.core.parse_report import file_signature, might_define_dags
from airflow_lite.runtime.import_watch import ImportWatch
from airflow_lite.runtime.sources import Sources, path_digest
from airflow_lite.sdk.dag import DAG
from airflow_lite.sdk.discovery import collect_dags, parsing_context
from airflow_lite.wire.messages import Loaded


class ImportTimeout(BaseException):
    """Not an Exception, so that a file's own `except Exception` cannot swallow it."""


class Loader:
    """There is one in a process, since it changes how that process imports."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        sys.path += [str(f) for f in settings.import_folders if str(f) not in sys.path]
        self.sources = Sources(settings.run_folder / "bytecode")
        self.sources.serve_imports()
        self.imports = ImportWatch()
        self.static_dags: dict[str, DAG] | None = None
        """Set in a template that holds the one evaluation of a static file."""
        self.cost: list[Loaded] = []
        """What the latest evaluation involved, if there was one."""

    def load(self, fileloc: str) -> dict[str, DAG]:
        began, dags = time.process_time(), {}
        try:
            with self.imports, _time_limit(self.settings.dagbag_import_timeout):
                dags = self.evaluate(fileloc)
            return dags
        finally:
            seconds, libraries = time.process_time() - began, self.imports.libraries()
            tasks = sum(len(dag.task_dict) for dag in dags.values())
            self.cost = [Loaded(fileloc, self.sources.read, libraries, seconds, tasks)]

    @contextmanager
    def noting_providers(self, fileloc: str) -> Iterator[list[Loaded]]:
        """Afterwards, the list tells of any provider that the block had to import."""
        news: list[Loaded] = []
        began, self.imports.only_providers = time.process_time(), True
        with self.imports:
            yield news
        if (libraries := self.imports.libraries()) != self.imports.preloaded:
            news.append(Loaded(fileloc, self.sources.read, libraries, time.process_time() - began))

    def load_dag(self, fileloc: str, dag_id: str, task_id: str | None = None) -> DAG:
        dags = self.static_dags
        if dags is None:
            with parsing_context(dag_id, task_id):
                dags = self.load(fileloc)
        if dag_id not in dags:
            raise NotFound(
                f"{fileloc} no longer defines the DAG {dag_id!r}.{suggestion(dag_id, dags)}"
            )
        return dags[dag_id]

    def evaluate(self, fileloc: str) -> dict[str, DAG]:
        if fileloc.endswith(".zip"):
            return self._evaluate_archive(fileloc)
        return collect_dags(partial(_execute, self.sources.code_of(fileloc), fileloc), fileloc)

    def _evaluate_archive(self, fileloc: str) -> dict[str, DAG]:
        self.sources.read[fileloc] = file_signature(fileloc)
        sys.path.insert(0, fileloc)
        dags: dict[str, DAG] = {}
        for path, source in archived_files(fileloc, self.settings).items():
            code = compile(source, path, "exec", dont_inherit=True)
            dags |= collect_dags(partial(_execute, code, path), path)
        return dags


def load_dags(settings: Settings, fileloc: str) -> dict[str, DAG]:
    """Evaluate a file in this process, with no time limit, so that a debugger can stop in it."""
    return _own_loader(settings).evaluate(fileloc)


_own_loader = cache(Loader)


def archived_files(fileloc: str, settings: Settings) -> dict[str, bytes]:
    """Return the DAG files of a zip archive, which are those at its top."""
    import zipfile

    with zipfile.ZipFile(fileloc) as archive:
        names = [name for name in archive.namelist() if name.endswith(".py") and "/" not in name]
        files = {os.path.join(fileloc, name): archive.read(name) for name in sorted(names)}
    is_choosy = settings.dag_discovery_safe_mode
    return {path: text for path, text in files.items() if not is_choosy or might_define_dags(text)}


def _execute(code: CodeType, path: str) -> ModuleType:
    # Airflow's form of name, which users' logging filters match and no import can collide with.
    stem = os.path.splitext(os.path.basename(path))[0]
    module = ModuleType(f"unusual_prefix_{path_digest(path)}_{stem.replace('.', '_')}")
    module.__file__ = path
    sys.modules[module.__name__] = module
    exec(code, vars(module))
    return module


@contextmanager
def _time_limit(seconds: float) -> Iterator[None]:
    def interrupt(*_: object) -> None:
        raise ImportTimeout(
            f"Loading the file took more than {seconds:g} s ([core] dagbag_import_timeout). "
            "Move slow work from its top level into a task."
        )

    signal.signal(signal.SIGALRM, interrupt)
    signal.setitimer(signal.ITIMER_REAL, max(seconds, 0))
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
