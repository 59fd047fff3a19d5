"""Lets a provider package keep the old paths of classes that it has moved."""

import sys
from functools import partial
from importlib import import_module
from types import ModuleType
from typing import Any

from airflow_lite.sdk.module_loading import import_string


def add_deprecated_classes(
    module_imports: dict[str, dict[str, str]], package: str, *_: Any, **__: Any
) -> None:
    """`module_imports` gives, for each old module in `package`, the new path of each name."""
    for name, paths in module_imports.items():
        full_name = name if name == package else f"{package}.{name}"
        module = sys.modules.setdefault(full_name, ModuleType(full_name))
        vars(module)["__getattr__"] = partial(_moved, paths)


def _moved(paths: dict[str, str], name: str) -> Any:
    if name in paths:
        return import_string(paths[name])
    if "*" in paths and not name.startswith("__"):
        return getattr(import_module(paths["*"]), name)
    raise AttributeError(name)
