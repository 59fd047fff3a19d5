"""`config`."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import click

from airflow_lite.cli import options
from airflow_lite.cli.deployment import checked_settings
from airflow_lite.config import review
from airflow_lite.config.example import comment
from airflow_lite.config.option import Option
from airflow_lite.config.settings import Settings, current_settings
from airflow_lite.config.source import variable_name
from airflow_lite.core.errors import NotFound, suggestion
from airflow_lite.core.masking import MASK, Masker


class Line(NamedTuple):
    section: str
    key: str
    text: str
    origin: str
    doc: str = ""


@click.command()
@click.argument("section")
@click.argument("option")
def get_value(section: str, option: str) -> None:
    """Print the value of a setting, also a secret one."""
    settings, place = checked_settings(), (section.lower(), option.lower())
    given = {(each.section, each.key): each for each in review.given_settings(settings.source)}
    if declared := review.declared().get(place):
        click.echo(declared.text(settings.source, settings.home))
    elif place in given:
        click.echo(given[place].text)
    elif place in review.inert() or place in review.refused():
        raise NotFound(f"[{section}] {option} is not set, and has no meaning here.")
    else:
        nearest = suggestion(" ".join(place), map(" ".join, [*review.declared(), *given]))
        raise NotFound(f"There is no setting [{section}] {option}.{nearest}")


@click.command()
@click.option("--section", help="Only this section.")
@click.option("-a", "--defaults", is_flag=True, help="Show the defaults, explained.")
@click.option("-d", "--include-descriptions", is_flag=True, help="Explain each setting.")
@click.option("-s", "--include-sources", is_flag=True, help="Say where each value comes from.")
@click.option("-V", "--include-env-vars", is_flag=True, help="Name each one's variable.")
@click.option("-c", "--comment-out-everything", is_flag=True, help="Start each with a #.")
@click.option("--show-values", is_flag=True, help="Show secrets too.")
@options.ignored("--color", is_flag=False)
@options.ignored("-e", "--include-examples")
@options.ignored("-p", "--exclude-providers")
@options.ignored("--hide-sensitive")
def list_settings(
    section: str | None,
    defaults: bool,
    include_descriptions: bool,
    include_sources: bool,
    include_env_vars: bool,
    comment_out_everything: bool,
    show_values: bool,
) -> None:
    """Print the settings in force, and those of your own sections, as an airflow.cfg."""
    settings = checked_settings()
    sections: dict[str, list[Line]] = {}
    for line in _default_lines() if defaults else _lines(settings, show_values):
        sections.setdefault(line.section, []).append(line)
    if section and section not in sections:
        raise NotFound(f"There is no section {section!r}.{suggestion(section, sections)}")
    prefix = "# " if defaults or comment_out_everything else ""
    for name in [section] if section else sections:
        click.echo(f"[{name}]")
        for line in sections[name]:
            notes = (
                line.doc if defaults or include_descriptions else "",
                f"Source: {line.origin}" if include_sources else "",
                f"Variable: {variable_name(name, line.key)}" if include_env_vars else "",
            )
            text = f"{line.key} = {line.text}".rstrip().replace("\n", f"\n{prefix}    ")
            click.echo("\n".join([*map(comment, filter(None, notes)), prefix + text]))
        click.echo()


@click.command()
def lint() -> int:
    """List the settings that are mistyped, not valid or not supported."""
    problems = [each.problem for each in review.review(current_settings()) if each.problem]
    click.echo("\n".join(dict.fromkeys(problems)) or "No problems found.")
    return 1 if problems else 0


def _default_lines() -> Iterator[Line]:
    for each in Settings.options():
        yield Line(each.section, each.key, each.default, "default", each.doc)


def _lines(settings: Settings, with_secrets: bool) -> Iterator[Line]:
    masker, findings = Masker(settings.sensitive_var_conn_names), review.review(settings)
    origins = {
        (f.given.section, f.given.key.removesuffix("_cmd")): f.given.origin for f in findings
    }
    for each in Settings.options():
        origin = next((origins[place] for place in each.places if place in origins), "default")
        text = _shown(settings, each, origin, with_secrets)
        yield Line(each.section, each.key, text, origin, each.doc)
    for (section, key, text, origin), verdict, _ in findings:
        if verdict == "own":
            is_hidden = masker.is_sensitive(key) and not with_secrets
            yield Line(section, key, MASK if is_hidden else text, origin)


def _shown(settings: Settings, option: Option[Any], origin: str, with_secrets: bool) -> str:
    if option.is_secret and origin != "default" and not with_secrets:
        return MASK
    return option.text(settings.source, settings.home)
