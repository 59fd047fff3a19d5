"""The script by which `@task.docker` and `@task.kubernetes` run a function in a container."""

from pathlib import Path
from typing import Any

_SCRIPT = """\
from __future__ import annotations

import sys
import {pickling_library} as serializer

{python_callable_source}

call = {{"args": [], "kwargs": {{}}}}
if {has_arguments}:
    with open(sys.argv[1], "rb") as file:
        call = serializer.load(file)
try:
    result = {python_callable}(*call["args"], **call["kwargs"])
except Exception as error:
    if len(sys.argv) > 4:
        with open(sys.argv[4], "w") as file:
            file.write(str(error))
    raise
with open(sys.argv[2], "wb") as file:
    if result is not None:
        serializer.dump(result, file)
"""


def write_python_script(
    jinja_context: dict[str, Any], filename: str, render_template_as_native_obj: bool = False
) -> None:
    """The script's arguments are the paths of its input, output, strings and error message."""
    has_arguments = bool(jinja_context.get("op_args") or jinja_context.get("op_kwargs"))
    text = _SCRIPT.format_map(jinja_context | {"has_arguments": has_arguments})
    Path(filename).write_text(text, encoding="utf-8")
