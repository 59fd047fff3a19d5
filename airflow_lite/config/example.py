"""The airflow.cfg of a new home: every setting, explained and commented out."""

import textwrap
from typing import Any

from airflow_lite.config.option import Option
from airflow_lite.config.settings import Settings

_HEADER = """\
# The settings of airflow-lite, each shown with its default. Remove the `;` to change one.
# An environment variable wins over this file: AIRFLOW__CORE__PARALLELISM sets [core] parallelism.
"""


def options_by_section() -> dict[str, list[Option[Any]]]:
    sections: dict[str, list[Option[Any]]] = {}
    for option in Settings.options():
        sections.setdefault(option.section, []).append(option)
    return sections


def example_file() -> str:
    blocks = [_HEADER]
    for section, options in options_by_section().items():
        blocks.append(f"[{section}]\n" + "\n".join(map(_block, options)))
    return "\n".join(blocks)


def comment(text: str) -> str:
    return textwrap.fill(text, 100, initial_indent="# ", subsequent_indent="# ")


def _block(option: Option[Any]) -> str:
    line = f"; {option.key} = {option.default.replace('%', '%%')}"
    return f"{comment(option.doc)}\n{line.rstrip()}\n"
