"""Loads a module of a provider with what it has dropped."""

from collections.abc import Callable, Sequence
from functools import partial
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType
from typing import Any

from airflow_lite.compat import unsupported
from airflow_lite.compat.restoring import arguments, classes, methods
from airflow_lite.config.installed_providers import MODULE_PREFIX

Resolver = Callable[[str, str], Any]
"""Returns what the tables have for a module's path and a name."""

_AMENDED = frozenset(
    MODULE_PREFIX + target.partition(":")[0]
    for targets in (*arguments.OLD_ARGUMENTS, *methods.LAYERS, *methods.OLD_METHODS)
    for target in targets.split()
) | {dotted.rpartition(".")[0] for paths in unsupported.GONE for dotted in paths.split()}


class _RestoringLoader(SourceFileLoader):
    resolve: Resolver

    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        for owner, member, old in _entries(arguments.OLD_ARGUMENTS, module):
            arguments.accept(owner, member or "__init__", old)
        for owner, _, source in _entries(methods.OLD_METHODS, module):
            methods.add_missing(owner, source)
        for owner, _, layer in _entries(methods.LAYERS, module):
            setattr(module, owner.__name__, methods.beneath(layer, owner))
        own = vars(module).get("__getattr__", partial(object.__getattribute__, module))
        vars(module)["__getattr__"] = partial(self._missing, own)

    def _missing(self, own: Callable[[str], Any], name: str) -> Any:
        if name in classes.INDEX.contents(self.name).names:
            return self.resolve(self.name, name)
        if advice := unsupported.advice_for(dotted := f"{self.name}.{name}"):
            raise ImportError(f"airflow-lite does not have {dotted}. {advice}")
        return own(name)


def _entries(table: dict[str, Any], module: ModuleType) -> list[tuple[type, str, Any]]:
    """Return the class, the member and the value of each `module:Class.member` for this module."""
    found = []
    for targets, value in table.items():
        for path, _, names in (target.partition(":") for target in targets.split()):
            for name in names.split(",") if MODULE_PREFIX + path == module.__name__ else ():
                owner, _, member = name.partition(".")
                if owner in vars(module):
                    found.append((vars(module)[owner], member, value))
    return found


def spec_for(name: str, path: Sequence[str], resolve: Resolver) -> ModuleSpec | None:
    if name not in _AMENDED and not classes.INDEX.contents(name).names:
        return None
    spec = PathFinder.find_spec(name, path)
    if spec and isinstance(spec.loader, SourceFileLoader):
        spec.loader = _RestoringLoader(name, spec.loader.path)
        spec.loader.resolve = resolve
    return spec
