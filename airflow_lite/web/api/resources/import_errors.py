"""The files that do not load."""

from datetime import datetime

from msgspec import Struct

from airflow_lite.core.errors import NotFound
from airflow_lite.store import catalog
from airflow_lite.web.api.endpoints import endpoint
from airflow_lite.web.api.shapes import Id, Ordering, id_of, slice_of
from airflow_lite.web.auth.guard import access, signed_in
from airflow_lite.web.context import db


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
