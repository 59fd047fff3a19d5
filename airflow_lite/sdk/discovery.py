"""Finds the DAGs that a file defines."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import NamedTuple

from airflow_lite.sdk import scope
from airflow_lite.sdk.dag import DAG
from airflow_lite.sdk.exceptions import AirflowDagDuplicatedIdException
from airflow_lite.sdk.policies import apply_policies


class ParsingContext(NamedTuple):
    """What the file is evaluated for. Both are None when it is parsed for all its DAGs."""

    dag_id: str | None = None
    task_id: str | None = None


_purposes = [ParsingContext()]


def get_parsing_context() -> ParsingContext:
    return _purposes[-1]


@contextmanager
def parsing_context(dag_id: str | None, task_id: str | None) -> Iterator[None]:
    _purposes.append(ParsingContext(dag_id, task_id))
    try:
        yield
    finally:
        _purposes.pop()


def collect_dags(evaluate: Callable[[], ModuleType], fileloc: str) -> dict[str, DAG]:
    """Evaluate a file. Return the DAGs in its globals, those of its `with` blocks, and sub-DAGs."""
    registered: list[DAG] = []
    scope.collections.append(registered)
    try:
        module = evaluate()
    finally:
        scope.collections.pop()
    # `type`, because `isinstance` would wake the lazy proxies among a file's globals.
    named = [value for value in vars(module).values() if issubclass(type(value), DAG)]
    dags: dict[str, DAG] = {}
    for dag in (*registered, *named):
        _add(dag, dags, fileloc)
    return apply_policies(dags)


def _add(dag: DAG, dags: dict[str, DAG], fileloc: str) -> None:
    if dags.get(dag.dag_id) is dag:
        return
    # As in Airflow, the later of two DAGs with one id in one file stands.
    dags[dag.dag_id] = dag
    dag.fileloc = fileloc
    for task in dag.task_dict.values():
        if task.subdag is not None:
            if task.subdag.dag_id == dag.dag_id:
                raise AirflowDagDuplicatedIdException(f"{dag.dag_id!r} is its own sub-DAG.")
            task.subdag.parent_dag = dag
            _add(task.subdag, dags, fileloc)
