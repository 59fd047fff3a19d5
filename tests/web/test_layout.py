"""The geometry of graphs."""

from itertools import combinations

from hypothesis import given, settings
from hypothesis import strategies as st

from airflow_lite.web.drawing.diagram import Link, Node, lay_out

NAMES = [f"t{number}" for number in range(12)]
PAIRS = st.sets(st.tuples(st.sampled_from(NAMES), st.sampled_from(NAMES)), max_size=30)


def overlap(a, b):
    return (
        a.x < b.x + b.width
        and b.x < a.x + a.width
        and a.y < b.y + b.height
        and b.y < a.y + a.height
    )


def holds(a, b):
    return (
        a.x < b.x
        and b.x + b.width < a.x + a.width
        and a.y < b.y
        and b.y + b.height < a.y + a.height
    )


@settings(deadline=None, max_examples=80)
@given(PAIRS, st.sampled_from(["LR", "RL", "TB", "BT"]))
def test_nodes_never_overlap_and_stay_in_their_groups_even_with_cycles(pairs, orientation):
    leaves = [Node(name, 100 + 15 * number) for number, name in enumerate(NAMES)]
    inner = Node("inner", 100, tuple(leaves[:3]))
    outer = Node("outer", 100, (inner, *leaves[3:6]))
    links = tuple(Link(a, b) for a, b in sorted(pairs) if a != b)
    diagram = lay_out((outer, *leaves[6:]), links, orientation)
    boxes = diagram.boxes
    for level in (inner.children, outer.children, (outer, *leaves[6:])):
        assert not any(overlap(boxes[a.id], boxes[b.id]) for a, b in combinations(level, 2))
    for group in (inner, outer):
        assert all(holds(boxes[group.id], boxes[child.id]) for child in group.children)
    assert len(diagram.curves) == len(links)


def test_every_edge_of_a_thousand_tasks_points_forward():
    nodes = tuple(Node(str(number), 120) for number in range(1000))
    links = {Link(str(n - step), str(n)) for n in range(60, 1000) for step in (25, n % 60 + 1)}
    boxes = lay_out(nodes, tuple(sorted(links))).boxes
    assert all(boxes[link.source].x + 120 < boxes[link.target].x for link in links)
