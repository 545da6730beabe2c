"""Reading a reported split: what it asks, and which rows it sends where."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from reference_tree.routing import Surrogate

from ..protocol.reply import ReportedNode
from ..protocol.splits import Groups, Question, Threshold
from .offers import Offer, tries_sides
from .place import Place

Nodes = Sequence[ReportedNode]


def as_asked(node: ReportedNode, strict: bool) -> ReportedNode:
    """A node whose cuts ask `<` or `<=`."""

    def asked(split: Any) -> Any:
        return replace(split, strict=True) if isinstance(split, Threshold) else split

    if not strict or node.question is None:
        return node
    surrogates = node.surrogates and tuple(Surrogate(asked(s.split), s.to) for s in node.surrogates)
    return replace(node, question=asked(node.question), surrogates=surrogates)


def _in_value_order(place: Place, node: ReportedNode) -> ReportedNode:
    """A discrete split's children may come in any order. Put them in the order of their values."""
    if not isinstance(question := node.question, Groups):
        return node
    rank, branches = place.rows.table.ranks[question.attribute], place.branches(question)
    order = sorted(
        range(len(branches)), key=lambda b: rank[branches[b][0]] if branches[b] else math.inf
    )
    moved = {old: new for new, old in enumerate(order)}
    return replace(
        node,
        question=Groups.of(question.attribute, (question.groups[b] for b in order)),
        children=tuple(node.children[b] for b in order),
        missing_to=None if node.missing_to is None else moved[node.missing_to],
        surrogates=node.surrogates
        and tuple(Surrogate(s.split, tuple(moved[b] for b in s.to)) for s in node.surrogates),
    )


def as_meant(place: Place, node: ReportedNode, nodes: Nodes) -> ReportedNode | None:
    """The node as its learner means it. None if that is free, and nothing tells."""
    node, equality = _in_value_order(place, node), place.problem.profile.equality
    if not (equality.free and isinstance(node.question, Threshold)):
        return as_asked(node, equality.strict)
    ways = [as_asked(node, strict) for strict in (False, True)]
    parts = [place.branches(way.question or node.question) for way in ways]
    if parts[0] == parts[1] or not all(parts[1]):
        return ways[0]
    if not all(parts[0]):
        return ways[1]
    low = nodes[node.children[0]].weights
    if low is None or place.rows.gaps(node.question.attribute):
        return None
    errors = [abs(sum(low) - float(place.rows.weight(branches[0]))) for branches in parts]
    return ways[errors[1] < errors[0]]


def divisions(place: Place, node: ReportedNode, split: Question, nodes: Nodes) -> list[Offer]:
    """How a reported split divides the rows: in several ways if its gaps' side is unknown."""
    branches = place.branches(split)
    offer = Offer(split.attribute, [b for b in branches if b or isinstance(split, Threshold)])
    if not tries_sides(place) or not place.rows.gaps(split.attribute):
        return [offer]
    sides = [b for b in range(len(offer.branches)) if node.missing_to in (None, b)]
    weights = [nodes[child].weights for child in node.children]
    if len(sides) > 1 and None not in weights and not place.problem.profile.gap_training.free:
        added = [sum(w or ()) - place.rows.weight(rows) for w, rows in zip(weights, branches)]
        sides = [max(sides, key=added.__getitem__)]
    return [replace(offer, missing_to=side) for side in sides] or [offer]
