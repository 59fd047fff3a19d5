"""The files of `import` and `export`. The name `-` is standard input or output."""

import json
import os
import sys
from collections import Counter
from pathlib import Path
from typing import Any

import click

from airflow_lite.cli.output import note
from airflow_lite.core.errors import UserError

FORMATS_BY_SUFFIX = {".json": "json", ".yaml": "yaml", ".yml": "yaml", ".env": "env"}


def format_of(file: str) -> str | None:
    name = file.lower()
    return next((form for end, form in FORMATS_BY_SUFFIX.items() if name.endswith(end)), None)


def read_mapping(file: str) -> dict[str, Any]:
    """Read JSON or, if the file's name says so, YAML or lines of NAME=VALUE."""
    data = sys.stdin.buffer.read() if file == "-" else Path(file).read_bytes()
    form = format_of(file) or "json"
    try:
        mapping = {"json": _json, "yaml": _yaml, "env": _env}[form](data)
    except UnicodeDecodeError:
        raise UserError(f"{file} is not UTF-8 text. Save it as UTF-8.") from None
    except (ValueError, RecursionError) as error:
        raise UserError(f"{file} is not valid {form.upper()}: {error}.") from None
    if not isinstance(mapping, dict):
        raise UserError(f"{file} must hold one object, with an entry for each name.")
    return {str(name): value for name, value in mapping.items()}


def write_export(file: str, text: str, what: str) -> None:
    """A new file is private, since it may hold secrets."""
    if file == "-":
        click.echo(text)
        note(f"Exported {what}.")
        return
    descriptor = os.open(file, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600)
    with open(descriptor, "w", encoding="utf-8") as out:
        print(text, file=out)
    click.echo(f"Exported {what} to {file}.")


def _json(data: bytes) -> Any:
    return json.loads(data, object_pairs_hook=_without_repeats)


def _yaml(data: bytes) -> Any:
    import yaml

    try:
        return yaml.safe_load(data)
    except yaml.MarkedYAMLError as error:  # Its own text quotes the line, which may be secret.
        line = f" in line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise ValueError(f"{error.problem}{line}") from None
    except yaml.YAMLError:
        raise ValueError("it is not UTF-8 text, or has control characters") from None


def _env(data: bytes) -> dict[str, Any]:
    pairs = []
    for number, line in enumerate(data.decode("utf-8-sig").splitlines(), start=1):
        if line.strip() and not line.lstrip().startswith("#"):
            name, equals, value = (part.strip() for part in line.partition("="))
            if not (name and equals):
                raise ValueError(f"line {number} is not NAME=VALUE")
            is_quoted = len(value) > 1 and value[0] == value[-1] and value[0] in "'\""
            pairs.append(
                (name.removeprefix("export ").strip(), value[1:-1] if is_quoted else value)
            )
    return _without_repeats(pairs)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(mapping := dict(pairs)) < len(pairs):
        [(name, _)] = Counter(name for name, _ in pairs).most_common(1)
        raise ValueError(f"{name!r} is given twice")
    return mapping
