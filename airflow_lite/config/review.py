"""Judges everything that the user has set, in airflow.cfg and in the environment."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any, Literal, NamedTuple

from airflow_lite.config.inert import KEYS_BY_SECTION, OTHER_SECTIONS
from airflow_lite.config.option import Option
from airflow_lite.config.refusals import REFUSALS, Refusal
from airflow_lite.config.settings import Settings
from airflow_lite.config.source import Source, variable_name, with_variables
from airflow_lite.core.errors import UserError, suggestion

Place = tuple[str, str]
Verdict = Literal["honoured", "default", "no effect", "own", "refused", "invalid"]

_NEAR = 0.85
_EXECUTORS = [
    f"{kind}Executor" for kind in ("Local", "Sequential", "Debug", "Celery", "Kubernetes")
]
_VARIABLE = re.compile(r"AIRFLOW__([A-Z0-9_]+?)__([A-Z0-9_]+)")


class Given(NamedTuple):
    section: str
    key: str
    text: str
    origin: str
    """The file, or the name of the variable."""


class Finding(NamedTuple):
    given: Given
    verdict: Verdict
    problem: str | None = None


def require_valid(settings: Settings) -> None:
    if problems := [finding.problem for finding in review(settings) if finding.problem]:
        more = f" `config lint` lists {len(problems) - 1} more." if problems[1:] else ""
        raise UserError(problems[0] + more)


def review(settings: Settings) -> list[Finding]:
    findings = [_judge(settings, given) for given in given_settings(settings.source)]
    return [*findings, *_malformed_variables(settings.source)]


def given_settings(source: Source) -> list[Given]:
    """Return what is in force: a variable hides the same key in the file."""
    found = {
        (section, key): Given(section, key, with_variables(key, text), str(source.path))
        for section, values in source.sections.items()
        for key, text in values.items()
    }
    for name, text in source.environment.items():
        if match := _VARIABLE.fullmatch(name):
            section, key = match[1].lower(), match[2].lower()
            found[section, key] = Given(section, key, with_variables(key, text), name)
    return list(found.values())


@cache
def declared() -> dict[Place, Option[Any]]:
    return {place: option for option in Settings.options() for place in option.places}


@cache
def refused() -> dict[Place, Refusal]:
    by_place = {_place(name): each for each in REFUSALS for name in each.places.split()}
    return {place: each for place, each in by_place.items() if place not in declared()}


@cache
def inert() -> set[Place]:
    listed = {(section, key) for section, keys in KEYS_BY_SECTION.items() for key in keys.split()}
    return listed - declared().keys() - refused().keys()


def _place(name: str) -> Place:
    section, _, key = name.partition(".")
    return section, key


def _judge(settings: Settings, given: Given) -> Finding:
    section, key = place = given.section, given.key
    if option := declared().get(place):
        return _judge_value(settings, option, given)
    if refusal := refused().get(place):
        if refusal.allows(given.text):
            return Finding(given, "default")
        return _refuse(given, refusal.reason)
    stem, _, suffix = key.rpartition("_")
    if suffix in ("cmd", "secret") and (option := declared().get((section, stem))):
        if suffix == "cmd" and option.is_secret:
            return Finding(given, "honoured")
        return _refuse(given, f"Set {stem}{f' or {stem}_cmd' if option.is_secret else ''}.")
    if place in inert() or (suffix in ("cmd", "secret") and (section, stem) in inert()):
        return Finding(given, "no effect")
    if meant := _meant(settings.source, section, key):
        return _mistyped(given, meant)
    is_airflows = section in KEYS_BY_SECTION or section in OTHER_SECTIONS.split()
    return Finding(given, "no effect" if is_airflows else "own")


def _judge_value(settings: Settings, option: Option[Any], given: Given) -> Finding:
    default = option.default.replace("{AIRFLOW_HOME}", str(settings.home))
    if option.is_secret:  # Reading one may run its command, so that waits until it is needed.
        return Finding(
            given, "default" if given.text in ("", default, option.default) else "honoured"
        )
    try:
        value = getattr(settings, option.name)
    except UserError as error:
        return Finding(given, "invalid", str(error))
    if isinstance(value, Path) and re.search(r"""^["']|\s[#;]\s""", given.text):
        problem = f"The setting {option} = {given.text} can have neither quotes nor a comment."
        return Finding(given, "invalid", problem)
    if option is Settings.executor and "." not in value and value not in _EXECUTORS:
        problem = f"The setting {option} = {value} names no executor."
        return Finding(given, "invalid", problem + suggestion(value, _EXECUTORS))
    return Finding(given, "default" if value == option.parse(default) else "honoured")


def _refuse(given: Given, reason: str) -> Finding:
    problem = f"The setting [{given.section}] {given.key} is not supported. {reason}"
    return Finding(given, "refused", f"{problem} Remove it from {_where(given)}.")


def _mistyped(given: Given, meant: Place) -> Finding:
    if given.origin.upper().startswith("AIRFLOW_"):
        problem = f"{given.origin} is not a setting. Did you mean {variable_name(*meant)}?"
    else:
        problem = (
            f"[{given.section}] {given.key} in {given.origin} is not a setting. "
            f"Did you mean [{meant[0]}] {meant[1]}?"
        )
    return Finding(given, "invalid", problem)


def _where(given: Given) -> str:
    return "the environment" if _VARIABLE.fullmatch(given.origin) else given.origin


def _meant(source: Source, section: str, key: str) -> Place | None:
    """Return the setting that an unknown one is a slip for, if it is one."""
    known = [*declared(), *refused(), *sorted(inert())]
    if section not in KEYS_BY_SECTION:
        if section in OTHER_SECTIONS.split():
            return None
        near = _nearest(section, (s for s, k in known if k == key), cutoff=0.75)
        return (near, key) if near else None
    # Charts write a key into several sections, for several versions of Airflow.
    for option in Settings.options():
        if any(key == known_key for _, known_key in option.places):
            return (option.section, option.key) if option.given(source) is None else None
    near = _nearest(key, (k for s, k in known if s == section), cutoff=_NEAR)
    return (section, near) if near else None


def _nearest(name: str, known: Iterable[str], *, cutoff: float) -> str | None:
    from difflib import get_close_matches  # Only unknown keys pay for this import.

    return next(iter(get_close_matches(name, list(known), n=1, cutoff=cutoff)), None)


def _malformed_variables(source: Source) -> Iterator[Finding]:
    """Find those that lack an underscore or capitals, and so would silently do nothing."""
    for name, text in source.environment.items():
        if name.upper().startswith("AIRFLOW_") and not _VARIABLE.fullmatch(name):
            words = re.sub("_+", "_", name.lower())
            for section, key in declared():
                is_it = words == f"airflow_{section}_{key}"
                if is_it and source.from_environment(section, key) is None:
                    yield _mistyped(Given(section, key, text, name), (section, key))
