"""Reading a reported split: what it asks, and which rows it sends where."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from reference_tree.routing import Surrogate
from reference_tree.thresholds import Split

from ...protocol.reply import ReportedNode
from ...protocol.splits import Groups, Question, Threshold
from ..table.node import Node
from .candidates import Candidate, tries_sides

S = TypeVar("S", Question, Split)
Nodes = Sequence[ReportedNode]


def as_asked(reported: ReportedNode, strict: bool) -> ReportedNode:
    """A node whose cuts ask `<` or `<=`."""

    def asked(split: S) -> S:
        return replace(split, strict=True) if isinstance(split, Threshold) else split

    if not strict or reported.question is None:
        return reported
    surrogates = reported.surrogates and tuple(
        Surrogate(asked(s.split), s.to) for s in reported.surrogates
    )
    return replace(reported, question=asked(reported.question), surrogates=surrogates)


def _in_value_order(node: Node, reported: ReportedNode) -> ReportedNode:
    """A discrete split's children may come in any order. Put them in the order of their values."""
    if not isinstance(question := reported.question, Groups):
        return reported
    rank, branches = node.rows.table.ranks[question.attribute], node.branches(question)
    order = sorted(
        range(len(branches)), key=lambda b: rank[branches[b][0]] if branches[b] else math.inf
    )
    moved = {old: new for new, old in enumerate(order)}
    return replace(
        reported,
        question=Groups.of(question.attribute, (question.groups[b] for b in order)),
        children=tuple(reported.children[b] for b in order),
        missing_to=None if reported.missing_to is None else moved[reported.missing_to],
        surrogates=reported.surrogates
        and tuple(Surrogate(s.split, tuple(moved[b] for b in s.to)) for s in reported.surrogates),
    )


def as_meant(node: Node, reported: ReportedNode, nodes: Nodes) -> ReportedNode | None:
    """The node as its learner means it. None if that is free, and nothing tells."""
    reported, equality = _in_value_order(node, reported), node.problem.profile.equality
    if not (equality.free and isinstance(reported.question, Threshold)):
        return as_asked(reported, equality.strict)
    ways = [as_asked(reported, strict) for strict in (False, True)]
    parts = [node.branches(way.question or reported.question) for way in ways]
    if parts[0] == parts[1] or not all(parts[1]):
        return ways[0]
    if not all(parts[0]):
        return ways[1]
    low = nodes[reported.children[0]].weights
    if low is None or node.rows.gaps(reported.question.attribute):
        return None
    errors = [abs(sum(low) - float(node.rows.weight(branches[0]))) for branches in parts]
    return ways[errors[1] < errors[0]]


def divisions(node: Node, reported: ReportedNode, split: Question, nodes: Nodes) -> list[Candidate]:
    """How a reported split divides the rows: in several ways if its gaps' side is unknown."""
    branches = node.branches(split)
    places_gaps = tries_sides(node) and node.rows.gaps(split.attribute)
    # A branch with no known row counts only where the gaps may have it to themselves.
    keeps_empty = isinstance(split, Threshold) or (places_gaps and len(branches) == 2)
    candidate = Candidate(split.attribute, [b for b in branches if b or keeps_empty])
    if not places_gaps:
        return [candidate]
    sides = [b for b in range(len(candidate.branches)) if reported.missing_to in (None, b)]
    weights = [nodes[child].weights for child in reported.children]
    if len(sides) > 1 and None not in weights and not node.problem.profile.gap_training.free:
        added = [sum(w or ()) - node.rows.weight(rows) for w, rows in zip(weights, branches)]
        sides = [max(sides, key=added.__getitem__)]
    return [replace(candidate, missing_to=side) for side in sides] or [candidate]
