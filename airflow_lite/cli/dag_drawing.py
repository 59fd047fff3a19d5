"""`dags show` and `dags show-dependencies`, in Graphviz's DOT language."""

import re
import subprocess
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import click

from airflow_lite.cli import options
from airflow_lite.cli.dag_listing import survey
from airflow_lite.cli.dag_source import definition
from airflow_lite.cli.deployment import open_store
from airflow_lite.core.errors import UserError
from airflow_lite.core.spec import DagSpec, TaskSpec

NO_IMGCAT = "Save the picture to a file, and show that."

_save_option = click.option(
    "-s",
    "--save",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write it to this file. A name such as dag.png needs Graphviz's dot.",
)


@click.command()
@options.dag_id_argument
@_save_option
@options.subdir_option
@options.refused("--imgcat", reason=NO_IMGCAT)
def show_dag(dag_id: str, save: Path | None, subdir: str | None) -> None:
    """Print the graph of a DAG in the DOT language."""
    deliver(dag_graph(definition(open_store(create=True), dag_id, subdir).graph.spec, {}), save)


@click.command()
@_save_option
@options.subdir_option
@options.refused("--imgcat", reason=NO_IMGCAT)
def show_dependencies(save: Path | None, subdir: str | None) -> None:
    """Print how DAGs and datasets depend on each other, in the DOT language."""
    dags, _ = survey(open_store(create=True), subdir)
    edges = sorted({edge for dag in dags for edge in _dependencies(dag.spec)})
    deliver(_digraph("dependencies", "LR", (_edge(*edge) for edge in edges)), save)


def dag_graph(spec: DagSpec, states: Mapping[str, str]) -> str:
    """`states` are shown under the names of their tasks."""
    edges = (
        _edge(task.task_id, child, task.edge_labels.get(child, ""))
        for task in spec.tasks
        for child in task.downstream
    )
    return _digraph(spec.dag_id, spec.orientation, [*_group(spec, None, states), *edges])


def deliver(dot: str, file: Path | None) -> None:
    if file is None:
        click.echo(dot)
        return
    if file.suffix in ("", ".dot", ".gv"):
        file.write_text(dot + "\n", encoding="utf-8")
    else:
        _draw(dot, file)
    click.echo(f"File {file} saved")


def _draw(dot: str, file: Path) -> None:
    command = ["dot", f"-T{file.suffix[1:].lower()}", f"-o{file}"]
    try:
        done = subprocess.run(command, input=dot, capture_output=True, encoding="utf-8")
    except FileNotFoundError:
        raise UserError("Pictures need Graphviz's dot. Install it, or save a .dot file.") from None
    if done.returncode:
        raise UserError(f"Graphviz could not draw {file}: {done.stderr.strip()}")


def _group(spec: DagSpec, group_id: str | None, states: Mapping[str, str]) -> Iterator[str]:
    for task in spec.tasks:
        if task.group_id == group_id:
            yield _node(task, states.get(task.task_id))
    for group in spec.groups:
        if group.parent_id == group_id:
            yield f"subgraph {_quoted(f'cluster_{group.group_id}')} {{"
            yield f"\tlabel={_quoted(group.label)}"
            yield from (f"\t{line}" for line in _group(spec, group.group_id, states))
            yield "}"


def _dependencies(spec: DagSpec) -> Iterator[tuple[str, str, str]]:
    for uri in spec.datasets.uris() if spec.datasets else ():
        yield f"dataset: {uri}", spec.dag_id, ""
    for task in spec.tasks:
        for uri in task.outlets:
            yield spec.dag_id, f"dataset: {uri}", task.task_id
        if task.link and task.link.kind == "waits_for":
            yield task.link.dag_id, spec.dag_id, task.task_id
        elif task.link:
            yield spec.dag_id, task.link.dag_id, task.task_id


def _digraph(name: str, direction: str, statements: Iterable[str]) -> str:
    lines = [
        f"graph [label={_quoted(name)} labelloc=t rankdir={_quoted(direction)}]",
        'node [shape=rectangle style="filled,rounded" fillcolor=white]',
        *statements,
    ]
    return "\n\t".join([f"digraph {_quoted(name)} {{", *lines]) + "\n}"


def _node(task: TaskSpec, state: str | None) -> str:
    label = (task.display_name or task.task_id) + (f"\n{state}" if state else "")
    fill = re.sub(r"^#(\w)(\w)(\w)$", r"#\1\1\2\2\3\3", task.ui_color)  # DOT lacks CSS's #rgb.
    return f"{_quoted(task.task_id)} [label={_quoted(label)} fillcolor={_quoted(fill)}]"


def _edge(source: str, target: str, label: str) -> str:
    return f"{_quoted(source)} -> {_quoted(target)}" + (f" [label={_quoted(label)}]" * bool(label))


def _quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'
