"""Checking the surrogates that a node reports. Any way of breaking their ties is right."""

from itertools import zip_longest

from reference_tree.fast.surrogates import Imitation
from reference_tree.missing.surrogates import MOST_SURROGATES
from reference_tree.routing import Surrogate

from ..protocol.splits import Groups, Threshold
from . import words
from .shapes import Complaint, misplaced
from .steering import Steering


def _shared_and_matched(steering: Steering, one: Surrogate) -> tuple[list[int], int]:
    """The shared parts on each of a surrogate's branches, and its agreement."""
    rows, taken, branches = steering.place.rows, steering.taken, steering.place.branches(one.split)
    shared = [rows.size_of(i for i in branch if i in taken) for branch in branches]
    matched = (
        i for branch, child in zip(branches, one.to) for i in branch if taken.get(i) == child
    )
    return shared, rows.size_of(matched)


def _is_one_of(steering: Steering, got: Surrogate, due: Imitation) -> bool:
    """Whether it divides the rows alike, and agrees as much."""
    split, place = got.split, steering.place
    if _shared_and_matched(steering, got)[1] != due.agreement:
        return False
    if isinstance(split, Groups):
        return set(split.values) == set(getattr(due.surrogate.split, "values", ()))
    assert isinstance(split, Threshold)
    branches = place.branches(split)
    return branches == due.branches and misplaced(place, split, branches) is None


def _fits(steering: Steering, got: Surrogate, due: Imitation, earlier: set[int]) -> bool:
    j = got.split.attribute
    tied = (one for one in steering.imitations(j) if one.agreement == due.agreement)
    return j not in earlier and any(_is_one_of(steering, got, one) for one in tied)


def within_rounding(steering: Steering) -> bool:
    """Whether inexact weights could have turned the right surrogates into those shown."""
    place, slack = steering.place, steering.place.slack
    right = map(steering.in_dialect, steering.useful[:MOST_SURROGATES])
    got, due = (
        [_shared_and_matched(steering, s) for s in side] for side in (steering.shown or (), right)
    )
    sides = (side for shared, _ in got + due for side in shared)
    pairs = zip_longest((a for _, a in got), (a for _, a in due), fillvalue=max(steering.sizes))
    two_units = 2 * place.problem.unit * place.rows.denominator
    at_size_rule = any(abs(side - two_units) <= slack for side in sides)
    return slack > 0 and (at_size_rule or all(abs(a - b) <= slack for a, b in pairs))


def _says(steering: Steering, one: Surrogate | None) -> str:
    if one is None:
        return "none"
    rows = steering.place.rows
    agreement = words.figure(_shared_and_matched(steering, one)[1] / rows.denominator)
    asked = words.question(rows.table.attributes, one.split)
    return f"{asked} to {list(one.to)} (agreement {agreement})"


def _clause(steering: Steering, got: Surrogate | None) -> str:
    """S2 is about the candidates, S3 about their agreement, and S4 about keeping and ranking."""
    if got is None:
        return "S4" if steering.shown else "S1"
    best = next(steering.imitations(got.split.attribute), None)
    _, matched = _shared_and_matched(steering, got)
    if best is None or matched > best.agreement:
        return "S2"
    if not _fits(steering, got, best, set()):
        return "S3" if matched < best.agreement else "S2"
    return "S4"


def wrong_surrogate(steering: Steering) -> tuple[Complaint, bool] | None:
    """The first surrogate that is not right, and whether a discrete one is involved."""
    earlier: set[int] = set()
    pairs = zip_longest(steering.shown or (), steering.useful[:MOST_SURROGATES])
    for rank, (got, right) in enumerate(pairs, start=1):
        if got and right and _fits(steering, got, right, earlier):
            earlier.add(got.split.attribute)
            continue
        unused = (one for one in steering.useful if one.surrogate.split.attribute not in earlier)
        due = steering.in_dialect(next(unused, right)) if right else None
        says = (
            f"has {_says(steering, got)} as surrogate {rank}, where {_says(steering, due)} is due"
        )
        discrete = any(one and isinstance(one.split, Groups) for one in (got, due))
        return ("surrogates", _clause(steering, got), says), discrete
    return None
