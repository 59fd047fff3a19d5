"""Loads a DAG into the command's own process, where a debugger can reach it."""

import os

from airflow_lite.cli.deployment import serve_user_code
from airflow_lite.core.errors import NotFound, UserError, suggestion
from airflow_lite.core.wording import last_line
from airflow_lite.runtime.loader import load_dags
from airflow_lite.runtime.parse import explain_failure
from airflow_lite.sdk.dag import DAG
from airflow_lite.sdk.masking import masker
from airflow_lite.store import catalog
from airflow_lite.store.database import Store


def find_dag(store: Store, dag_id: str, subdir: str | None) -> DAG:
    """Try the file that the DAG was last seen in, before parsing anything in a child."""
    with store.reading() as db:
        known = None if subdir else catalog.find(db, dag_id)
    is_there = known and known.is_active and os.path.exists(known.fileloc)
    if known and is_there and (dag := _dags_in(store, known.fileloc).get(dag_id)):
        return dag
    from airflow_lite.cli.dag_source import definition  # It loads all that parsing needs.

    return load_dag(store, definition(store, dag_id, subdir).fileloc, dag_id)


def load_dag(store: Store, fileloc: str, dag_id: str) -> DAG:
    dags = _dags_in(store, fileloc)
    if dag_id not in dags:
        raise NotFound(f"{fileloc} does not define the DAG {dag_id!r}.{suggestion(dag_id, dags)}")
    return dags[dag_id]


def _dags_in(store: Store, fileloc: str) -> dict[str, DAG]:
    serve_user_code(store)
    try:
        return load_dags(store.settings, fileloc)
    except (Exception, SystemExit) as error:
        cause = masker().text(last_line(explain_failure(error)))
        raise UserError(
            f"{fileloc} cannot be loaded: {cause} (`dags list-import-errors` has the traceback.)"
        ) from None
