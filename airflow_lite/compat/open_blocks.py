"""How DAG factories ask which `with` blocks are open, and open them without `with`."""

from airflow_lite.sdk import scope
from airflow_lite.sdk.dag import DAG
from airflow_lite.sdk.task_group import TaskGroup


class DagContext:
    get_current_dag = get_current = staticmethod(scope.current_dag)
    push_context_managed_dag = push = staticmethod(DAG.__enter__)

    @staticmethod
    def pop() -> DAG:
        (dag := scope.dags[-1]).__exit__(None, None, None)
        return dag

    pop_context_managed_dag = pop


class TaskGroupContext:
    get_current_task_group = get_current = staticmethod(scope.current_group)
    push_context_managed_task_group = push = staticmethod(TaskGroup.__enter__)

    @staticmethod
    def pop() -> TaskGroup:
        (group := scope.groups[-1]).__exit__(None, None, None)
        return group

    pop_context_managed_task_group = pop
