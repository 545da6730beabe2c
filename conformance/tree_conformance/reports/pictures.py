"""Trees as pictures: the one that a learner showed, and one that would be right."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Final

from reference_tree.pictures import Box, Edge, diagram
from reference_tree.shared.wording import inert

from ..dialects.profile import Profile
from ..errors import Undecided
from ..judge import words
from ..judge.table.node import Node
from ..judge.table.problem import Problem, out_of_scope
from ..judge.trees import Trees
from ..protocol.reply import ReportedNode
from ..protocol.request import Request
from ..protocol.splits import Groups

_MOST_BOXES: Final = 25
"""What can still be read on one screen."""
_MOST_CELLS: Final = 2000
"""A larger table's tree would pass that number of boxes anyway."""


def _branches(node: ReportedNode, request: Request, strict: bool) -> list[str]:
    assert node.question
    name = words.value(request.attributes[node.question.attribute].name)
    if isinstance(node.question, Groups):
        return [f"{name}: {words.names(group)}" for group in node.question.groups]
    signs = ("<", ">=") if strict else ("<=", ">")
    return [f"{name} {sign} {words.value(node.question.threshold)}" for sign in signs]


def _contents(node: ReportedNode) -> Iterator[str]:
    if node.weights:
        yield words.figures(node.weights)
    if node.prediction is not None:
        yield f"predicts {words.figure(node.prediction)}"


def picture(
    nodes: Sequence[ReportedNode], request: Request, profile: Profile, failing: int | None = None
) -> str:
    """A tree as SVG. Of a large one, only the failing node with its parent and its children."""
    whole = len(nodes) <= _MOST_BOXES
    parent = next((i for i, node in enumerate(nodes) if failing in node.children), 0)
    shown, edges = [0 if whole else parent], list[Edge]()
    for position, index in enumerate(shown):
        if nodes[index].question and (whole or index in (parent, failing)):
            labels = _branches(nodes[index], request, profile.equality.strict)
            for n, (child, label) in enumerate(zip(nodes[index].children, labels)):
                if n < _MOST_BOXES or child == failing:
                    edges.append(Edge(position, len(shown), [inert(label)]))
                    shown.append(child)
    return diagram([Box([f"node {i}", *_contents(nodes[i])], i == failing) for i in shown], edges)


def _reported(node: Node) -> ReportedNode:
    if node.problem.request.regresses:
        return ReportedNode((node.weight,), prediction=float(sum(node.predictions)) / 2)
    return ReportedNode(tuple(node.class_weights))


def right_tree(request: Request, profile: Profile) -> list[ReportedNode] | None:
    """A right tree, with ties broken as the reference does. None if it is large, or left open."""
    if any(s.free for s in profile) or request.size > _MOST_CELLS or out_of_scope(request, profile):
        return None
    with suppress(Undecided):
        trees, found = Trees(Problem(request, profile)), []
        nodes = [trees.root]
        for node in nodes:
            option = trees.options(node)[0]
            if (children := trees.children(node, option)) is None or len(nodes) > _MOST_BOXES:
                return None
            places = tuple(range(len(nodes), len(nodes) + len(children)))
            found.append(replace(_reported(node), question=option.split, children=places))
            nodes += children
        return found
    return None
