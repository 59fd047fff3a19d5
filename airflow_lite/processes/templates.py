"""Chooses the warmest template that a DAG file may start from, and makes more as they pay off.

The base template has the authoring API loaded. Forked from it are templates with the libraries
that files import, and templates that hold the one evaluation of a static file. Until one of
those is ready, a file is served by a colder one, unless that would be slower than waiting.
"""

import logging
import os
import site
import time
from collections import Counter
from functools import partial

from airflow_lite.config.installed_providers import MODULE_PREFIX
from airflow_lite.config.settings import Settings
from airflow_lite.core.parse_report import is_unchanged
from airflow_lite.processes.child import Child
from airflow_lite.processes.loop import Loop
from airflow_lite.processes.template import Template
from airflow_lite.wire.messages import BecomeTemplate, Loaded, Unfit

log = logging.getLogger(__name__)

_MOST_OF_A_KIND = 8
_IDLE_SECONDS = 300
_LIFETIME_SECONDS = 3600
_TIDY_SECONDS = 10
_SLOW_LOAD_SECONDS = 0.02
"""A load, or all the loads of one file between two tidyings, that a template is worth."""
_MANY_TRIES = 8


class Templates:
    def __init__(self, loop: Loop, settings: Settings, *, may_fork: bool = True) -> None:
        self._loop = loop
        self._may_fork = may_fork and not settings.execute_tasks_new_python_interpreter
        self._base: Template | None = None
        self._serves_tries = False
        self._special: dict[BecomeTemplate, Template] = {}
        self._loads: dict[str, Loaded] = {}
        self._cold_tries: Counter[str] = Counter()
        self._dynamic_files: dict[str, dict[str, str]] = {}
        self._unfit: set[str | tuple[str, ...]] = set()
        self._installed = _installed_packages()
        loop.every(_TIDY_SECONDS, self._tidy)

    def warm_up(self) -> None:
        """Get ready for tries. Without this, the templates are fit for a few parses."""
        self._serves_tries = True
        if self._may_fork:
            self._base_template()

    def for_evaluating(self, fileloc: str) -> Template | None:
        """Return the warmest template that has not evaluated the file, if forking is allowed."""
        if not self._may_fork:
            return None
        return self._warmest(fileloc, is_static=False) or self._base_template()

    def take(self, fileloc: str, *, is_for_a_try: bool) -> Child:
        static = self._static(fileloc) if is_for_a_try else None
        if not (template := static or self.for_evaluating(fileloc)):
            return Child.in_fresh_interpreter(self._loop)
        child = template.take(is_for_a_try=is_for_a_try)
        if is_for_a_try and not static:
            self._cold_tries[fileloc] += 1
            self._build_static_if_worthwhile(fileloc)
        return child

    def learn(self, load: Loaded, *, was_for_a_try: bool) -> None:
        if (earlier := self._loads.get(load.fileloc)) and earlier.files == load.files:
            # Only some of a file's tasks may import a provider.
            load.libraries = tuple(dict.fromkeys((*earlier.libraries, *load.libraries)))
            load.is_large |= earlier.is_large
        self._loads[load.fileloc] = load
        if (libraries := self._fit_libraries(load)) and self._cost(load) > _SLOW_LOAD_SECONDS:
            self._build(BecomeTemplate(libraries=libraries))
        if was_for_a_try:
            self._build_static_if_worthwhile(load.fileloc)

    def files_of(self, fileloc: str) -> dict[str, str]:
        """Return the signatures of the file and its local modules when it was last loaded."""
        return self._loads[fileloc].files if fileloc in self._loads else {}

    def forget(self, fileloc: str) -> None:
        self._loads.pop(fileloc, None)
        self._dynamic_files.pop(fileloc, None)

    def close(self) -> None:
        for template in filter(None, (*self._special.values(), self._base)):
            template.retire()

    def _base_template(self) -> Template:
        if self._base is None or not self._base.is_current:
            self.close()
            process = Child.in_fresh_interpreter(self._loop)
            order = BecomeTemplate(serves_tries=self._serves_tries)
            self._base = Template(self._loop, process, order, lambda _: None)
        return self._base

    def _drop_if_stale(self, order: BecomeTemplate) -> None:
        if order in self._special and not self._special[order].is_current:
            self._special.pop(order).retire()

    def _usable(self, order: BecomeTemplate) -> Template | None:
        self._drop_if_stale(order)
        template = self._special.get(order)
        return template if template and template.is_ready else None

    def _static(self, fileloc: str) -> Template | None:
        """Waiting for one evaluation is quicker than competing with it."""
        coming = self._special.get(BecomeTemplate(fileloc=fileloc))
        if coming and not coming.is_ready and coming.is_current:
            return coming
        return self._warmest(fileloc, is_static=True)

    def _warmest(self, fileloc: str, *, is_static: bool) -> Template | None:
        load = self._loads.get(fileloc)
        wanted, held = set(load.libraries if load else ()), fileloc if is_static else None
        # After an edit, the file may prepare its environment before it imports its libraries.
        if not (is_static or (load and wanted and is_unchanged(load.files))):
            return None
        fitting = [o for o in self._special if o.fileloc == held and wanted.issuperset(o.libraries)]
        fitting.sort(key=lambda order: -len(order.libraries))
        return next(filter(None, map(self._usable, fitting)), None)

    def _fit_libraries(self, load: Loaded) -> tuple[str, ...]:
        libraries = tuple(name for name in load.libraries if name not in self._unfit)
        return () if libraries in self._unfit else libraries

    def _cost(self, load: Loaded) -> float:
        """A hook that is quick to import still adds up, if every try imports it."""
        uses_providers = any(name.startswith(MODULE_PREFIX) for name in load.libraries)
        tries = self._cold_tries[load.fileloc] if uses_providers and self._is_dynamic(load) else 1
        return load.cpu_seconds * max(tries, 1)

    def _is_dynamic(self, load: Loaded) -> bool:
        return self._dynamic_files.get(load.fileloc) == load.files

    def _build_static_if_worthwhile(self, fileloc: str) -> None:
        load = self._loads.get(fileloc)
        if load is None or self._is_dynamic(load):
            return
        tries = self._cold_tries[fileloc]
        if load.is_large or tries >= _MANY_TRIES or tries * load.cpu_seconds > _SLOW_LOAD_SECONDS:
            self._build(BecomeTemplate(libraries=self._fit_libraries(load), fileloc=fileloc))

    def _build(self, order: BecomeTemplate) -> None:
        if self._may_fork and not self._is_provided_for(order) and self._make_room(order):
            process = self._base_template().take()
            template = Template(self._loop, process, order, partial(self._on_unfit, order))
            template.files = self.files_of(order.fileloc or "")
            self._special[order] = template

    def _make_room(self, order: BecomeTemplate) -> bool:
        alike = [other for other in self._special if bool(other.fileloc) == bool(order.fileloc)]
        if len(alike) < _MOST_OF_A_KIND:
            return True
        oldest = min(alike, key=lambda other: self._special[other].last_used)
        is_unused = time.monotonic() - self._special[oldest].last_used > _TIDY_SECONDS
        if is_unused:
            self._special.pop(oldest).retire()
        return is_unused

    def _is_provided_for(self, order: BecomeTemplate) -> bool:
        """While a file's libraries are still being learnt, one template at a time is enough."""
        return order in self._special or any(
            not template.is_ready
            and other.fileloc == order.fileloc
            and order.libraries[: len(other.libraries)] == other.libraries
            for other, template in self._special.items()
        )

    def _on_unfit(self, order: BecomeTemplate, unfit: Unfit) -> None:
        log.debug("No template for %s: %s", order.fileloc or order.libraries, unfit.cause)
        self._drop_if_stale(order)  # Another may have taken its place.
        if unfit.cause in order.libraries:
            self._unfit.add(unfit.cause)
        elif order.fileloc:
            self._dynamic_files[order.fileloc] = self.files_of(order.fileloc)
        else:
            self._unfit.add(order.libraries)

    def _tidy(self) -> None:
        now = time.monotonic()
        self._cold_tries.clear()
        if (installed := _installed_packages()) != self._installed:
            self._installed = installed
            self._unfit.clear()
            self.close()
        for template in filter(None, (*self._special.values(), self._base)):
            template.kill_if_stuck()
            template.keep_one_spare()
        for order, template in list(self._special.items()):
            is_old = now - template.born > _LIFETIME_SECONDS
            if template.is_retired or is_old or now - template.last_used > _IDLE_SECONDS:
                self._special.pop(order).retire()


def _installed_packages() -> list[int]:
    """Changes when a package is installed, upgraded or removed."""
    return [os.stat(path).st_mtime_ns for path in site.getsitepackages() if os.path.isdir(path)]
