"""Finds objects by their dotted paths."""

import pkgutil
from collections.abc import Iterator
from functools import partial
from importlib import import_module
from types import ModuleType
from typing import Any


def import_string(dotted_path: str) -> Any:
    module, _, name = dotted_path.rpartition(".")
    if not module:
        raise ImportError(f"{dotted_path!r} is not a path such as package.module.name.")
    try:
        return getattr(import_module(module), name)
    except AttributeError:
        raise ImportError(f"The module {module} has no {name!r}.") from None


def qualname(o: Any, use_qualname: bool = False, exclude_module: bool = False) -> str:
    """Return the dotted path of a function or a class, or of an object's class."""
    while isinstance(o, partial):
        o = o.func
    named = o if hasattr(o, "__qualname__") else type(o)
    name: str = named.__qualname__ if use_qualname or isinstance(named, type) else named.__name__
    return name if exclude_module else f"{named.__module__}.{name}"


def is_valid_dotpath(path: object) -> bool:
    return isinstance(path, str) and all(part.isidentifier() for part in path.split("."))


def iter_namespace(ns: ModuleType) -> Iterator[pkgutil.ModuleInfo]:
    return pkgutil.iter_modules(ns.__path__, f"{ns.__name__}.")
