"""Which clauses a node's decisions put to the test."""

from ..dialects.settings import Freedom
from ..protocol.splits import Groups, Question
from .table.node import Node


def _of_scoring(node: Node) -> list[str]:
    problem = node.problem
    impurity = {"gini": ["C4"], "entropy": ["C5"]}.get(problem.criterion.exact or "", [])
    weighted = ["D1"] * (problem.request.weights is not None)
    return ["C7", "C6", *impurity, *weighted, *["F1", "F2"] * node.has_gaps]


def _count_limit(node: Node) -> None:
    problem = node.problem
    clause = "D6" if "min_leaf_weight" in problem.request.options else "D7"
    free = problem.profile.min_leaf_weight.free
    (problem.coverage.free if free else problem.coverage.checked)[clause] += 1


def count_leaf(node: Node, excuse: str | None) -> None:
    coverage = node.problem.coverage
    if node.depth == node.problem.max_depth and not node.rows.pure:
        coverage.checked["D5"] += 1
    elif excuse and not node.rows.pure:
        coverage.free[excuse] += 1
    elif not node.problem.profile.zero_gain.free:
        coverage.checked["D4"] += 1


def count_split(node: Node, split: Question) -> None:
    problem, coverage = node.problem, node.problem.coverage
    (coverage.free if Freedom.CHOICE in node.excuses else coverage.checked).update(
        _of_scoring(node)
    )
    _count_limit(node)
    if isinstance(split, Groups):
        (coverage.free if problem.profile.discrete.free else coverage.checked).update(["C1", "D8"])
    else:
        (coverage.free if problem.places_freely else coverage.checked)["C2"] += 1
