"""`tasks list`."""

from collections.abc import Iterator

import click

from airflow_lite.cli.dag_source import definition
from airflow_lite.cli.deployment import open_store
from airflow_lite.cli.options import dag_id_argument, subdir_option
from airflow_lite.core.graph import Graph


@click.command()
@dag_id_argument
@click.option("-t", "--tree", is_flag=True, help="Show each task under those that it follows.")
@subdir_option
def list_tasks(dag_id: str, tree: bool, subdir: str | None) -> None:
    """List the tasks of a DAG."""
    graph = definition(open_store(create=True), dag_id, subdir).graph
    if lines := list(_tree(graph)) if tree else sorted(graph.tasks):
        click.echo("\n".join(lines))


def _tree(graph: Graph) -> Iterator[str]:
    """What follows a task is shown once, since the paths through a DAG can be countless."""
    roots = [task_id for task_id, parents in graph.upstream.items() if not parents]
    pending = [(0, task_id) for task_id in sorted(roots, reverse=True)]
    seen = set()
    while pending:
        depth, task_id = pending.pop()
        task = graph.tasks[task_id]
        is_repeat = task_id in seen and task.downstream
        yield f"{'    ' * depth}<Task({task.operator}): {task_id}>{' ...' if is_repeat else ''}"
        if not is_repeat:
            seen.add(task_id)
            pending += [(depth + 1, child) for child in sorted(task.downstream, reverse=True)]
