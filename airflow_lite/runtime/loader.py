"""Evaluates DAG files."""

import os
import sys
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import cache, partial
from types import CodeType, ModuleType

from airflow_lite.config.settings import Settings
from airflow_lite.core.errors import NotFound, suggestion
from airflow_lite.core.parse_report import file_signature, might_define_dags
from airflow_lite.runtime.import_watch import ImportWatch
from airflow_lite.runtime.origins import is_library
from airflow_lite.runtime.sources import Sources, path_digest
from airflow_lite.sdk.dag import DAG
from airflow_lite.sdk.discovery import collect_dags, parsing_context
from airflow_lite.sdk.execution.interruptions import Timeout
from airflow_lite.wire.messages import Loaded

_MANY_TASKS = 20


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
        self.imports.watch(only_providers=False)
        try:
            with self.time_limit():
                dags = self.evaluate(fileloc)
            return dags
        finally:
            self.cost = [self._loaded(fileloc, began, any(map(_is_large, dags.values())))]
            self.imports.watch(only_providers=True)

    def checkpoint(self) -> Callable[[], None]:
        """Return a function that forgets the user's modules which have been loaded since."""
        modules, read = set(sys.modules), self.sources.read.copy()

        def forget() -> None:
            for name in [name for name in sys.modules.keys() - modules if not is_library(name)]:
                del sys.modules[name]
            self.sources.read = read.copy()

        return forget

    def time_limit(self) -> AbstractContextManager[None]:
        seconds = self.settings.dagbag_import_timeout
        message = (
            f"Loading the file took more than {seconds:g} s ([core] dagbag_import_timeout). "
            "Move slow work from its top level into a task."
        )
        return Timeout(seconds, message, ImportTimeout) if seconds > 0 else nullcontext()

    def providers_imported(self, fileloc: str, since: float) -> list[Loaded]:
        """Tell of any provider that a task has had to import. `since` is a process time."""
        return [self._loaded(fileloc, since)] if self.imports.asked else []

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

    def _loaded(self, fileloc: str, since: float, is_large: bool = False) -> Loaded:
        seconds = time.process_time() - since
        return Loaded(fileloc, self.sources.read, self.imports.libraries(), seconds, is_large)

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


def _is_large(dag: DAG) -> bool:
    tasks = dag.task_dict.values()
    return len(tasks) >= _MANY_TASKS or any(task.get_needs_expansion() for task in tasks)


def module_name(path: str) -> str:
    """Airflow's form of name, which users' logging filters match and no import can collide with."""
    stem = os.path.splitext(os.path.basename(path))[0]
    return f"unusual_prefix_{path_digest(path)}_{stem.replace('.', '_')}"


def _execute(code: CodeType, path: str) -> ModuleType:
    module = ModuleType(module_name(path))
    module.__file__ = path
    sys.modules[module.__name__] = module
    exec(code, vars(module))
    return module
