"""Runs in the other interpreter, which may be old and may have no airflow-lite.

It is copied into a folder with `call.json` and `arguments`, and leaves `result` or `error` there.
"""

from __future__ import annotations

import importlib
import importlib.util
import inspect
import json
import linecache
import sys
from pathlib import Path
from typing import Any


def define(call: dict[str, Any]) -> Any:
    name, source = f"<{call['name']}>", call["source"]
    linecache.cache[name] = (len(source), None, source.splitlines(True), name)
    namespace = {"__name__": "__main__", "sys": sys, "virtualenv_string_args": call["string_args"]}
    # It inherits our postponed annotations: the function's may name what only its file imports.
    exec(compile(source, name, "exec"), namespace)
    return namespace[call["name"]]


def as_pendulum(dates: dict[str, Any]) -> dict[str, Any]:
    if not dates or importlib.util.find_spec("pendulum") is None:
        return dates
    pendulum = importlib.import_module("pendulum")
    return {name: pendulum.instance(date) for name, date in dates.items()}


def main(folder: Path) -> None:
    call = json.loads((folder / "call.json").read_text())
    serializer = importlib.import_module(call["serializer"])
    args, kwargs, dates = serializer.loads((folder / "arguments").read_bytes())
    result = define(call)(*args, **kwargs, **as_pendulum(dates))
    if inspect.iscoroutine(result):
        result = importlib.import_module("asyncio").run(result)
    (folder / "result").write_bytes(serializer.dumps(result, call["protocol"]))


if __name__ == "__main__":
    here = Path(__file__).parent
    try:
        main(here)
    except Exception as error:
        (here / "error").write_bytes(repr(error).encode(errors="backslashreplace"))
        raise
