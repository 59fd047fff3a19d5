"""What a try leaves behind: its XComs, its length for mapping, its label and its links."""

import traceback
from collections.abc import Mapping, Sequence
from types import CoroutineType, GeneratorType
from typing import Any

from airflow_lite.config.settings import current_settings
from airflow_lite.core.spec import RETURN_KEY
from airflow_lite.sdk import xcom
from airflow_lite.sdk.callables import parameters_of
from airflow_lite.sdk.datasets import Metadata
from airflow_lite.sdk.exceptions import (
    AirflowException,
    UnmappableXComLengthPushed,
    UnmappableXComTypePushed,
    XComForMappingNotPushed,
)
from airflow_lite.sdk.logging_mixin import task_log
from airflow_lite.sdk.masking import masker
from airflow_lite.sdk.plugins import plugins


def completed(result: Any, context: Any) -> Any:
    """Run a coroutine to its end, or a generator, which may yield `Metadata`."""
    if isinstance(result, CoroutineType):
        import asyncio

        return asyncio.run(result)
    while isinstance(result, GeneratorType):
        try:
            item = next(result)
        except StopIteration as end:
            return end.value
        if isinstance(item, Metadata):
            context["outlet_events"].note(item)
        else:
            task_log.warning("Ignoring %r: a task can yield only Metadata.", item)
    return result


def returned(ti: Any, result: Any) -> dict[str, Any]:
    """Return the fields of the outcome that hold the operator's result."""
    task = ti.task
    result = result if task.do_xcom_push else None
    length = _length(ti, result)
    if result is None:
        return {"output_length": length}
    values = (
        {**_by_key(result), RETURN_KEY: result} if task.multiple_outputs else {RETURN_KEY: result}
    )
    instance = ti.record.key
    texts = {key: xcom.stored_form(value, instance, key, ti._era) for key, value in values.items()}
    xcom.unstored.update({(instance, key): text for key, text in texts.items()})
    return {"xcoms": texts, "output_length": length}


def _by_key(result: Any) -> Mapping[str, Any]:
    if not isinstance(result, Mapping) or not all(isinstance(key, str) for key in result):
        raise AirflowException(
            "With multiple_outputs a task must return a dict whose keys are text, and this one "
            f"returned a {type(result).__name__}."
        )
    return result


def _length(ti: Any, result: Any) -> int | None:
    if ti.record.map_index >= 0:
        return int(result is not None)
    if not ti.task.feeds_mapping:
        return None
    if result is None:
        raise XComForMappingNotPushed(
            "Another task is mapped over this one, which returned nothing."
        )
    if isinstance(result, str | bytes) or not isinstance(result, Sequence | dict):
        raise UnmappableXComTypePushed(
            "Another task is mapped over this one, so it must return a list or a dict, and not "
            f"a {type(result).__name__}."
        )
    if len(result) > (limit := current_settings().max_map_length):
        raise UnmappableXComLengthPushed(
            f"{len(result)} items are too many to map over. Return them in batches, or raise "
            f"[core] max_map_length from {limit}."
        )
    return len(result)


def map_index_label(ti: Any, context: Any) -> str | None:
    """Rendered last, so that the task can put a value into the context for it."""
    try:
        label = ti.task.render_template(ti.task.map_index_template, context)
    except Exception as error:
        task_log.warning("map_index_template could not be rendered: %s", one_line(error))
        return None
    return masker().text(str(label))[:250]


def link_urls(ti: Any) -> dict[str, str]:
    urls = {}
    from_plugins = plugins().links_for(ti.task) if plugins().concern_every_try else ()
    for link in (*ti.task.operator_extra_links, *from_plugins):
        try:
            if "dttm" in parameters_of(link.get_link).required:  # The form before Airflow 2.3.
                url = link.get_link(ti.task, ti.logical_date)
            else:
                url = link.get_link(ti.task, ti_key=ti.key)
            if url:
                urls[str(link.name)] = masker().text(str(url))
        except Exception as error:
            task_log.warning("An extra link could not be made: %s", one_line(error))
    return urls


def one_line(error: BaseException) -> str:
    summary = "".join(traceback.format_exception_only(error)).strip()
    return summary.removeprefix(f"{type(error).__module__}.")
