"""Reads plain data out of a pickle without unpickling it, so nothing in it can ever run.

Airflow 1.10 pickles XComs, and both 1.10 and 2 pickle the conf of a run.
"""

import pickletools
from collections.abc import Callable
from contextlib import suppress
from typing import Any

_OLD_TEXT = {"STRING", "BINSTRING", "SHORT_BINSTRING"}
_LITERALS = {
    *("INT", "BININT", "BININT1", "BININT2", "LONG", "LONG1", "LONG4", "FLOAT", "BINFLOAT", "NONE"),
    *("UNICODE", "BINUNICODE", "SHORT_BINUNICODE", "BINUNICODE8"),
    *("BINBYTES", "SHORT_BINBYTES", "BINBYTES8"),
}
_FRESH: dict[str, Callable[[], Any]] = {
    "NEWTRUE": lambda: True,
    "NEWFALSE": lambda: False,
    "EMPTY_LIST": list,
    "EMPTY_DICT": dict,
    "EMPTY_TUPLE": tuple,
    "EMPTY_SET": set,
}
_BUILDERS: dict[str, Callable[[list[Any]], Any]] = {
    **dict.fromkeys(("TUPLE", "TUPLE1", "TUPLE2", "TUPLE3"), tuple),
    "LIST": list,
    "FROZENSET": frozenset,
    "DICT": lambda items: dict(zip(items[::2], items[1::2], strict=True)),
}
_FILLERS: dict[str, Callable[[Any, list[Any]], None]] = {
    **dict.fromkeys(("APPEND", "APPENDS"), list.extend),
    **dict.fromkeys(("SETITEM", "SETITEMS"), lambda to, new: to.update(_BUILDERS["DICT"](new))),
    "ADDITEMS": set.update,
}
_ITEMS_TAKEN = {"TUPLE1": 1, "TUPLE2": 2, "TUPLE3": 3, "APPEND": 1, "SETITEM": 2}
"""The others take all items since the last mark."""


def plain_data(pickled: bytes) -> Any:
    """Raise ValueError if it holds anything but numbers, text and the built-in collections."""
    stack: list[Any] = []
    marks: list[int] = []
    memo: dict[Any, Any] = {}
    try:
        for opcode, argument, _ in pickletools.genops(pickled):
            _step(opcode.name, argument, stack, marks, memo)
        return stack.pop()
    except (LookupError, TypeError, AttributeError):
        raise ValueError("the pickle is damaged") from None


def _step(name: str, argument: Any, stack: list[Any], marks: list[int], memo: Any) -> None:
    if name in _LITERALS:
        stack.append(argument)
    elif name in _OLD_TEXT:
        stack.append(_python_2_text(argument))
    elif name in _FRESH:
        stack.append(_FRESH[name]())
    elif name in _BUILDERS or name in _FILLERS:
        start = -_ITEMS_TAKEN[name] if name in _ITEMS_TAKEN else marks.pop()
        items, stack[start:] = stack[start:], []
        if name in _BUILDERS:
            stack.append(_BUILDERS[name](items))
        else:
            _FILLERS[name](stack[-1], items)
    elif name == "MARK":
        marks.append(len(stack))
    elif name in ("MEMOIZE", "PUT", "BINPUT", "LONG_BINPUT"):
        memo[len(memo) if argument is None else argument] = stack[-1]
    elif name in ("GET", "BINGET", "LONG_BINGET"):
        stack.append(memo[argument])
    elif name not in ("PROTO", "FRAME", "STOP"):
        raise ValueError("the pickle holds an object")


def _python_2_text(text: str) -> str:
    with suppress(UnicodeError):
        return text.encode("latin-1").decode()
    return text
