"""A fitted tree as indented text."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Final

from ..errors import InputError
from ..prediction import likeliest, training_shares
from ..shared.wording import plural
from ..tree import Node, Tree
from .figures import figure
from .phrases import by_class, cell, condition, destinations
from .query import Query, read_query, trace
from .text import Printable, listing, name

# Deeper levels are numbered instead: indenting them all would make a long chain's text quadratic.
_DEEPEST_INDENT: Final = 24


@dataclass(frozen=True)
class Trail:
    """Where a query goes."""

    nodes: frozenset[int]
    leaves: dict[int, Fraction]
    """The weight of its path to each leaf that it reaches."""


def trail_of(tree: Tree, query: Query | None) -> Trail:
    """A query's trail. Without a query it is empty."""
    if query is None:
        return Trail(frozenset(), {})
    paths = trace(tree, read_query(tree, query))
    nodes = frozenset([0, *(turn.child for path in paths for turn in path.turns)])
    return Trail(nodes, {path.leaf: path.weight for path in paths})


def check_depth(depth: int | None) -> None:
    """Refuse a cut-off that would show nothing."""
    if depth is not None and depth < 0:
        raise InputError("depth must be 0 or more")


def nodes_below(tree: Tree, index: int) -> int:
    """How many nodes descend from one."""
    found = list(tree.nodes[index].children)
    for child in found:
        found.extend(tree.nodes[child].children)
    return len(found)


@dataclass(frozen=True, repr=False)
class Outline(Printable):
    """A tree with a line per node: its number, its branch and share, and its classes' weights."""

    tree: Tree
    trail: Trail
    depth: int | None

    def lines(self) -> Iterator[str]:
        yield from self._fills()
        waiting = [(0, 0, "", "", "all rows")]
        while waiting:
            index, depth, twig, stem, title = waiting.pop()
            node = self.tree.nodes[index]
            level = f"depth {depth}: " if depth > _DEEPEST_INDENT else ""
            content = self._content(index, depth)
            yield f"{self._margin(index)}{twig}{level}[{index}] {title} {content}"
            if depth != self.depth:
                yield from (f"{self._margin(None)}{stem}|  {s}" for s in self._stand_ins(node))
                waiting += reversed(list(self._children(node, depth + 1, stem)))

    def _margin(self, index: int | None) -> str:
        return "* " if index in self.trail.nodes else "  " if self.trail.nodes else ""

    def _fills(self) -> Iterator[str]:
        pairs = zip(self.tree.attributes, self.tree.fills)
        if fills := [f"{name(a.name)} = {cell(value)}" for a, value in pairs if value is not None]:
            yield f"Gaps are filled: {listing(fills, everything=True)}"

    def _content(self, index: int, depth: int) -> str:
        node, classes = self.tree.nodes[index], self.tree.classes
        text = f"({', '.join(by_class(classes, node.weights))})"
        if node.rule is None:
            text += f" -> {name(classes[likeliest(node.weights)])}"
        elif depth == self.depth:
            text += f" ... {plural(nodes_below(self.tree, index), 'node')} below"
        if index in self.trail.leaves:
            text += f"  * path weight {figure(self.trail.leaves[index])}"
        return text

    def _stand_ins(self, node: Node) -> Iterator[str]:
        if node.rule is None or node.rule.missing_to is None:
            return
        for surrogate in node.rule.surrogates:
            title = name(self.tree.attributes[surrogate.split.attribute].name)
            yield f"surrogate {title}: {destinations(surrogate, node.children)}"
        yield f"last resort: node {node.children[node.rule.missing_to]}"

    def _children(
        self, node: Node, depth: int, stem: str
    ) -> Iterator[tuple[int, int, str, str, str]]:
        """Each child with its depth, the strokes before it and under it, and its title."""
        if node.rule is None:
            return
        for b, (child, share) in enumerate(zip(node.children, training_shares(self.tree, node))):
            twig, under = ("`- ", "   ") if child == node.children[-1] else ("|- ", "|  ")
            title = f"{condition(self.tree.attributes, node.rule.split, b)}, share {figure(share)}"
            yield child, depth, stem + twig, stem + under * (depth < _DEEPEST_INDENT), title


def outline(tree: Tree, query: Query | None = None, depth: int | None = None) -> Outline:
    """A tree that prints as text, down to `depth`, with a star on each node of a query's paths."""
    check_depth(depth)
    return Outline(tree, trail_of(tree, query), depth)
