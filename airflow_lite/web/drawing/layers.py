"""Arranges boxes of any size in columns, so that edges point to the right and seldom cross."""

import logging
import math
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from fast_sugiyama import from_edges

Point = tuple[float, float]
Edge = tuple[str, str]

GAP = 14
_PITCH = 60
_MOST_EDGES_TO_POLISH = 300
"""Beyond this the quicker method is used, and long edges get no lane of their own."""

for _name in ("rust-sugiyama", "connected_components"):  # The library narrates every step.
    logging.getLogger(_name).setLevel(logging.WARNING)


@dataclass
class Arrangement:
    width: float = 0
    height: float = 0
    corners: dict[str, Point] = field(default_factory=dict)
    columns: dict[str, Point] = field(default_factory=dict)
    """The left and right of each box's column. Edges bend only between columns."""
    lanes: dict[Edge, list[Point]] = field(default_factory=dict)
    """Where an edge passes the columns between its ends."""


def arrange(sizes: Mapping[str, Point], edges: Collection[Edge], column_gap: float) -> Arrangement:
    # The library numbers the nodes that it adds from 0 up, so ours are negative.
    numbers = {name: -number for number, name in enumerate(sizes, 1)}
    names = {number: name for name, number in numbers.items()}
    is_small = len(edges) <= _MOST_EDGES_TO_POLISH
    parts: Any = edges and from_edges(
        [(numbers[source], numbers[target]) for source, target in edges],
        vertex_spacing=_PITCH,
        dummy_vertices=is_small,
        transpose=is_small,
        ranking_type="minimize" if is_small else "up",
        check_layout=False,
    )
    done = Arrangement()
    for positions, _, _, links in sorted(parts, key=lambda part: -max(_own(part[0]))):
        # The library fans a large graph far out, so only its order within each column is kept.
        places = {number: (x if is_small else x / 1e6, y) for number, (x, y) in positions}
        _add_part(done, places, links or (), names, sizes, column_gap)
    _add_loose(done, {name: size for name, size in sizes.items() if name not in done.corners})
    done.height = max(0, done.height - GAP)
    return done


def _own(positions: Sequence[tuple[int, Point]]) -> list[int]:
    return [number for number, _ in positions if number < 0]


def _add_part(
    done: Arrangement,
    positions: dict[int, Point],
    links: Collection[tuple[int, int]],
    names: Mapping[int, str],
    sizes: Mapping[str, Point],
    column_gap: float,
) -> None:
    """Place one connected part below those that are done. The library draws it top down."""
    size = {number: sizes[names[number]] if number < 0 else (0, 0) for number in positions}
    ranks = defaultdict(list)
    for number, (_, rank) in positions.items():
        ranks[rank].append(number)
    middle: dict[int, float] = {}
    column: dict[int, Point] = {}
    left = 0.0
    for rank in sorted(ranks, reverse=True):
        members = sorted(ranks[rank], key=lambda number: positions[number][0])
        wishes = [(positions[number][0], size[number][1]) for number in members]
        middle.update(zip(members, _spread(wishes), strict=True))
        right = left + max(size[number][0] for number in members)
        column.update(dict.fromkeys(members, (left, right)))
        done.width, left = max(done.width, right), right + column_gap
    shift = done.height - min(middle[number] - size[number][1] / 2 for number in positions)
    for number, (width, height) in size.items():
        middle[number] += shift
        done.height = max(done.height, middle[number] + height / 2 + GAP)
        if number < 0:
            corner = ((sum(column[number]) - width) / 2, middle[number] - height / 2)
            done.corners[names[number]], done.columns[names[number]] = corner, column[number]
    following = {source: target for source, target in links if source >= 0}
    for source, step in links:
        lane: list[Point] = []
        while source < 0 <= step:
            lane += [(x, middle[step]) for x in column[step]]
            step = following[step]
        if lane:
            done.lanes[names[source], names[step]] = lane


def _spread(wishes: Sequence[tuple[float, float]]) -> list[float]:
    """Return centres, as near to the wished ones as boxes of these heights can be in this order.

    Boxes that would overlap are joined in a block, which lies at the mean of their wishes.
    """
    offsets, taken = [], 0.0
    blocks: list[tuple[float, int]] = []
    for wish, height in wishes:
        offsets.append(taken + height / 2)
        taken += height + GAP
        total, count = wish - offsets[-1], 1
        while blocks and blocks[-1][0] / blocks[-1][1] > total / count:
            last_total, last_count = blocks.pop()
            total, count = total + last_total, count + last_count
        blocks.append((total, count))
    bases = [total / count for total, count in blocks for _ in range(count)]
    return [base + offset for base, offset in zip(bases, offsets, strict=True)]


def _add_loose(done: Arrangement, sizes: Mapping[str, Point]) -> None:
    """Set the boxes that have no edges in rows. A few of them make one column."""
    area = sum((width + GAP) * (height + GAP) for width, height in sizes.values())
    limit = max(done.width, math.sqrt(area * 2) if len(sizes) > 8 else 0)
    left, top = 0.0, done.height
    for name, (width, height) in sizes.items():
        if left and left + width > limit:
            left, top = 0, done.height
        done.corners[name], done.columns[name] = (left, top), (left, left + width)
        done.width, done.height = (
            max(done.width, left + width),
            max(done.height, top + height + GAP),
        )
        left += width + GAP
