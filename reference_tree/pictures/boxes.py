"""Drawing any tree of boxes and labelled edges. Nothing here knows about decision trees."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import ceil
from typing import Final

from . import svg
from .layout import centres, levels
from .svg import ACCENT, GREY, INK, LINE_HEIGHT, PALE, PALE_ACCENT, Svg

_PADDING: Final = 7
_GAP: Final = 14
_FORK: Final = 12


@dataclass(frozen=True)
class Box:
    """Lines of plain text. The first is the heading."""

    lines: Sequence[str]
    highlighted: bool = False


@dataclass(frozen=True)
class Edge:
    """Joins two boxes, given by position. Its label stands over the child."""

    parent: int
    child: int
    lines: Sequence[str] = ()
    highlighted: bool = False


@dataclass(frozen=True)
class _Place:
    x: float
    level_top: float
    """Where the edges into this level fork."""
    top: float
    bottom: float


def diagram(boxes: Sequence[Box], edges: Sequence[Edge], title: str = "A tree") -> Svg:
    """A tree as SVG text. Box 0 is the root, and siblings stand in the order of their edges.

    >>> diagram([Box(["a < b?"]), Box(["yes"], True)], [Edge(0, 1, ["1/2"], True)])[:4]
    '<svg'
    """
    children = _children(len(boxes), edges)
    labels = {edge.child: edge.lines for edge in edges}
    widths = [
        max(_box_width(box), svg.text_width(labels.get(i, ()))) + _GAP
        for i, box in enumerate(boxes)
    ]
    places = _places(boxes, labels, children, centres(children, widths))
    # Highlighted edges come last, since siblings share a stroke.
    parts = [
        *(p for e in sorted(edges, key=lambda e: e.highlighted) for p in _edge(e, places)),
        *(p for i, box in enumerate(boxes) for p in _box(box, places[i])),
    ]
    right = max(place.x + widths[i] / 2 for i, place in places.items())
    bottom = max(place.bottom for place in places.values())
    return svg.document(parts, (ceil(right + _PADDING), ceil(bottom + _GAP)), title)


def _children(count: int, edges: Sequence[Edge]) -> list[list[int]]:
    children: list[list[int]] = [[] for _ in range(count)]
    if count and sorted(edge.child for edge in edges) == list(range(1, count)):
        for edge in edges:
            children[edge.parent].append(edge.child)
        if sum(map(len, levels(children))) == count:
            return children
    raise ValueError("the edges must join the boxes into one tree, with box 0 as its root")


def _box_width(box: Box) -> float:
    return svg.text_width(box.lines) + 2 * _PADDING


def _box_height(box: Box) -> float:
    return len(box.lines) * LINE_HEIGHT + _PADDING


def _places(
    boxes: Sequence[Box],
    labels: dict[int, Sequence[str]],
    children: list[list[int]],
    xs: list[float],
) -> dict[int, _Place]:
    places, y = {}, float(_GAP)
    for depth, level in enumerate(levels(children)):
        room = max(len(labels.get(i, ())) for i in level) * LINE_HEIGHT
        top = y + room + 2 * _FORK if depth else y
        for i in level:
            places[i] = _Place(xs[i] + _PADDING, y, top, top + _box_height(boxes[i]))
        y = max(places[i].bottom for i in level) + _FORK
    return places


def _lines(lines: Sequence[str], x: float, top: float, colour: str) -> Iterator[str]:
    for n, line in enumerate(lines):
        y = top + (n + 0.75) * LINE_HEIGHT
        yield svg.text(line, x, y, fill=colour, font_weight="normal" if n else "bold")


def _edge(edge: Edge, places: dict[int, _Place]) -> Iterator[str]:
    parent, child = places[edge.parent], places[edge.child]
    colour, thickness = (ACCENT, 2.5) if edge.highlighted else (GREY, 1)
    fork, label_bottom = child.level_top, child.top - _FORK
    label_top = label_bottom - len(edge.lines) * LINE_HEIGHT
    bends = [(parent.x, parent.bottom), (parent.x, fork), (child.x, fork), (child.x, label_top)]
    yield svg.line(bends, colour, thickness)
    yield from _lines(edge.lines, child.x, label_top, ACCENT if edge.highlighted else INK)
    yield svg.line([(child.x, label_bottom), (child.x, child.top)], colour, thickness)


def _box(box: Box, place: _Place) -> Iterator[str]:
    across = _box_width(box)
    yield svg.element(
        "rect",
        x=place.x - across / 2,
        y=place.top,
        width=across,
        height=_box_height(box),
        rx=5,
        fill=PALE_ACCENT if box.highlighted else PALE,
        stroke=ACCENT if box.highlighted else GREY,
        stroke_width=2.5 if box.highlighted else 1,
    )
    yield from _lines(box.lines, place.x, place.top + _PADDING / 2, INK)
