"""Datasets with their updates, and the graph of what ties DAGs together."""

from collections import defaultdict
from collections.abc import Iterable

from flask import Blueprint, render_template

from airflow_lite.store.database import Row
from airflow_lite.store.reports import relations
from airflow_lite.store.reports.paging import Page
from airflow_lite.web import arguments
from airflow_lite.web.auth.guard import access, signed_in
from airflow_lite.web.auth.permissions import READ
from airflow_lite.web.context import db
from airflow_lite.web.drawing.diagram import Link, Node, lay_out, shortened, text_width

blueprint = Blueprint("datasets", __name__)
_LABELS = {"triggers": "triggers", "waits_for": "sensor", "marker": "marker", "subdag": "sub-DAG"}


@blueprint.get("/datasets")
@signed_in
def show() -> str:
    visible = access().dags()
    if uri := arguments.text("uri"):
        return render_template(
            "dataset.html",
            uri=uri,
            ties=relations.ties(db(), visible, [uri]),
            listing=relations.events(db(), visible, uri, arguments.page()),
        )
    listing = relations.datasets(db(), visible, arguments.text("search"), arguments.page())
    uris = [row.uri for row in listing.rows]
    dag_ids: dict[tuple[str, str], set[str]] = defaultdict(set)
    for tie in relations.ties(db(), visible, uris):
        dag_ids[tie.target, tie.kind].add(tie.dag_id)
    latest = {uri: relations.events(db(), visible, uri, Page(1, 1)).rows for uri in uris}
    return render_template("datasets.html", listing=listing, dag_ids=dag_ids, latest=latest)


@blueprint.get("/dag-dependencies")
@signed_in
def dependencies() -> str:
    links = _links(relations.ties(db(), access().dags()))
    names = sorted({end for link in links for end in (link.source, link.target)})
    nodes = tuple(Node(name, max(110, text_width(name.partition(":")[2]) + 30)) for name in names)
    return render_template("dependencies.html", diagram=lay_out(nodes, links), shortened=shortened)


def _links(ties: Iterable[Row]) -> tuple[Link, ...]:
    """Nodes are named `dag:<id>` and `dataset:<uri>`."""
    labels = {}
    for tie in ties:
        is_dataset = tie.kind in relations.DATASET_KINDS
        own, other = f"dag:{tie.dag_id}", f"{'dataset' if is_dataset else 'dag'}:{tie.target}"
        if own != other and (is_dataset or access().may_dag(READ, tie.target)):
            ends = (other, own) if tie.kind in ("consumes", "waits_for") else (own, other)
            labels[ends] = _LABELS.get(tie.kind, "")
    return tuple(Link(*ends, label) for ends, label in labels.items())
