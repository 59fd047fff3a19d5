"""The files that define DAGs."""

from base64 import urlsafe_b64encode

from flask import Response
from msgspec import Struct

from airflow_lite.core.errors import NotFound
from airflow_lite.core.records import DagRecord
from airflow_lite.store import catalog, dag_files
from airflow_lite.web.api.endpoints import endpoint
from airflow_lite.web.api.replies import prefers_text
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
