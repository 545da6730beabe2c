"""A fitted tree as boxes and edges: class weights in the boxes, weights and shares on the edges."""

from collections.abc import Iterator
from fractions import Fraction
from heapq import heappop, heappush
from typing import Final

from ..arithmetic import total
from ..prediction import likeliest, training_shares
from ..shared.wording import plural
from ..tree import Tree
from ..working.figures import decimal, figure
from ..working.phrases import answer, by_class
from ..working.query import Query
from ..working.text import name
from ..working.tree_text import Trail, check_depth, nodes_below, trail_of
from .boxes import Box, Edge, diagram
from .dot import dot
from .svg import Svg

MOST_NODES: Final = 150
MOST_LEVELS: Final = 20
MOST_BRANCHES: Final = 16


def _amount(weight: Fraction) -> str:
    """Weights go without their fractions, to keep boxes narrow. A small tilde looks like minus."""
    return decimal(weight).replace("~", "≈")


def _share(share: Fraction) -> str:
    return figure(share).replace("~", "≈")


def _drawn_children(tree: Tree, index: int, trail: Trail) -> list[int]:
    """Of a very wide split, the branches that the query takes and then the heaviest."""
    children = tree.nodes[index].children
    ranked = sorted(children, key=lambda c: (c not in trail.nodes, -tree.nodes[c].weight))
    kept = set(ranked[:MOST_BRANCHES])
    return [child for child in children if child in kept]


def _opened(tree: Tree, trail: Trail, depth: int | None) -> dict[int, list[int]]:
    """The nodes whose children are drawn. While room lasts: the query's first, then by level."""
    opened, count = {}, 1
    waiting = [(False, 0, 0)]
    while waiting:
        _, level, index = heappop(waiting)
        children = _drawn_children(tree, index, trail)
        fits = level < MOST_LEVELS and count + len(children) <= MOST_NODES
        if children and (fits if depth is None else level < depth):
            opened[index], count = children, count + len(children)
            for child in children:
                heappush(waiting, (child not in trail.nodes, level + 1, child))
    return opened


def _box(tree: Tree, index: int, trail: Trail, is_open: bool) -> Box:
    node = tree.nodes[index]
    if node.rule is None:
        heading = f"-> {name(tree.classes[likeliest(node.weights)])}"
    else:
        heading = f"{name(tree.attributes[node.rule.split.attribute].name)}?"
    lines = [f"[{index}] {heading}", *by_class(tree.classes, node.weights, write=_amount)]
    if node.rule and not is_open:
        lines.append(f"... {plural(nodes_below(tree, index), 'node')} below")
    if index in trail.leaves:
        lines.append(f"path {_share(trail.leaves[index])}")
    return Box(lines, index in trail.nodes)


def _edge_lines(tree: Tree, index: int, drawn: list[int]) -> Iterator[list[str]]:
    node = tree.nodes[index]
    assert node.rule is not None
    for branch, (child, share) in enumerate(zip(node.children, training_shares(tree, node))):
        if child in drawn:
            yield [
                answer(node.rule.split, branch),
                f"total {_amount(tree.nodes[child].weight)}",
                f"share {_share(share)}",
            ]


def _folded(tree: Tree, hidden: set[int], trail: Trail) -> Box:
    weight = total([tree.nodes[child].weight for child in hidden])
    lines = [plural(len(hidden), "more branch"), f"total {_amount(weight)}"]
    return Box(lines, not hidden.isdisjoint(trail.nodes))


def _parts(tree: Tree, query: Query | None, depth: int | None) -> tuple[list[Box], list[Edge]]:
    check_depth(depth)
    trail = trail_of(tree, query)
    opened = _opened(tree, trail, depth)
    boxes, edges, place = [_box(tree, 0, trail, 0 in opened)], [], {0: 0}
    for index, drawn in opened.items():
        place |= {child: len(boxes) + n for n, child in enumerate(drawn)}
        below = [_box(tree, child, trail, child in opened) for child in drawn]
        labels = list(_edge_lines(tree, index, drawn))
        if hidden := set(tree.nodes[index].children) - set(drawn):
            below, labels = [*below, _folded(tree, hidden, trail)], [*labels, []]
        for box, lines in zip(below, labels):
            edges.append(Edge(place[index], len(boxes), lines, box.highlighted))
            boxes.append(box)
    return boxes, edges


def tree_svg(tree: Tree, query: Query | None = None, depth: int | None = None) -> Svg:
    """A tree with a query's paths highlighted. Without `depth`, a large tree is cut to fit."""
    return diagram(*_parts(tree, query, depth), title=f"A decision tree for {name(tree.label)}")


def tree_dot(tree: Tree, query: Query | None = None, depth: int | None = None) -> str:
    """The same picture for Graphviz to lay out."""
    return dot(*_parts(tree, query, depth))
