"""Airflow 1.10 offered what plugins list as `airflow.operators.<plugin>`, and the like."""

from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

KINDS = {f"airflow.{kind}": kind for kind in ("operators", "sensors", "hooks", "macros")}


def _plugins() -> Any:
    return import_module("airflow_lite.sdk.plugins").plugins()  # Only a missing name pays for it.


class _Loader:
    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: Any) -> None:
        vars(module).update(module.__spec__.loader_state)


def spec_for(dotted: str) -> ModuleSpec | None:
    parent, _, name = dotted.rpartition(".")
    names = _plugins().namespace(KINDS[parent], name) if parent in KINDS else None
    return None if names is None else ModuleSpec(dotted, _Loader(), loader_state=names)  # type: ignore[arg-type]


def attribute(path: str, name: str) -> ModuleType | type | None:
    """Return a plugin's module or, as in `from airflow.operators import Mine`, its class."""
    if path not in KINDS:
        return None
    if spec_for(f"{path}.{name}"):
        return import_module(f"{path}.{name}")
    offered = (_plugins().namespace(KINDS[path], plugin.name) for plugin in _plugins().all())
    return next((names[name] for names in offered if name in names), None)


def failures(dotted: str) -> str:
    return str(_plugins().failures()) if dotted.rpartition(".")[0] in KINDS else ""
