"""The files that define DAGs, and those that do not load."""

from base64 import urlsafe_b64encode
from datetime import datetime

from flask import Response
from msgspec import Struct

from airflow_lite.core.errors import NotFound
from airflow_lite.core.records import DagRecord
from airflow_lite.store import catalog, dag_files
from airflow_lite.web.api.endpoints import endpoint
from airflow_lite.web.api.replies import prefers_text
from airflow_lite.web.api.shapes import (
    Id,
    Ordering,
    id_of,
    slice_of,
)
from airflow_lite.web.auth.guard import access, signed_in
from airflow_lite.web.auth.permissions import EDIT, READ
from airflow_lite.web.context import db, store


class Source(Struct):
    content: str


@endpoint("GET /dagSources/{file_token}", signed_in, also_text=True)
def get_dag_source(file_token: str) -> Source | Response:
    """Get the text of a DAG's file, as it was when it last loaded."""
    dag = _in_file(file_token, READ)[0]
    text = catalog.source_of(db(), dag.dag_id, dag.dag_hash)
    return Response(text, mimetype="text/plain") if prefers_text() else Source(text)


@endpoint("PUT /parseDagFile/{file_token}", signed_in, status=201)
def reparse_dag_file(file_token: str) -> None:
    """Have the scheduler load a DAG's file again."""
    fileloc = _in_file(file_token, EDIT)[0].fileloc
    with store().intervening() as writer:
        dag_files.request_parse(writer, fileloc)


def token_of(fileloc: str) -> str:
    return urlsafe_b64encode(fileloc.encode()).decode().rstrip("=")


def _in_file(token: str, action: str) -> list[DagRecord]:
    """A token only selects among the stored DAGs, and never opens a file."""
    found = [dag for dag in catalog.all_dags(db()) if token_of(dag.fileloc) == token]
    if not found:
        raise NotFound("No DAG has that file_token. Take it from GET /dags/{dag_id}.")
    access().require_dags(action, [dag.dag_id for dag in found])
    return found


class ImportFailure(Struct):
    import_error_id: int
    timestamp: datetime
    filename: str
    stack_trace: str


class ImportFailureList(Struct):
    import_errors: list[ImportFailure]
    total_entries: int


@endpoint("GET /importErrors", signed_in)
def get_import_errors(query: Ordering) -> ImportFailureList:
    """List the files that do not load."""
    names = {name: name for name in ("import_error_id", "timestamp", "filename")}
    rows, total = slice_of(query).cut(_failures(), names)
    return ImportFailureList(list(rows), total)


@endpoint("GET /importErrors/{import_error_id}", signed_in)
def get_import_error(import_error_id: Id) -> ImportFailure:
    """Get the error of one file."""
    for failure in _failures():
        if failure.import_error_id == import_error_id:
            return failure
    raise NotFound(f"There is no import error {import_error_id}.")


def _failures() -> list[ImportFailure]:
    return [
        ImportFailure(id_of(each.filename), each.timestamp, each.filename, each.stacktrace)
        for each in catalog.import_failures(db())
        if access().may_read_file(each.filename)
    ]
