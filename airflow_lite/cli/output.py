"""Prints rows as a table, JSON, YAML or plain columns."""

import json
import sys
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any

import click

Row = Mapping[str, Any]


def show(rows: Iterable[Row], output: str) -> None:
    data = [{name: _as_text(value) for name, value in row.items()} for row in rows]
    if output in ("json", "yaml"):
        show_data(data, output)
    elif not data:
        click.echo("No data found")
    else:
        lines = [list(data[0]), *([_cell(value) for value in row.values()] for row in data)]
        if output == "table" and sys.stdout.isatty():
            _show_fitted(lines)
        else:
            _show_columns(lines, output)


def show_data(data: Any, output: str, *, indent: int | None = None) -> None:
    if output == "json":
        click.echo(json.dumps(data, indent=indent))
    else:
        import yaml

        text = yaml.dump(data, Dumper=yaml.CSafeDumper, allow_unicode=True, sort_keys=False)
        click.echo(text, nl=False)


def note(text: str) -> None:
    """Tell the user something that is not the command's result."""
    click.echo(text, err=True)


def iso(moment: datetime | None) -> str:
    return moment.isoformat() if moment else ""


def _as_text(value: Any) -> Any:
    """Airflow prints numbers and booleans as strings, and scripts compare with those."""
    if isinstance(value, Mapping):
        return {str(key): _as_text(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_as_text(item) for item in value]
    return None if value is None else str(value)


def _cell(value: Any) -> str:
    text = ",".join(map(str, value)) if isinstance(value, list) else str(value)
    if text.isprintable():
        return text
    # Stored text must not drive the terminal.
    return "".join(c if c.isprintable() or c == "\n" else repr(c)[1:-1] for c in text)


def _show_columns(lines: Sequence[Sequence[str]], output: str) -> None:
    lines = [[cell.replace("\n", "\\n") for cell in line] for line in lines]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    gap = " | " if output == "table" else "  "
    texts = [gap.join(map(str.ljust, line, widths)).rstrip() for line in lines]
    if output == "table":
        texts.insert(1, "=+=".join("=" * width for width in widths))
    click.echo("\n".join(texts))


def _show_fitted(lines: Sequence[Sequence[str]]) -> None:
    """Wrap cells to the terminal's width. A pipe gets one line for each row instead."""
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    header, *body = lines
    columns = (Column(Text(name), overflow="fold") for name in header)
    table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for line in body:
        table.add_row(*map(Text, line))
    Console().print(table)
