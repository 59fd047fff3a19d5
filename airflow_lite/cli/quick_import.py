"""Imports a command's module. That is most of the time that a short command takes."""

import gc
import sys
from collections.abc import Callable
from importlib import import_module
from types import ModuleType
from typing import Any

_SELDOM_USED = {"asyncio": ["iscoroutine"], "importlib.metadata": []}
"""SQLAlchemy imports these for features that we leave alone, which costs a tenth of the start.
With each are the functions that it takes hold of at once."""


def import_quickly(name: str) -> ModuleType:
    put_off = [_PutOff(*each) for each in _SELDOM_USED.items() if each[0] not in sys.modules]
    sys.modules.update({each.__name__: each for each in put_off})
    gc.disable()  # Importing makes little garbage, and many collections.
    try:
        return import_module(name)
    finally:
        gc.freeze()  # Or the next collection would go through all of it.
        gc.enable()
        for each in put_off:  # Later imports, such as the user's, get the real thing.
            each.withdraw()


class _PutOff(ModuleType):
    """Imports a module on first use. importlib's LazyLoader counts an import statement as one."""

    def __init__(self, name: str, functions: list[str]) -> None:
        super().__init__(name)
        vars(self).update({function: self._caller(function) for function in functions})

    def __getattr__(self, attribute: str) -> Any:
        return getattr(self._real(), attribute)

    def withdraw(self) -> None:
        if sys.modules.get(self.__name__) is self:
            del sys.modules[self.__name__]

    def _real(self) -> ModuleType:
        self.withdraw()
        return import_module(self.__name__)

    def _caller(self, function: str) -> Callable[..., Any]:
        return lambda *arguments: getattr(self._real(), function)(*arguments)
