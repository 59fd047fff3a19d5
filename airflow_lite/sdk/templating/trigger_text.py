"""Keeps text that came with a trigger from becoming part of a shell command or of SQL.

To find where such text lands, the template is rendered once with the text blanked out. Each
`{{ }}` whose result then differs depends on it, whatever filters, loops or variables lie between.
"""

import inspect
import re
import shlex
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from types import CodeType
from typing import Any

from airflow_lite.core.records import RunRecord
from airflow_lite.sdk.exceptions import UnsafeTriggerText
from airflow_lite.sdk.masking import masker
from airflow_lite.sdk.templating.quoting import SHELL, SQL, Language

PieceRenderer = Callable[[Callable[[str], str]], str]

_SPECIAL = re.compile(r"[^\w@+=:,./%-]|--|=(?=.)")
_PART = re.compile(r"[^\s,']{4,}|\{[{%][^']*")
_JINJA = re.compile(r"\{[{%#]")
_EXPRESSION = re.compile(r"\{\{.*?\}\}|\{%[-+]?\s*(?:set|for)\b.*?%\}", re.DOTALL)
_FROM_TRIGGER = re.compile(r"""(?<![\w.'"])params\b|\bdag_run\W+conf\b|(?<!['"])\brun_id\b""")
_SAFE = re.compile(r"\|\s*safe\s*[-+]?\}\}")
_OPEN, _CLOSE = "\ufdd0", "\ufdd1"  # Unicode reserves these for a program's own use.
_LANGUAGES = {
    **dict.fromkeys(("bash", "sh", "bash_command", "command", "commands", "cmd", "cmds"), SHELL),
    **dict.fromkeys(("sql", "hql", "bql", "cql", "query", "statement", "sql_query"), SQL),
    **dict.fromkeys(("postgresql", "mysql", "tsql", "preoperator", "postoperator"), SQL),
}


def language_of(field: str, renderer: str | None, file_name: str) -> Language | None:
    """Tell a field that holds code by its name, by how it is displayed or by its file."""
    clues = (field, renderer, file_name.rpartition(".")[2], field.rpartition("_")[2])
    return next((_LANGUAGES[clue] for clue in clues if clue in _LANGUAGES), None)


def is_risky(context: Any) -> bool:
    """Say whether the run's conf or id has any character that could mean something in code."""
    run = context["dag_run"] if context and "dag_run" in context else None
    record = getattr(run, "record", None)
    if type(record) is not RunRecord:  # A user's own test may render with any context.
        return False
    if _SPECIAL.search(record.run_id):
        return True
    return bool(record.conf) and _blanked(record.conf) != record.conf


def refuse_injection(render: PieceRenderer, context: Any, language: Language, field: str) -> None:
    authors_own: set[str] = set()

    def note(piece: str) -> str:
        authors_own.add(piece)
        return piece

    def mark(piece: str) -> str:
        return piece if piece in authors_own else f"{_OPEN}{_unmarked(piece)}{_CLOSE}"

    # If blank text makes the template fail, the pieces that it did not reach count as tainted.
    with _trigger_blanked(context), suppress(Exception):
        render(note)
    before, *marked = render(mark).split(_OPEN)
    whole = before + "".join(part.partition(_CLOSE)[2] for part in marked)
    for part in marked:
        piece, _, after = part.partition(_CLOSE)
        if not language.stays_text(before, piece, whole):
            advice = "say so in the template: {{ value | safe }}"
            raise _refusal(piece, field, language, advice)
        before += piece + after


def refuse_pasted_text(command: str, function: Any, context: Any) -> None:
    """Check a shell command that `function` built, by looking for the trigger's text in it."""
    run = context["dag_run"]
    own = list(_strings(getattr(inspect.unwrap(function), "__code__", None)))
    texts = [text for text in _strings([run.conf, run.run_id]) if _SPECIAL.search(text)]
    for text in texts:  # What `shlex.quote` has made of a quote is text.
        command = command.replace(shlex.quote(text), shlex.quote(text.replace("'", " ")))
    # The function may have split or trimmed the text.
    parts = (part for text in texts for part in _PART.findall(text) if _SPECIAL.search(part))
    for value in filter(command.__contains__, dict.fromkeys([*texts, *parts])):
        rest = command.replace(value, "")
        as_code = sum(
            bool(_JINJA.search(value)) or not SHELL.stays_text(command[: at.start()], value, rest)
            for at in re.finditer(re.escape(value), command)
        )
        # A short value such as `|` may also be in what the author wrote.
        if as_code > sum(text.count(value) for text in own):
            advice = 'return a template that says so: "{{ params.name | safe }}"'
            raise _refusal(value, "the function's command", SHELL, advice)


def guarded_expressions(template: str) -> list[str]:
    """Return each `{{ }}` or `{% %}` that names text from a trigger, unless it is marked safe."""
    found = (match[0] for match in _EXPRESSION.finditer(template))
    return [text for text in found if _FROM_TRIGGER.search(text) and not _SAFE.search(text)]


def _refusal(value: str, place: str, language: Language, advice: str) -> UnsafeTriggerText:
    return UnsafeTriggerText(
        f"The value {masker().text(value)[:200]!r} came with the trigger, and in {place} it would "
        f"be {language.name} code and not text. {language.advice} If it is meant to be code, "
        f"{advice}."
    )


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, CodeType):
        yield from _strings(value.co_consts)
    elif isinstance(value, dict | list | tuple):
        for item in value.items() if isinstance(value, dict) else value:
            yield from _strings(item)


def _unmarked(piece: str) -> str:
    return piece.replace(_OPEN, "").replace(_CLOSE, "")


def _blanked(value: Any) -> Any:
    if isinstance(value, str):
        return _SPECIAL.sub("_", value)
    if isinstance(value, dict):
        return {_blanked(key): _blanked(item) for key, item in value.items()}
    return [_blanked(item) for item in value] if isinstance(value, list) else value


@contextmanager
def _trigger_blanked(context: Any) -> Iterator[None]:
    run, instance = context["dag_run"], context.get("ti")
    conf, run_id, params = run.conf, run.run_id, context.get("params") or {}

    def put(conf: Any, run_id: str, params: Any) -> None:
        run.conf = conf
        context.update(params=params, run_id=run_id)
        for holder in filter(None, (run, instance)):
            holder.run_id = run_id
        if task := context.get("task"):
            task.params = params

    authors = {name: value for name, value in params.items() if name not in conf}
    put(_blanked(conf), _blanked(run_id), authors | _blanked(conf))
    try:
        yield
    finally:
        put(conf, run_id, params)
