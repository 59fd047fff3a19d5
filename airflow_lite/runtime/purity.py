"""Evaluates a file only for as long as it proves static.

A static file computes the same whenever it is evaluated, so one evaluation can serve many tries.
Python code can reach the outside world only through C, so each call into C is checked against a
list of pure functions, before it happens. Whatever is unknown counts as dynamic.
"""

import os
import re
import sys
import threading
from collections import deque
from collections.abc import Callable
from contextvars import ContextVar
from datetime import date, time, timedelta, tzinfo
from types import CodeType, FrameType, MappingProxyType, ModuleType
from typing import Any, NoReturn, TypeVar

from airflow_lite.runtime import sources
from airflow_lite.runtime.origins import OURS, SITE_PACKAGES, STANDARD_LIBRARY, is_local

Result = TypeVar("Result")

_PURE_TYPES = (
    *(str, bytes, bytearray, int, float, list, tuple, dict, set, frozenset, range, deque),
    *(date, time, timedelta, tzinfo, re.Pattern, re.Match, MappingProxyType, ContextVar),
    *(property, CodeType, BaseException, type(threading.RLock()), type(threading.Lock())),
)
_READS_THE_CLOCK = frozenset({"now", "utcnow", "today"})
_PURE_MODULES = frozenset(
    "builtins math itertools binascii unicodedata _abc _bisect _codecs _collections _functools "
    "_heapq _json _operator _sre _string _struct _typing _weakref".split()
)
_IMPURE_BUILTINS = frozenset({"open", "print", "input", "breakpoint"})
_PURE_FUNCTIONS = frozenset(
    "sys.intern sys._getframe sys._getframemodulename sys.exc_info sys.getrecursionlimit "
    "posix.fspath posix._path_normpath posix._path_splitroot_ex _thread.get_ident "
    "_thread.allocate_lock".split()
)
# C that calls C is invisible here, as in `partial(time.time)()`.
_CALLS_ITS_ARGUMENT = frozenset(
    "partial map filter iter defaultdict reduce starmap accumulate groupby takewhile dropwhile "
    "filterfalse methodcaller call cache lru_cache".split()
)
_TAKES_A_KEY = frozenset({"sorted", "sort", "min", "max"})
_KNOWN_PACKAGES = tuple(
    f"{folder}{name}{os.sep}"
    for folder in SITE_PACKAGES
    for name in ("pendulum", "dateutil", "jinja2", "markupsafe", "tzdata")
)
# Finding modules and time zones reads files, but always the same.
_TRUSTED_FILES = ("<frozen importlib", "<frozen zipimport", sources.__file__)
_TRUSTED_MODULES = ("zoneinfo", "pendulum.tz", "importlib")
_HARMLESS_EVENTS = re.compile(
    r"exec|compile|builtins\.id|(sys\._getframe|object\.__|function\.__|code\.__).*|sys\.setprofile"
)


def evaluate_if_static(
    evaluate: Callable[[], Result], give_up: Callable[[str], NoReturn]
) -> Result:
    """Call `give_up`, which must end the process, before the first effect could happen."""
    tracer = _Tracer(give_up)
    sys.addaudithook(tracer.on_audit_event)
    sys.setprofile(tracer.on_profile_event)
    try:
        return evaluate()
    finally:
        tracer.is_active = False
        sys.setprofile(None)


class _Tracer:
    def __init__(self, give_up: Callable[[str], NoReturn]) -> None:
        self.is_active = True
        self._give_up = give_up
        self._is_trusted = False
        self._switches: list[FrameType] = []
        """The frames at whose start `_is_trusted` was flipped."""
        self._trust: dict[int, tuple[CodeType, bool | None]] = {}
        """By id, since equal code can come from different files. The entry keeps it alive."""

    def on_profile_event(self, frame: FrameType, event: str, argument: Any) -> None:
        if event == "call":
            self._on_call(frame)
        elif event == "return":
            if self._switches and self._switches[-1] is frame:
                self._switches.pop()
                self._is_trusted = not self._is_trusted
        elif event == "c_call" and not self._is_trusted and not _is_pure(argument):
            self._refuse(f"{argument.__qualname__} in {frame.f_code.co_filename}")

    def on_audit_event(self, event: str, arguments: tuple[Any, ...]) -> None:
        """Catches what the profiler does not see: C types that open things, and C extensions."""
        if not self.is_active:
            return
        if event == "import":
            if arguments[1] and not _is_known(arguments[1]):
                self._refuse(f"the import of {arguments[0]}")
        elif not self._is_trusted and not _HARMLESS_EVENTS.fullmatch(event):
            self._refuse(event)

    def _on_call(self, frame: FrameType) -> None:
        code = frame.f_code
        if (trust := self._trust.get(id(code))) is None:
            trust = self._trust[id(code)] = code, self._judge(frame)
        if trust[1] is (not self._is_trusted):
            self._switches.append(frame)
            self._is_trusted = not self._is_trusted

    def _judge(self, frame: FrameType) -> bool | None:
        """Return whether code is trusted, or None if it is as trusted as its caller."""
        code = frame.f_code
        if is_local(code.co_filename):
            if _may_call_unseen(code):
                self._refuse(f"a function that {code.co_name} passes on")
            return False
        if code.co_name == "<module>" and not _is_known(code.co_filename):
            self._refuse(code.co_filename)
        module = frame.f_globals.get("__name__", "")
        is_trusted = code.co_filename.startswith(_TRUSTED_FILES) or module.startswith(
            _TRUSTED_MODULES
        )
        return is_trusted or None

    def _refuse(self, cause: str) -> None:
        if self.is_active:
            self.is_active = False
            self._give_up(cause)


def _may_call_unseen(code: CodeType) -> bool:
    keywords = (constant for constant in code.co_consts if isinstance(constant, tuple))
    sorts_by_key = not _TAKES_A_KEY.isdisjoint(code.co_names) and any("key" in k for k in keywords)
    return sorts_by_key or not _CALLS_ITS_ARGUMENT.isdisjoint(code.co_names)


def _is_known(path: str) -> bool:
    is_standard = path.startswith(STANDARD_LIBRARY) and not path.startswith(SITE_PACKAGES)
    return is_standard or path.startswith(("<", *OURS, *_KNOWN_PACKAGES))


def _is_pure(function: Any) -> bool:
    owner, name = function.__self__, function.__name__
    if isinstance(owner, ModuleType):
        if owner.__name__ in _PURE_MODULES:
            return name not in _IMPURE_BUILTINS
        return f"{owner.__name__}.{name}" in _PURE_FUNCTIONS
    if name in _READS_THE_CLOCK:
        return False
    is_pure_type = isinstance(owner, type) and issubclass(owner, _PURE_TYPES)
    return is_pure_type or isinstance(owner, _PURE_TYPES) or name.startswith("__")
