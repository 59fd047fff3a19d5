"""The patterns of .airflowignore files."""

import logging
import os
import re
from collections.abc import Callable
from functools import lru_cache

from airflow_lite.core.parse_report import file_signature

log = logging.getLogger(__name__)

FILE_NAME = ".airflowignore"
Rule = Callable[[str], bool | None]
"""Given an absolute path, with a final slash for a folder: ignore it, keep it, or no opinion."""


def rules_in(folder: str, root: str, syntax: str) -> list[Rule]:
    path = os.path.join(folder, FILE_NAME)
    signature = file_signature(path)
    return [_rule(path, signature, root, syntax)] if signature else []


def is_ignored(path: str, rules: list[Rule]) -> bool:
    opinions = (rule(path) for rule in reversed(rules))
    return next((opinion for opinion in opinions if opinion is not None), False)


@lru_cache(maxsize=1024)
def _rule(path: str, _signature: str, root: str, syntax: str) -> Rule:
    with open(path, encoding="utf-8-sig", errors="replace") as file:
        lines = [text for line in file if (text := re.sub(r"\s*#.*", "", line).strip())]
    if any("\ufffd" in line or "\0" in line for line in lines):
        log.warning("%s is not UTF-8 text, so some of it matches nothing. Save it as UTF-8.", path)
    expressions, globs = [], []
    for line in lines:
        if syntax == "regexp" and (expression := _compiled(line, path)):
            expressions.append(expression)
        else:
            globs.append(line)
    by_glob = _glob_rule(globs, os.path.dirname(path))

    def rule(candidate: str) -> bool | None:
        # As in Airflow, an expression is searched in the path below the dags folder.
        relative = candidate[len(root) + 1 :].rstrip("/")
        return any(expression.search(relative) for expression in expressions) or by_glob(candidate)

    return rule


def _compiled(line: str, path: str) -> re.Pattern[str] | None:
    try:
        return re.compile(line)
    except (re.error, OverflowError):
        log.warning("%r in %s is not a regular expression, so it is read as a glob.", line, path)
        return None


def _glob_rule(lines: list[str], folder: str) -> Rule:
    if not lines:
        return lambda _: None
    from pathspec import GitIgnoreSpec

    patterns = GitIgnoreSpec.from_lines([])
    for line in lines:
        try:
            patterns += GitIgnoreSpec.from_lines([line])
        except (ValueError, re.error):  # One bad line must not stop the folder from being listed.
            log.warning("%r in %s/%s is not a pattern, so it is skipped.", line, folder, FILE_NAME)
    return lambda candidate: patterns.check_file(candidate[len(folder) + 1 :]).include
