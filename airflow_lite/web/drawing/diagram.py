"""Lays out a graph whose nodes may hold other nodes. Each open group is arranged on its own."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple
from unicodedata import east_asian_width

from airflow_lite.web.drawing.layers import Arrangement, Edge, Point, arrange

_NODE_HEIGHT = 46
_LONGEST_LABEL = 48
_MARGIN = 14
_HEADER = 32
_COLUMN_GAP = 44


class Node(NamedTuple):
    id: str
    width: int
    children: tuple["Node", ...] = ()


class Link(NamedTuple):
    source: str
    target: str
    label: str = ""


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int


class Curve(NamedTuple):
    link: Link
    path: str
    label_at: Point


@dataclass
class Diagram:
    width: int
    height: int
    boxes: dict[str, Box] = field(default_factory=dict)
    """A group comes before what it holds."""
    curves: list[Curve] = field(default_factory=list)


def shortened(label: str) -> str:
    half = _LONGEST_LABEL // 2
    return label if len(label) <= _LONGEST_LABEL else f"{label[:half]}…{label[1 - half :]}"


def text_width(text: str, pixels_a_letter: float = 7.6) -> int:
    """Estimate it, since the server knows no fonts."""
    letters = sum(
        2 if east_asian_width(c) in "WF" else 1.3 if c.isupper() or c in "mw" else 1
        for c in shortened(text)
    )
    return round(letters * pixels_a_letter)


@lru_cache(maxsize=32)
def lay_out(nodes: tuple[Node, ...], links: tuple[Link, ...], orientation: str = "LR") -> Diagram:
    return _Layout(nodes, links, orientation).diagram()


class _Layout:
    """Works from left to right, and turns the result to the orientation at the end."""

    def __init__(self, nodes: tuple[Node, ...], links: tuple[Link, ...], orientation: str) -> None:
        self._nodes, self._links = nodes, links
        self._is_upright, self._is_reversed = (
            orientation in ("TB", "BT"),
            orientation in ("RL", "BT"),
        )
        self._paths: dict[str, tuple[str, ...]] = {}
        self._index(nodes, ("",))
        self._edges: dict[str, dict[Edge, None]] = defaultdict(dict)
        self._gaps: dict[str, int] = defaultdict(int)
        for link in links:
            parent, edge = self._lifted(link)
            self._edges[parent][edge] = None
            room = 16 * bool(link.label) if self._is_upright else text_width(link.label, 6)
            self._gaps[parent] = max(self._gaps[parent], room)
        self._sizes: dict[str, Point] = {}
        self._arranged: dict[str, Arrangement] = {}
        self._whole = self._arrange("", nodes)
        self._origins: dict[str, Point] = {"": (0, 0)}
        self._corners: dict[str, Point] = {}

    def diagram(self) -> Diagram:
        width, height = self._upright((self._whole.width, self._whole.height))
        self._place("", self._nodes)
        boxes = {name: self._box(name) for name in self._corners}
        return Diagram(round(width), round(height), boxes, [self._curve(e) for e in self._links])

    def _index(self, nodes: tuple[Node, ...], path: tuple[str, ...]) -> None:
        for node in nodes:
            self._paths[node.id] = (*path, node.id)
            self._index(node.children, self._paths[node.id])

    def _lifted(self, link: Link) -> tuple[str, Edge]:
        """Return the innermost group that holds both ends, and the two members that they are in."""
        one, other = self._paths[link.source], self._paths[link.target]
        depth = next(n for n, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
        return one[depth - 1], (one[depth], other[depth])

    def _arrange(self, parent: str, nodes: tuple[Node, ...]) -> Arrangement:
        for node in nodes:
            width, height = float(node.width), float(_NODE_HEIGHT)
            if node.children:
                inner = self._arrange(node.id, node.children)
                inner_width, inner_height = self._upright((inner.width, inner.height))
                width = max(width, inner_width + 2 * _MARGIN)
                height = inner_height + _HEADER + _MARGIN
            self._sizes[node.id] = self._upright((width, height))
        sizes = {node.id: self._sizes[node.id] for node in nodes}
        arranged = arrange(sizes, self._edges[parent], _COLUMN_GAP + self._gaps[parent])
        self._arranged[parent] = arranged
        return arranged

    def _place(self, parent: str, nodes: tuple[Node, ...]) -> None:
        left, top = self._origins[parent]
        for node in nodes:
            x, y = self._arranged[parent].corners[node.id]
            self._corners[node.id] = (left + x, top + y)
            if node.children:
                header_is_last = self._is_upright and self._is_reversed
                dx, dy = self._upright((_MARGIN, _MARGIN if header_is_last else _HEADER))
                self._origins[node.id] = (left + x + dx, top + y + dy)
                self._place(node.id, node.children)

    def _box(self, name: str) -> Box:
        (x, y), (width, height) = self._corners[name], self._sizes[name]
        (x1, y1), (x2, y2) = self._turned((x, y)), self._turned((x + width, y + height))
        return Box(*map(round, (min(x1, x2), min(y1, y2), abs(x2 - x1), abs(y2 - y1))))

    def _curve(self, link: Link) -> Curve:
        parent, edge = self._lifted(link)
        arranged, (left, top) = self._arranged[parent], self._origins[parent]
        start, end = self._port(link.source, 1), self._port(link.target, 0)
        points = [
            start,
            (left + arranged.columns[edge[0]][1], start[1]),
            *((left + x, top + y) for x, y in arranged.lanes.get(edge, ())),
            (left + arranged.columns[edge[1]][0] - 8, end[1]),
            (end[0] - 1, end[1]),
        ]
        path = "M" + self._text(start) + "".join(self._step(a, b) for a, b in pairwise(points))
        (x1, y1), (x2, y2) = points[-3:-1]
        return Curve(link, path, self._turned(((x1 + x2) / 2, (y1 + y2) / 2)))

    def _port(self, name: str, side: int) -> Point:
        (x, y), (width, height) = self._corners[name], self._sizes[name]
        return x + side * width, y + height / 2

    def _step(self, start: Point, end: Point) -> str:
        if start[1] == end[1]:
            return "L" + self._text(end)
        reach = max(abs(end[0] - start[0]) / 2, 16)
        return "C" + self._text((start[0] + reach, start[1]), (end[0] - reach, end[1]), end)

    def _text(self, *points: Point) -> str:
        return " ".join(f"{x:.0f} {y:.0f}" for x, y in map(self._turned, points))

    def _upright(self, pair: Point) -> Point:
        return (pair[1], pair[0]) if self._is_upright else pair

    def _turned(self, point: Point) -> Point:
        along = self._whole.width - point[0] if self._is_reversed else point[0]
        return self._upright((along, point[1]))
