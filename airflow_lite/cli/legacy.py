"""Airflow 1.10's command lines, rewritten as those of today."""

from typing import NamedTuple


class Spelling(NamedTuple):
    command: str
    flags: dict[str, str] = {}
    """Those that have another name today. Underscores for dashes need no entry."""


_SUBDIR = {"-sd": "--subdir"}

SPELLINGS = {
    "backfill": Spelling("dags backfill", _SUBDIR | {"-dr": "--dry-run"}),
    "clear": Spelling(
        "tasks clear",
        _SUBDIR | {"-c": "--yes", "--no_confirm": "--yes", "-dx": "--dag-regex", "-xp": "-X"},
    ),
    "initdb": Spelling("db migrate"),
    "list_dags": Spelling("dags list", _SUBDIR),
    "list_tasks": Spelling("tasks list", _SUBDIR),
    "pause": Spelling("dags pause", _SUBDIR),
    "test": Spelling(
        "tasks test", _SUBDIR | {"-dr": "--dry-run", "-tp": "--task-params", "-pm": "--post-mortem"}
    ),
    "trigger_dag": Spelling("dags trigger", _SUBDIR),
    "unpause": Spelling("dags unpause", _SUBDIR),
}


def translate(arguments: list[str]) -> list[str]:
    if not arguments or arguments[0] not in SPELLINGS:
        return arguments
    spelling = SPELLINGS[arguments[0]]
    return [*spelling.command.split(), *(spelling.flags.get(word, word) for word in arguments[1:])]
