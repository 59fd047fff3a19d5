"""Serves `airflow.*` modules from the tables. Each name is imported when it is first used."""

import os
import re
import sys
from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from airflow_lite.compat import (
    borrowed_names,
    core_names,
    extension_names,
    operator_names,
    plugin_modules,
    provider_names,
    unsupported,
)
from airflow_lite.compat.table import Contents, Index
from airflow_lite.core.errors import suggestion

INDEX = Index(core_names.NAMES, operator_names.NAMES, extension_names.NAMES, *provider_names.TABLES)
_PROVIDERS = "airflow.providers."
_WORD = r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+"


def install(package_path: Sequence[str]) -> Callable[[str], Any]:
    """Start serving, and return the `__getattr__` of the `airflow` package."""
    refuse_apache_airflow(package_path)
    sys.meta_path.insert(0, _AliasFinder(package_path))
    sys.meta_path.append(_LastResort())
    return partial(_attribute, "airflow")


def refuse_apache_airflow(package_path: Sequence[str]) -> None:
    for folder in package_path:
        if os.path.exists(os.path.join(folder, "models", "dag.py")):
            raise ImportError(
                f"Apache Airflow is installed in {folder}, and airflow-lite cannot share an "
                "environment with it. Install airflow-lite in a virtual environment of its own."
            )


class _AliasLoader:
    def spec(self, name: str) -> ModuleSpec:
        return ModuleSpec(name, self, origin="airflow-lite", is_package=True)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__getattr__"] = partial(_attribute, module.__name__)
        vars(module)["__dir__"] = partial(public_names, module.__name__)


class _AliasFinder(_AliasLoader):
    def __init__(self, package_path: Sequence[str]) -> None:
        self._providers = [os.path.join(folder, "providers") for folder in package_path]

    def find_spec(self, name: str, path: Any = None, target: object = None) -> ModuleSpec | None:
        if name not in INDEX or name == "airflow":
            return self._providers_spec(name, path) if name.startswith(_PROVIDERS) else None
        spec = self.spec(name)
        if name == "airflow.providers":
            spec.submodule_search_locations = self._providers
        return spec

    def _providers_spec(self, name: str, path: Sequence[str]) -> ModuleSpec | None:
        if name in _restoring("classes").CANNOT_RUN:
            return self.spec(name)
        spec: ModuleSpec | None = _restoring("loading").spec_for(name, path, _attribute)
        return spec


def _restoring(module: str) -> Any:
    """Only a process that imports a provider pays for these."""
    return import_module(f"airflow_lite.compat.restoring.{module}")


def _is_dropped(path: str) -> bool:
    return path.startswith(_PROVIDERS) and path in _restoring("classes").INDEX


def _contents(path: str) -> Contents:
    index = INDEX if path in INDEX or not _is_dropped(path) else _restoring("classes").INDEX
    return index.contents(path)


def _attribute(path: str, name: str) -> Any:
    if name == "__all__":
        return [offered for offered in public_names(path) if _is_installed(path, offered)]
    if name.startswith("__") and name not in _contents(path).names:
        raise AttributeError(name)
    value = vars(sys.modules[path])[name] = _resolve(path, name)
    return value


def _resolve(path: str, name: str) -> Any:
    names, whole_modules = _contents(path)
    if target := names.get(name):
        if provider := provider_names.PROVIDER_OF.get(name):
            import_module(provider)
        module = import_module(target.module)
        return getattr(module, target.name) if target.name else module
    for source in whole_modules:
        if hasattr(module := import_module(source), name):
            return getattr(module, name)
    if f"{path}.{name}" in INDEX:  # A bare `import airflow` is followed by `airflow.utils.dates`.
        return import_module(f"{path}.{name}")
    if from_plugin := plugin_modules.attribute(path, name):
        return from_plugin
    if borrowed_names.is_lent(path, name):
        return borrowed_names.borrow(name)
    raise AttributeError(_absence(f"{path}.{name}"))


def _is_installed(path: str, name: str) -> bool:
    try:
        _resolve(path, name)
    except ImportError:
        return False
    return True


def public_names(path: str) -> list[str]:
    names, whole_modules = _contents(path)
    found = set(names)
    for module in map(import_module, whole_modules):
        found.update(getattr(module, "__all__", ()))
        found.update(
            name
            for name, value in vars(module).items()
            if name[0] != "_" and getattr(value, "__module__", None) == module.__name__
        )
    return sorted(found)


def _absence(dotted: str) -> str:
    """Say why there is no such module or name, and what to do."""
    if advice := unsupported.advice_within(dotted):
        return f"airflow-lite does not have {dotted}. {advice}"
    parent, _, name = dotted.rpartition(".")
    siblings = [
        path.rpartition(".")[2] for path in INDEX.paths() if path.rpartition(".")[0] == parent
    ]
    nearest = _renamed(parent, name) or suggestion(name, [*siblings, *_contents(parent).names])
    nearest += plugin_modules.failures(dotted)
    return f"airflow-lite does not have {dotted}.{nearest} docs/compatibility.md lists what it has."


def _renamed(path: str, name: str) -> str:
    """Providers have mostly reordered the words of a name, which `suggestion` does not see."""

    def likeness(other: str) -> float:
        words, others = ({w.lower() for w in re.findall(_WORD, n)} for n in (name, other))
        return len(words & others) / len(words | others)

    for module in _contents(path).whole_modules:
        if module.startswith(_PROVIDERS) and module in sys.modules:
            best = max(public_names(path), key=likeness)
            if likeness(best) >= 0.4:
                return f" Its provider's nearest is {module}.{best}."
    return ""


class _LastResort(_AliasLoader):
    """Asked after every other finder, it turns "No module named" into advice."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        # An empty family, such as apache, lets the import go on to the provider's whole name.
        is_dropped = _is_dropped(name) and not provider_names.install_advice(name)
        if is_dropped or provider_names.is_family(name):
            return self.spec(name)
        if from_plugin := plugin_modules.spec_for(name):
            return from_plugin
        parent = name.rpartition(".")[0]
        # Whoever only asks whether a module exists, as providers do, must get None.
        if not name.startswith("airflow.") or sys._getframe(2).f_code.co_name == "find_spec":
            return None
        if advice := provider_names.install_advice(name):
            raise ModuleNotFoundError(f"No module named {name!r}. {advice}", name=name)
        if parent in INDEX or unsupported.advice_within(name):
            # With its own name on it, `from parent import name` would replace the message.
            raise ModuleNotFoundError(_absence(name))
        return None
