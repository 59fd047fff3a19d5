"""The graph of one run, or of a DAG that has not run."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from flask import Blueprint, render_template

from airflow_lite.core.graph import Graph
from airflow_lite.core.states import TaskState
from airflow_lite.core.wording import counted
from airflow_lite.store.reports import history
from airflow_lite.web import arguments
from airflow_lite.web.auth.guard import requires_dag
from airflow_lite.web.auth.permissions import READ
from airflow_lite.web.context import db
from airflow_lite.web.drawing.diagram import Link, Node, lay_out, shortened, text_width
from airflow_lite.web.drawing.outline import Item, Outline
from airflow_lite.web.formats import most_urgent
from airflow_lite.web.pages.dag.panel import panel_of
from airflow_lite.web.pages.dag.subject import Subject

blueprint = Blueprint("graph", __name__)
_ORIENTATIONS = {
    "LR": "Left to right",
    "TB": "Top to bottom",
    "RL": "Right to left",
    "BT": "Bottom to top",
}
_NARROWEST = 124


class Face(NamedTuple):
    """What a node says."""

    item: Item
    label: str
    kind: str
    state: TaskState | None


@blueprint.get("/dags/<dag_id>/graph")
@requires_dag(READ)
def show(dag_id: str) -> str:
    subject = Subject(dag_id)
    outline, opened = subject.outline, subject.opened(subject.outline)
    orientation = arguments.choice("arrange", _ORIENTATIONS, subject.graph.spec.orientation)
    diagram = lay_out(
        _nodes(outline.top, opened), _links(subject.graph, outline, opened), orientation
    )
    by_task: dict[str, dict[TaskState | None, int]] = defaultdict(dict)
    totals: Counter[TaskState | None] = Counter()
    states = history.states(db(), [subject.run.id], None) if subject.run else ()
    for _, task_id, state, count in states:
        by_task[task_id][state] = count
        totals[state] += count
    return render_template(
        "dag/graph.html",
        subject=subject,
        diagram=diagram,
        faces={name: _face(outline.items[name], by_task) for name in diagram.boxes},
        totals=totals,
        opened=opened,
        orientation=orientation,
        orientations=_ORIENTATIONS,
        panel=panel_of(subject) if subject.item or arguments.text("tab") else None,
    )


def _kind(item: Item) -> str:
    if item.task is None:
        return counted(len(item.task_ids), "task")
    if item.task.is_setup or item.task.is_teardown:
        return "setup" if item.task.is_setup else "teardown"
    return item.task.operator


def _face(item: Item, by_task: dict[str, dict[TaskState | None, int]]) -> Face:
    label = shortened(item.label)
    if item.is_mapped:
        counts = by_task.get(item.task_ids[0])
        label += f" [{sum(counts.values()) if counts and [*counts] != [None] else ' '}]"
    states = {state for task_id in item.task_ids for state in by_task.get(task_id, ())}
    return Face(item, label, shortened(_kind(item)), most_urgent(states))


def _nodes(items: Iterable[Item], opened: set[str]) -> tuple[Node, ...]:
    def width(item: Item) -> int:
        label = text_width(item.label) + 40 * item.is_mapped + 24 * bool(item.group)
        return max(_NARROWEST, label + 48, text_width(_kind(item), 5.6) + 60)

    return tuple(
        Node(item.id, width(item), _nodes(item.children, opened) if item.id in opened else ())
        for item in items
    )


def _links(graph: Graph, outline: Outline, opened: set[str]) -> tuple[Link, ...]:
    """The edges of a task in a closed group begin and end at that group."""
    drawn_as = {
        task_id: next(
            (g.id for g in outline.items[task_id].ancestors if g.id not in opened), task_id
        )
        for task_id in graph.tasks
    }
    labels: dict[tuple[str, str], str] = {}
    for task in graph.spec.tasks:
        for child in task.downstream:
            if (ends := (drawn_as[task.task_id], drawn_as[child]))[0] != ends[1]:
                labels[ends] = labels.get(ends) or shortened(task.edge_labels.get(child, ""))
    return tuple(Link(*ends, label) for ends, label in labels.items())
