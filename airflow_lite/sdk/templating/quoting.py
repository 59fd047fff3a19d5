"""Whether a value is only text at a given place in a shell command or a SQL statement.

Where the place cannot be told for certain, only what is text everywhere is let through.
"""

import re
from collections.abc import Callable
from typing import NamedTuple


class Language(NamedTuple):
    name: str
    advice: str
    stays_text: Callable[[str, str, str], bool]
    """Takes the code before the value, the value, and all that the author wrote."""


def _open_at_end(tokens: re.Pattern[str], code: str) -> str:
    """Return the name of the group of `tokens`, such as a quote, that is still open, or ""."""
    matches = list(tokens.finditer(code))
    return (matches[-1].lastgroup or "") if matches else ""


_SHELL_TOKENS = re.compile(
    r"""\\. | '[^']*' | "(?:[^"\\]|\\.)*" | (?<!\S)\#[^\n]*\n
    | (?P<single>'.*) | (?P<double>".*) | (?P<comment>(?<!\S)\#.*)""",
    re.VERBOSE | re.DOTALL,
)
_SHELL_TEXT = {
    "": re.compile(r"[\w@+=:,./% -]*"),
    "single": re.compile(r"[^']*"),
    "double": re.compile(r'[^"$`\\]*'),
    "comment": re.compile(r"[^\n]*"),
}
_READ_TWICE = re.compile(
    r"""\$[('\[] | ` | << | \(\( | \[\[ | \$\{[^}]*[^\w}]
    | \s-(?:[a-z]*c|e|-command|-execute|-eval)[\s=]
    | \b(?:eval|ssh|su|xargs|awk|sed|watch|trap|parallel|let|sqlite3)\s
    | \|\s*(?:\w*sh|psql|mysql|python\S*)\b""",
    re.VERBOSE,
)
"""Nested quoting, or a program that takes its argument for code in turn."""
_COMMAND_WORD = re.compile(
    r"(?:^|[;&|({\n`]|\b(?:then|do|else|if|while|sudo|env|exec|time|nohup)\s)"
    r"\s*(?:\w+=\S*\s+)*[^\s;&|]*\Z"
)


def _stays_shell_text(before: str, value: str, whole: str) -> bool:
    place = _open_at_end(_SHELL_TOKENS, before)
    if _READ_TWICE.search(whole) or before.endswith(("\\", "$")):
        is_bare = re.search(r"""(?:-\w+|eval)[\s=]+["']?\s*\Z""", before) or not place
        return bool(_SHELL_TEXT[""].fullmatch(value)) and not (" " in value and is_bare)
    # In a command's first word, what follows a space would be the program or its arguments.
    splits_command = not place and " " in value and _COMMAND_WORD.search(before)
    return bool(_SHELL_TEXT[place].fullmatch(value)) and not splits_command


_SQL_TOKENS = re.compile(
    r"""'[^']*' | "[^"]*" | `[^`]*` | --[^\n]*\n | /\*.*?\*/
    | (?P<single>'.*) | (?P<double>".*) | (?P<other>`.*|--.*|/\*.*)""",
    re.VERBOSE | re.DOTALL,
)
_SQL_WORDS = re.compile(r"(?!.*--)[\w.:+-]*(?:, ?[\w.:+-]+)*")
_SQL_TEXT = {
    "": _SQL_WORDS,
    "single": re.compile(r"(?:[^'\\]|'')*"),
    "double": re.compile(r'[^"\\]*'),
    "other": re.compile(r"[\w.:+, -]*"),
}
_DIALECTS_DIFFER = re.compile(r"""\\['"]|\$\w*\$|(?:^|\s)#|\bexec(?:ute)?\b""", re.IGNORECASE)


def _stays_sql_text(before: str, value: str, whole: str) -> bool:
    place = "" if _DIALECTS_DIFFER.search(before) else _open_at_end(_SQL_TOKENS, before)
    return bool(_SQL_TEXT[place].fullmatch(value))


SHELL = Language(
    "shell", 'Pass it through env={"NAME": "{{ ... }}"} and write "$NAME".', _stays_shell_text
)
SQL = Language("SQL", "Pass it through the operator's parameters.", _stays_sql_text)
