"""Keeps a DAG that the scheduler cannot work on from stopping all the others."""

from collections.abc import Iterator
from contextlib import contextmanager

from airflow_lite.store.database import Unavailable


class DagFault(Exception):
    """Parsing refuses all that is known to cause one, so this is for what is not known."""

    def __init__(self, dag_id: str) -> None:
        super().__init__(dag_id)
        self.dag_id = dag_id


@contextmanager
def working_on(dag_id: str) -> Iterator[None]:
    try:
        yield
    except (*Unavailable, DagFault):
        raise
    except Exception as error:
        raise DagFault(dag_id) from error
