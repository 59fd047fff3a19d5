"""The methods by which operators and notifiers render their fields. Subclasses override them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from airflow_lite.sdk.templating.renderer import Renderer, new_environment, read_template_files

if TYPE_CHECKING:
    from jinja2 import Environment

    from airflow_lite.sdk.dag import DAG


class Templated:
    template_fields: Sequence[str] = ()
    template_ext: Sequence[str] = ()
    _dag: DAG | None = None

    def get_template_env(self, dag: DAG | None = None) -> Environment:
        return new_environment(dag or self._dag)

    def prepare_template(self) -> None:
        """Called once template files are read into their fields, and before they are rendered."""

    def resolve_template_files(self) -> None:
        read_template_files(self)
        self.prepare_template()

    def render_template_fields(self, context: Any, jinja_env: Environment | None = None) -> None:
        self._do_render_template_fields(self, self.template_fields, context, jinja_env, set())

    def _do_render_template_fields(
        self,
        parent: Any,
        template_fields: Iterable[str],
        context: Any,
        jinja_env: Environment | None,
        seen_oids: set[int],
    ) -> None:
        # Providers call this, and override the next, to render objects such as pod specs.
        self._template_renderer(context, jinja_env, seen_oids).render_fields(
            parent, template_fields
        )

    def _render_nested_template_fields(
        self, value: Any, context: Any, jinja_env: Environment | None, seen_oids: set[int]
    ) -> None:
        if id(value) not in seen_oids and (fields := getattr(value, "template_fields", None)):
            seen_oids.add(id(value))
            self._do_render_template_fields(value, fields, context, jinja_env, seen_oids)

    def render_template(
        self,
        content: Any,
        context: Any,
        jinja_env: Any = None,
        seen_oids: set[int] | None = None,
    ) -> Any:
        # Airflow 1.10.4 passed (attribute, content, context).
        if jinja_env is not None and isinstance(jinja_env, Mapping):
            content, context, jinja_env = context, jinja_env, None
        return self._template_renderer(context, jinja_env, seen_oids or set()).render(content)

    def _template_renderer(
        self, context: Any, environment: Environment | None, seen: set[int]
    ) -> Renderer:
        if environment is None and type(self).get_template_env is not Templated.get_template_env:
            environment = self.get_template_env()
        return Renderer(self, context, environment, seen)
