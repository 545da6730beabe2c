"""Which clauses a node's decisions put to the test."""

from collections import Counter

from ..clauses import Clause
from ..dialects.settings import Freedom
from ..protocol.splits import Groups, Question
from .growth import Option
from .table.node import Node


def _tally(node: Node, free: bool) -> Counter[Clause]:
    coverage = node.problem.coverage
    return coverage.free if free else coverage.checked


def _of_scoring(node: Node) -> list[Clause]:
    problem, clauses = node.problem, list[Clause](["C7", "C6"])
    if problem.criterion.exact:
        clauses.append("C4" if problem.criterion.exact == "gini" else "C5")
    if problem.loss:
        clauses += problem.loss.clauses
    if problem.request.weights is not None:
        clauses.append("D1")
    if node.has_gaps:
        clauses += ["F1", "F2"]
    return clauses


def count_leaf(node: Node, stop: Option) -> None:
    """Count a leaf under the clause that made it one. Rules beyond the article count only here."""
    if node.depth == node.problem.max_depth and not node.rows.pure:
        _tally(node, free=False)["D5"] += 1
    elif not node.rows.pure and (stop.excused or stop.rule != "D4"):
        _tally(node, stop.excused)[stop.rule] += 1
    elif not node.problem.profile.zero_gain.free:
        _tally(node, free=False)["D4"] += 1


def count_split(node: Node, split: Question, raised: bool = False) -> None:
    """Count a split's decisions. One that may have been `raised` was chosen on other rows."""
    problem, profile = node.problem, node.problem.profile
    _tally(node, raised or Freedom.CHOICE in node.excuses).update(_of_scoring(node))
    _tally(node, raised or profile.min_leaf_weight.free)[problem.limit_clause] += 1
    if isinstance(split, Groups):
        _tally(node, raised or profile.discrete.free).update(["C1", "D8"])
    else:
        _tally(node, raised or problem.places_freely)["C2"] += 1
