"""A group of commands that imports only the one that is called."""

import os
from collections.abc import Mapping
from typing import Any

import click

from airflow_lite.cli.commands import PARSING, Entry
from airflow_lite.cli.legacy import ABSENT, SPELLINGS
from airflow_lite.cli.quick_import import import_quickly
from airflow_lite.cli.spelling import respell
from airflow_lite.core.errors import UserError, suggestion


class LazyGroup(click.Group):
    def __init__(self, name: str, entries: Mapping[str, Entry | str], **attributes: Any) -> None:
        super().__init__(name, **attributes)
        self.entries = entries

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(self.entries)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        entry = self.entries.get(cmd_name)
        if not isinstance(entry, Entry):
            return None if entry is None else _load(entry)
        if isinstance(entry.target, str):
            return _load(entry.target)
        return LazyGroup(cmd_name, entry.target, help=entry.summary)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, *rest = args
        entry = self.entries.get(name)
        if isinstance(entry, str) and entry in PARSING and not ctx.resilient_parsing:
            import_quickly("airflow_lite.cli.deployment").get_ready_to_parse()
        command = self.get_command(ctx, name)
        if ctx.resilient_parsing or isinstance(command, click.Group):
            return name, command, rest
        if command is None and name in ABSENT:
            raise UserError(f"Airflow's command {name!r} has no meaning here. {ABSENT[name]}")
        if command is None:
            known = [*self.entries, *(() if ctx.parent else SPELLINGS)]
            ctx.fail(f"There is no command {name!r}.{suggestion(name, known)}")
        return name, command, respell(command, rest)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, self._summary(name)) for name in self.list_commands(ctx)])

    def _summary(self, name: str) -> str:
        entry = self.entries[name]
        return entry.summary if isinstance(entry, Entry) else _load(entry).get_short_help_str(100)


def _load(target: str) -> click.Command:
    module, _, attribute = target.partition(":")
    command: click.Command = getattr(import_quickly(f"airflow_lite.cli.{module}"), attribute)
    if not any("-v" in parameter.opts for parameter in command.params):
        command.params.append(_VERBOSE)
    return command


def _log_everything(ctx: click.Context, parameter: click.Parameter, is_verbose: bool) -> None:
    if is_verbose:
        os.environ["AIRFLOW__LOGGING__LOGGING_LEVEL"] = "DEBUG"


_VERBOSE = click.Option(
    ["-v", "--verbose"],
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_log_everything,
    help="Log debug messages too.",
)
