"""Other Airflow versions' command lines, rewritten as 2.11's."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple


class Spelling(NamedTuple):
    command: str
    flags: Mapping[str, str] = {}
    """Those that have another name today, or none if their value is now an argument."""
    actions: Mapping[str, str] = {}
    """Flags that choose the command instead."""


def _actions(group: str, **flags_by_command: str) -> dict[str, str]:
    return {
        flag: f"{group} {command.rstrip('_')}"
        for command, flags in flags_by_command.items()
        for flag in flags.split()
    }


_SUBDIR = {"-sd": "--subdir"}
_DRY_RUN = {"-dr": "--dry-run"}
_STORED_VALUES = {
    "set": "-s --set",
    "get": "-g --get",
    "delete": "-x --delete",
    "import_": "-i --import",
    "export": "-e --export",
}

SPELLINGS = {
    "backfill": Spelling("dags backfill", _SUBDIR | _DRY_RUN),
    "checkdb": Spelling("db check"),
    "clear": Spelling(
        "tasks clear", _SUBDIR | {"-c": "--yes", "--no-confirm": "--yes", "-dx": "-R", "-xp": "-X"}
    ),
    "config": Spelling("config list"),
    "connections": Spelling(
        "connections",
        {"--conn-id": ""},
        _actions("connections", list="-l --list", add="-a --add", delete="-d --delete"),
    ),
    "create_user": Spelling("users create"),
    "dag_state": Spelling("dags state", _SUBDIR),
    "delete_dag": Spelling("dags delete"),
    "delete_user": Spelling("users delete"),
    "initdb": Spelling("db migrate"),
    "list_dag_runs": Spelling("dags list-runs"),
    "list_dags": Spelling("dags list", _SUBDIR, _actions("dags", report="-r --report")),
    "list_tasks": Spelling("tasks list", _SUBDIR),
    "list_users": Spelling("users list"),
    "next_execution": Spelling("dags next-execution", _SUBDIR),
    "pause": Spelling("dags pause", _SUBDIR),
    "pool": Spelling("pools list", {}, _actions("pools", **_STORED_VALUES)),
    "render": Spelling("tasks render", _SUBDIR),
    "resetdb": Spelling("db reset"),
    "rotate_fernet_key": Spelling("rotate-fernet-key"),
    "run": Spelling("tasks run", _SUBDIR | {"-int": "--interactive"}),
    "scheduler": Spelling("scheduler", _SUBDIR),
    "shell": Spelling("db shell"),
    "show_dag": Spelling("dags show", _SUBDIR),
    "task_failed_deps": Spelling("tasks failed-deps", _SUBDIR),
    "task_state": Spelling("tasks state", _SUBDIR),
    "test": Spelling("tasks test", _SUBDIR | _DRY_RUN | {"-tp": "--task-params", "-pm": "-m"}),
    "trigger_dag": Spelling("dags trigger", _SUBDIR),
    "unpause": Spelling("dags unpause", _SUBDIR),
    "upgradedb": Spelling("db migrate"),
    "variables": Spelling("variables list", {}, _actions("variables", **_STORED_VALUES)),
    "webserver": Spelling("webserver", {"-hn": "--hostname"}),
    "worker": Spelling("celery worker", {"-cn": "--celery-hostname"}),
}
_ALSO_GROUPS = ("config", "connections", "variables")
_BACKFILL_CREATE = Spelling(
    "dags backfill",
    {"--dag-id": "", "--from-date": "-s", "--to-date": "-e", "--dag-run-conf": "--conf"},
)

ABSENT = {
    "api-server": "Use `webserver`.",
    "cheat-sheet": "Every command is in docs/cli.md.",
    "create-default-connections": "Add those that you need with `connections add`.",
    "dag-processor": "The scheduler parses DAG files itself.",
    "downgrade": "Restore a backup instead.",
    "export-archived": "`db clean` writes its archives as CSV, in the home's archive folder.",
    "flower": "The web interface lists workers, queues and load.",
    "kerberos": "Renew tickets with k5start or cron.",
    "serve_logs": "Workers and schedulers serve their logs themselves.",
    "sync-perm": "Permissions always follow the DAG files.",
    "sync_perm": "Permissions always follow the DAG files.",
    "update": "Settings are read from their old places too. See `config lint`.",
    "upgrade_check": "Use `check`.",
}
"""Commands of Airflow's that have no meaning here, by their last word."""


def translate(arguments: list[str]) -> list[str]:
    first, *rest = arguments or [""]
    if [first, *rest[:1]] == ["backfill", "create"] and any("--dag-id" in word for word in rest):
        return _rewrite(_BACKFILL_CREATE, rest[1:])
    if first in _ALSO_GROUPS and rest and (rest[0] in ("-h", "--help") or rest[0][:1] != "-"):
        return arguments
    return _rewrite(SPELLINGS[first], rest) if first in SPELLINGS else arguments


def _rewrite(spelling: Spelling, words: list[str]) -> list[str]:
    chosen = next((word for word in words if _flag(word) in spelling.actions), None)
    if chosen is None:
        return [*spelling.command.split(), *_renamed(words, spelling.flags)]
    flags = {**spelling.flags, _flag(chosen): ""}
    return [*spelling.actions[_flag(chosen)].split(), *_renamed(words, flags)]


def _renamed(words: list[str], flags: Mapping[str, str]) -> Iterator[str]:
    for word in words:
        if _flag(word) not in flags:
            yield word
            continue
        if name := flags[_flag(word)]:
            yield name
        if "=" in word:
            yield word.partition("=")[2]


def _flag(word: str) -> str:
    return word.partition("=")[0].replace("_", "-")
