"""The log of a try."""

from codecs import getincrementaldecoder
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from flask import Response
from msgspec import Meta, Struct

from airflow_lite.web.api.endpoints import endpoint
from airflow_lite.web.api.replies import prefers_text
from airflow_lite.web.api.resources.instances import OfIndex, try_of
from airflow_lite.web.api.shapes import Count
from airflow_lite.web.api.subjects import INSTANCE, instance_of, run_of
from airflow_lite.web.auth.guard import requires_dag
from airflow_lite.web.auth.permissions import READ
from airflow_lite.web.context import store
from airflow_lite.worker.log_mirror import local_copy

_PART, _LARGEST_PART = 1024 * 1024, 32 * 1024 * 1024


class LogQuery(OfIndex):
    full_content: bool = False
    token: Annotated[str, Meta(pattern="^[0-9]{0,12}$")] = ""


class LogPart(Struct):
    content: str
    continuation_token: str


@endpoint(f"GET {INSTANCE}/logs/{{task_try_number}}", requires_dag(READ), also_text=True)
def get_log(
    dag_id: str, dag_run_id: str, task_id: str, task_try_number: Count, query: LogQuery
) -> LogPart | Response:
    """Read the log of a try.

    As text it comes whole. As JSON it comes in parts of 1 MiB, or of 32 MiB with full_content, and
    the token of one part asks for what follows it.
    """
    instance = instance_of(run_of(dag_id, dag_run_id), task_id, query.map_index)
    attempt = try_of(instance, task_try_number)
    path, start = local_copy(store(), attempt), int(query.token or 0)
    if prefers_text():
        return Response(_rest(path, start), mimetype="text/plain")
    data = next(_rest(path, start, _LARGEST_PART if query.full_content else _PART), b"")
    decoder = getincrementaldecoder("utf-8")(errors="replace")
    text = decoder.decode(data)  # It holds back a character that was cut in two.
    end = start + len(data) - len(decoder.getstate()[0])
    # Airflow sends this Python literal, and its users' scripts parse it.
    return LogPart(repr([(attempt.hostname or "", text)]), str(end))


def _rest(path: Path, start: int, size: int = _PART) -> Iterator[bytes]:
    with path.open("rb") as file:
        file.seek(start)
        yield from iter(lambda: file.read(size), b"")
