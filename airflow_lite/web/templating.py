"""The functions and filters that templates may use."""

from typing import Any

from flask import Flask, url_for

import airflow_lite
from airflow_lite.core.states import RunState, RunType
from airflow_lite.core.wording import counted
from airflow_lite.store import jobs
from airflow_lite.web import arguments, formats, markup
from airflow_lite.web.auth import permissions
from airflow_lite.web.auth.guard import access
from airflow_lite.web.context import db, masker, settings, store
from airflow_lite.web.hidden_values import hide_unparsed
from airflow_lite.web.menus import menus
from airflow_lite.web.responses import partial

_FILTERS = (
    counted,
    formats.ago,
    formats.as_text,
    formats.duration,
    formats.elapsed,
    formats.glyph,
    formats.local,
    formats.schedule_in_words,
    formats.state_name,
    formats.when,
    markup.code,
    markup.colour,
    markup.markdown,
)


def install(app: Flask) -> None:
    environment = app.jinja_env
    environment.trim_blocks = environment.lstrip_blocks = True
    environment.filters.update({each.__name__: each for each in _FILTERS})
    environment.filters["masked"] = lambda value, name=None: masker().value(value, name)
    environment.filters["masked_json_text"] = lambda text: hide_unparsed(text, masker())
    environment.filters["lines"] = lambda html: html.split("\n")
    environment.tests["link"] = markup.is_link
    environment.globals.update(
        RUN_STATES=list(RunState),
        RUN_TYPES=list(RunType),
        STATES=formats.BY_URGENCY,
        VERSION=airflow_lite.__version__,
        access=access,
        can=permissions,
        here=arguments.here,
        instance_url=instance_url,
        menus=menus,
        partial=partial,
        query=arguments.query,
        run_url=run_url,
        scheduler_is_alive=lambda: jobs.live_leader(store(), db()) is not None,
        settings=settings,
        viewer_zone=arguments.viewer_zone,
    )


def run_url(dag_id: str, run_id: str | None, **more: Any) -> str:
    return url_for("grid.show", dag_id=dag_id, dag_run_id=run_id, **more)


def instance_url(instance: Any, **more: Any) -> str:
    index = instance.map_index if instance.map_index >= 0 else None
    return run_url(
        instance.dag_id, instance.run_id, task_id=instance.task_id, map_index=index, **more
    )
