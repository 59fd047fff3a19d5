"""The files of `import` and `export`. The name `-` is standard input or output."""

import json
import os
from typing import Any

import click
import msgspec

from airflow_lite.cli.output import note
from airflow_lite.core.errors import UserError
from airflow_lite.core.json_text import parse_json, reading, without_repeats
from airflow_lite.core.limits import LARGEST_IMPORT, check_shape

FORMATS_BY_SUFFIX = {".json": "json", ".yaml": "yaml", ".yml": "yaml", ".env": "env"}


def format_of(file: str) -> str | None:
    name = file.lower()
    return next((form for end, form in FORMATS_BY_SUFFIX.items() if name.endswith(end)), None)


def read_mapping(file: str) -> dict[str, Any]:
    """Read JSON or, if the file's name says so, YAML or lines of NAME=VALUE."""
    data, form = _content(file), format_of(file) or "json"
    if form == "json":
        mapping = parse_json(data, file, is_export=True)
    else:
        with reading(file, form.upper()):
            check_shape(mapping := (_yaml if form == "yaml" else _env)(data), file, LARGEST_IMPORT)
    if not isinstance(mapping, dict):
        raise UserError(f"{file} must hold one object, with an entry for each name.")
    return {str(name): value for name, value in mapping.items()}


def read_list(file: str, kind: Any, what: str) -> list[Any]:
    try:
        return msgspec.convert(parse_json(_content(file), file), list[kind])
    except msgspec.ValidationError as error:
        raise UserError(f"{file} is not a list of {what}: {error}.") from None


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


def write_json_export(file: str, entries: dict[str, Any], what: str) -> None:
    if format_of(file) == "env":  # Importing it would fail.
        raise UserError(f"This export is JSON, so give {file} a name that ends in .json.")
    write_export(file, json.dumps(entries, indent=4), what)


def _content(file: str) -> bytes:
    with click.open_file(file, "rb") as opened:
        data: bytes = opened.read(LARGEST_IMPORT + 1)
    if len(data) > LARGEST_IMPORT:
        raise UserError(f"{file} is over the limit of {LARGEST_IMPORT >> 20} MiB. Split it.")
    return data


def _yaml(data: bytes) -> Any:
    import yaml

    def as_written(node: yaml.Node) -> yaml.Node:
        """YAML would make 1.1 of 1.10, 750 of 12:30 and False of NO."""
        is_guessed = node.tag.endswith((":int", ":float", ":bool"))
        return yaml.ScalarNode("tag:yaml.org,2002:str", node.value) if is_guessed else node

    try:
        loader = yaml.SafeLoader(data)
        root = loader.get_single_node()
        if isinstance(root, yaml.MappingNode):
            root.value = [(as_written(name), as_written(value)) for name, value in root.value]
            without_repeats([(str(name.value), None) for name, _ in root.value])
        return root and loader.construct_document(root)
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
    return without_repeats(pairs)
