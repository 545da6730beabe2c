"""Which clauses a node's decisions put to the test."""

from ..dialects.settings import Freedom
from ..protocol.splits import Groups, Question
from .place import Place


def _of_scoring(place: Place) -> list[str]:
    problem = place.problem
    impurity = {"gini": ["C4"], "entropy": ["C5"]}.get(problem.criterion.exact or "", [])
    weighted = ["D1"] * (problem.request.weights is not None)
    return ["C7", "C6", *impurity, *weighted, *["F1", "F2"] * place.has_gaps]


def _count_limit(place: Place) -> None:
    problem = place.problem
    clause = "D6" if "min_leaf_weight" in problem.request.options else "D7"
    free = problem.profile.min_leaf_weight.free
    (problem.ledger.free if free else problem.ledger.checked)[clause] += 1


def count_leaf(place: Place, excuse: str | None) -> None:
    ledger = place.problem.ledger
    if place.depth == place.problem.max_depth and not place.rows.pure:
        ledger.checked["D5"] += 1
    elif excuse and not place.rows.pure:
        ledger.free[excuse] += 1
    elif not place.problem.profile.zero_gain.free:
        ledger.checked["D4"] += 1


def count_split(place: Place, split: Question) -> None:
    problem, ledger = place.problem, place.problem.ledger
    (ledger.free if Freedom.CHOICE in place.excuses else ledger.checked).update(_of_scoring(place))
    _count_limit(place)
    if isinstance(split, Groups):
        (ledger.free if problem.profile.discrete.free else ledger.checked).update(["C1", "D8"])
    else:
        (ledger.free if problem.places_freely else ledger.checked)["C2"] += 1
