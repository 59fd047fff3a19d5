"""Accepts the forms that scripts written for Airflow's argparse rely on and click lacks."""

import re
from collections.abc import Mapping
from itertools import islice

import click

_NEGATIVE_NUMBER = re.compile(r"-\d*\.?\d+")


def respell(command: click.Command, arguments: list[str]) -> list[str]:
    """Complete `--start` and `--start_date` to `--start-date`, and let `-1` be an argument."""
    options = options_by_name(command)
    spelled: list[str] = []
    flags: list[str] = []
    positionals: list[str] = []
    tokens = iter(arguments)
    for token in tokens:
        if token == "--":
            return [*spelled, token, *tokens]
        name, equals, value = token.partition("=")
        name = _full_name(name, options)
        if not _is_flag(name if name in options else token):
            spelled.append(token)
            positionals.append(token)
            continue
        given = [name + equals + value]
        if not equals and _takes_value(name, options):
            given += islice(tokens, 1)
        spelled += given
        flags += given
    looks_like_flag = any(word.startswith("-") and word != "-" for word in positionals)
    return [*flags, "--", *positionals] if looks_like_flag else spelled


def options_by_name(command: click.Command) -> dict[str, click.Option]:
    options = (each for each in command.params if isinstance(each, click.Option))
    return {name: each for each in options for name in (*each.opts, *each.secondary_opts)}


def _is_flag(word: str) -> bool:
    is_text = word == "-" or any(map(str.isspace, word)) or _NEGATIVE_NUMBER.fullmatch(word)
    return word.startswith("-") and not is_text


def _takes_value(name: str, options: Mapping[str, click.Option]) -> bool:
    """Return whether the next word belongs to this flag, or to the last of several, as in -yt."""
    names = [name] if name in options else [f"-{letter}" for letter in name[1:]]
    is_switch = [options[each].is_flag if each in options else None for each in names]
    return all(is_switch[:-1]) and is_switch[-1] is False


def _full_name(name: str, options: Mapping[str, click.Option]) -> str:
    if name in options or not name.startswith("--"):
        return name
    dashed = name.replace("_", "-")
    longer = [known for known in options if known.startswith(dashed)]
    return longer[0] if len(longer) == 1 else dashed
