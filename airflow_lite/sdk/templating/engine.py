"""Jinja, set up as Airflow sets it up."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import cache, lru_cache
from typing import Any, NamedTuple

import jinja2
from jinja2.bccache import Bucket
from jinja2.nativetypes import NativeEnvironment
from jinja2.sandbox import SandboxedEnvironment, is_internal_attribute
from markupsafe import Markup

from airflow_lite.config.settings import current_settings
from airflow_lite.core.errors import UserError
from airflow_lite.sdk.context import Context
from airflow_lite.sdk.macros import FILTERS
from airflow_lite.sdk.templating.trigger_text import PieceRenderer


class _MacroContext(jinja2.runtime.Context):
    """What a `@pass_context` macro gets. Jinja's own methods need the names in a real dict."""

    def keys(self) -> Any:
        return self.get_all().keys()

    def values(self) -> Any:
        return self.get_all().values()

    def items(self) -> Any:
        return self.get_all().items()


class _TextEnvironment(SandboxedEnvironment):
    context_class = _MacroContext

    def is_safe_attribute(self, obj: Any, attr: str, value: Any) -> bool:
        """Airflow's templates may read names that start with one underscore."""
        return not is_internal_attribute(obj, attr)


class _ObjectEnvironment(_TextEnvironment, NativeEnvironment):
    pass


class _CompiledFiles(jinja2.FileSystemBytecodeCache):
    """Jinja checks an entry against the file's text, but not against the environment's options."""

    def __init__(self, is_native: bool) -> None:
        pattern = f"jinja-{jinja2.__version__}-{'native' if is_native else 'text'}-%s"
        super().__init__(str(current_settings().run_folder / "bytecode"), pattern)

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):  # The folder may be missing, full or another user's.
            super().dump_bytecode(bucket)


def build(dag: Any, is_native: bool) -> jinja2.Environment:
    options = (dag and dag.jinja_environment_kwargs) or {}
    environment = _plain(is_native, **_Place.of(dag).options() | options)
    if dag:
        environment.globals.update(dag.user_defined_macros or {})
        environment.filters.update(dag.user_defined_filters or {})
    return environment


def shared(dag: Any, is_native: bool) -> jinja2.Environment:
    """Return an environment that is kept, so that what it has compiled is kept too."""
    if dag and (dag.user_defined_filters or dag.jinja_environment_kwargs):
        return _kept_for_dag(dag, is_native)  # These change what a template compiles to.
    return _kept(is_native, _Place.of(dag), dag if dag and dag.user_defined_macros else None)


class _Place(NamedTuple):
    folders: tuple[str, ...]
    undefined: Any

    @classmethod
    def of(cls, dag: Any) -> "_Place":
        own = (dag and dag.folder) or str(current_settings().dags_folder)
        more = dag and dag.template_searchpath
        folders = (own, *map(str, [more] if isinstance(more, str) else more or ()))
        undefined = jinja2.Undefined if dag and dag.is_airflow_1 else jinja2.StrictUndefined
        return cls(folders, (dag and dag.template_undefined) or undefined)

    def options(self) -> dict[str, Any]:
        loader = jinja2.FileSystemLoader(self.folders, encoding="utf-8-sig")
        return {"loader": loader, "undefined": self.undefined}


def _plain(is_native: bool, /, **options: Any) -> jinja2.Environment:
    defaults: dict[str, Any] = {
        "extensions": ["jinja2.ext.do"],
        "cache_size": 0,  # A try reads template files as they are now.
    }
    environment = (_ObjectEnvironment if is_native else _TextEnvironment)(**defaults | options)
    environment.filters.update(FILTERS)
    return environment


@cache
def _standard(is_native: bool) -> jinja2.Environment:
    """A template process has made this one already, and an overlay of it costs little."""
    return _plain(is_native, bytecode_cache=_CompiledFiles(is_native))


@lru_cache(maxsize=64)
def _kept(is_native: bool, place: _Place, dag_with_macros: Any) -> jinja2.Environment:
    environment = _standard(is_native).overlay(**place.options())
    if dag_with_macros:
        environment.globals = {**environment.globals, **dag_with_macros.user_defined_macros}
    return environment


_kept_for_dag = lru_cache(maxsize=64)(build)


@lru_cache(maxsize=4096)
def compiled(environment: jinja2.Environment, source: str) -> jinja2.Template:
    return environment.from_string(source)


def load(environment: jinja2.Environment, name: str) -> jinja2.Template:
    try:
        return environment.get_template(name)
    except jinja2.TemplateNotFound:
        folders = ", ".join(getattr(environment.loader, "searchpath", ()))
        raise jinja2.TemplateNotFound(
            name,
            f"{name!r} ends like a template file, and is not one in {folders}. Add its folder to "
            "the DAG's template_searchpath or, if it is a command, end it with a space.",
        ) from None
    except UnicodeDecodeError:
        raise UserError(f"The template {name!r} is not UTF-8 text. Save it as UTF-8.") from None


def precompile_file(environment: jinja2.Environment, name: str) -> None:
    """Only where the result is kept on disk. A DAG's own loader might do anything."""
    if isinstance(environment.bytecode_cache, _CompiledFiles):
        environment.get_template(name)


class _Names(Mapping[str, Any]):
    """What a template can see. Jinja's own `render` would work out the whole context first."""

    def __init__(self, context: Mapping[str, Any], macros: Mapping[str, Any]) -> None:
        self._context = context if isinstance(context, Context) else Context(context)
        self._macros = macros

    def __getitem__(self, name: str) -> Any:
        is_macro = name not in self._context and name in self._macros
        return self._macros[name] if is_macro else self._context[name]

    def __contains__(self, name: Any) -> bool:
        return self._context.knows(name) or name in self._macros

    def __iter__(self) -> Iterator[str]:
        return iter({*self._context.known_keys(), *self._macros})

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def copy(self) -> dict[str, Any]:
        """Jinja wants this only to show locals in a traceback."""
        return {}


def render(template: jinja2.Template, context: Mapping[str, Any]) -> Any:
    names: Any = _Names(context, template.globals)
    try:
        parts = template.root_render_func(template.new_context(names, shared=True))
        return template.environment.concat(parts)
    except Exception:
        template.environment.handle_exception()


class _Code(Markup):
    """What `| safe` gives. Plain `Markup` will not do, because `| tojson` gives that too."""


def piece_renderer(
    environment: jinja2.Environment, text: str, is_file: bool, context: Mapping[str, Any]
) -> PieceRenderer:
    """Return a function that renders the template, passing each `{{ }}` through a given filter."""

    def render_pieces(on_piece: Callable[[str], str]) -> str:
        @jinja2.pass_context
        def finalize(_: Any, value: Any) -> str:
            return str(value) if isinstance(value, _Code) else on_piece(str(value))

        watching = environment.overlay(finalize=finalize, cache_size=0, bytecode_cache=None)
        watching.filters = environment.filters | {"safe": _Code}
        watching.code_generator_class = _TextEnvironment.code_generator_class
        watching.concat = "".join  # type: ignore[method-assign]
        return str(render(load(watching, text) if is_file else watching.from_string(text), context))

    return render_pieces
