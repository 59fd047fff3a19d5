"""Walks through template fields, and renders each text that has something to render."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any

from airflow_lite.sdk.params import DagParam
from airflow_lite.sdk.templating import trigger_text
from airflow_lite.sdk.xcom_arg import LazyItems, PlainXComArg, Resolvable

if TYPE_CHECKING:
    from jinja2 import Environment

_UNCHANGING = frozenset({int, float, bool, type(None)})


@cache
def _engine() -> Any:
    """Jinja takes 30 ms to import, and most commands and many tasks render nothing."""
    return import_module("airflow_lite.sdk.templating.engine")


class LiteralValue(Resolvable):
    def __init__(self, value: Any) -> None:
        self.value = value

    def __repr__(self) -> str:
        return repr(self.value)

    def resolve(self, context: Any) -> Any:
        return self.value


def literal(value: Any) -> LiteralValue:
    """Keep a value in a template field as it is, even if it looks like a template or a file."""
    return LiteralValue(value)


def new_environment(dag: Any, native: bool | None = None) -> Environment:
    environment: Environment = _engine().build(dag, _is_native(dag) if native is None else native)
    return environment


def _is_native(dag: Any) -> bool:
    return bool(dag and dag.render_template_as_native_obj)


class Renderer:
    """`owner` is an operator or a notifier. What has its id in `seen` is left as it is."""

    def __init__(
        self, owner: Any, context: Any, environment: Environment | None, seen: set[int]
    ) -> None:
        self._owner, self._context, self._given, self._seen = owner, context, environment, seen
        self._dag = getattr(owner, "_dag", None)
        native = getattr(owner, "render_template_as_native_obj", None)
        self._is_native = _is_native(self._dag) if native is None else native
        self._extensions = tuple(owner.template_ext or ())

    @property
    def environment(self) -> Any:
        return self._given or _engine().shared(self._dag, self._is_native)

    def render_fields(self, parent: Any, names: Iterable[str]) -> None:
        has_risky_text = trigger_text.is_risky(self._context)
        for name in names:
            try:
                value = getattr(parent, name)
            except AttributeError:
                raise AttributeError(
                    f"{name!r} is in the template_fields of {type(parent).__name__}, which has "
                    "no attribute of that name."
                ) from None
            if type(value) in _UNCHANGING or (type(value) in (dict, list, tuple) and not value):
                continue
            if has_risky_text:
                self._refuse_injection(parent, name, value)
            rendered = self._owner.render_template(value, self._context, self._given, self._seen)
            setattr(parent, name, rendered)

    def render(self, value: Any) -> Any:
        if type(value) in _UNCHANGING or id(value) in self._seen:
            return value
        if isinstance(value, str):
            return self._render_text(value)
        if isinstance(value, Resolvable):
            resolved = value.resolve(self._context)
            if not isinstance(resolved, LazyItems):
                return resolved
            # In Airflow 2, the output of a mapped task that left no results is None.
            is_output = isinstance(value, PlainXComArg) and self._dag and self._dag.era == 2
            return list(resolved) or (None if is_output else [])
        if isinstance(value, dict):
            return {key: self.render(item) for key, item in value.items()}
        if isinstance(value, tuple):
            items = map(self.render, value)
            return type(value)(*items) if hasattr(value, "_fields") else tuple(items)
        if isinstance(value, list | set):
            return (list if isinstance(value, list) else set)(map(self.render, value))
        self._owner._render_nested_template_fields(value, self._context, self._given, self._seen)
        return value

    def precompile(self, text: str) -> None:
        if text.endswith(self._extensions):
            _engine().precompile_file(self.environment, text)
        elif _has_markup(text):
            _engine().compiled(self.environment, text)

    def _render_text(self, text: str) -> Any:
        if text.endswith(self._extensions):
            template = _engine().load(self.environment, text)
        elif self._needs_jinja(text):
            template = _engine().compiled(self.environment, text)
        else:
            return text.removesuffix("\n")  # As Jinja would.
        return _engine().render(template, self._context)

    def _needs_jinja(self, text: str) -> bool:
        is_customised = self._given or (self._dag and self._dag.jinja_environment_kwargs)
        return bool(self._is_native or is_customised) or _has_markup(text)

    def _refuse_injection(self, parent: Any, name: str, value: Any) -> None:
        shown_as = getattr(parent, "template_fields_renderers", {}).get(name)
        for text in _texts(value, self._seen):
            is_file = text.endswith(self._extensions)
            language = trigger_text.language_of(name, shown_as, text if is_file else "")
            if language and (is_file or self._needs_jinja(text)):
                pieces = _engine().piece_renderer(self.environment, text, is_file, self._context)
                trigger_text.refuse_injection(pieces, self._context, language, name)


def _has_markup(text: str) -> bool:
    return "{{" in text or "{%" in text or "{#" in text or "\r" in text


def _texts(value: Any, skipped: Iterable[int] = ()) -> Iterator[str]:
    if id(value) in skipped:
        return
    if isinstance(value, str):
        yield value
    elif isinstance(value, DagParam):
        yield str(value)  # The template that gives the same.
    elif isinstance(value, dict | list | tuple | set):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts(item, skipped)


def read_template_files(task: Any) -> None:
    """Replace the names of template files by their text. A faulty file fails when rendered."""

    def read(value: Any) -> Any:
        if isinstance(value, list):
            return [read(item) for item in value]
        if isinstance(value, str) and value.endswith(tuple(task.template_ext or ())):
            environment = _engine().shared(task._dag, False)
            with suppress(LookupError, UnicodeDecodeError):
                return environment.loader.get_source(environment, value)[0]
        return value

    for name in task.template_fields:
        if isinstance(value := getattr(task, name, None), str | list):
            setattr(task, name, read(value))


def precompile_fields(task: Any) -> None:
    """Fill the caches of compiled templates. A faulty one is left for its task to report."""
    fields = [getattr(task, name, None) for name in task.template_fields]
    renderer = Renderer(task, None, None, set())
    for text in _texts([fields, getattr(task, "partial_kwargs", None)]):
        with suppress(Exception):
            renderer.precompile(text)
