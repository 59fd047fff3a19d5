"""Finds the entry points through which installed packages extend airflow-lite."""

import configparser
import os
import sys
from contextlib import suppress


def declared(group: str) -> list[str]:
    """Return each as `module` or `module:attribute`.

    importlib.metadata takes twenty times as long, and every start of the engine has to ask.
    """
    found: list[str] = []
    for path in _files():
        with suppress(OSError, configparser.Error), open(path, encoding="utf-8") as file:
            if f"[{group}]" in (text := file.read()):
                parser = configparser.ConfigParser(delimiters="=", interpolation=None)
                parser.read_string(text)
                found += (target.partition("[")[0].strip() for target in parser[group].values())
    # The plugins of Apache's providers hook into its own scheduler and web interface.
    return [
        target for target in dict.fromkeys(found) if not target.startswith("airflow.providers.")
    ]


def _files() -> list[str]:
    return [
        os.path.join(folder, name, "entry_points.txt")
        for folder in sys.path
        if os.path.isdir(folder)
        for name in sorted(os.listdir(folder))
        if name.endswith((".dist-info", ".egg-info"))
    ]
