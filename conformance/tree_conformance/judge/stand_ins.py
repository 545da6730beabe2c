"""Checking the surrogates that a node reports."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import zip_longest

from reference_tree.missing.surrogates import taken_by
from reference_tree.routing import Rule, Surrogate

from ..dialects.place import Place
from ..dialects.routing import known_weights
from ..dialects.splits import Groups, Threshold
from . import words
from .shapes import Complaint, misplaced


def _same(place: Place, got: Surrogate | None, due: Surrogate | None) -> bool:
    if got is None or due is None or got.split.attribute != due.split.attribute:
        return False
    if isinstance(got.split, Groups) and isinstance(due.split, Groups):
        sends = [
            {v: to[b] for v, b in s.branches.items()}
            for s, to in ((got.split, got.to), (due.split, due.to))
        ]
        return sends[0] == sends[1]
    assert isinstance(got.split, Threshold)
    branches = place.branches(got.split)
    alike = got.to == due.to and branches == place.branches(due.split)
    return alike and misplaced(place, got.split, branches) is None


def _shared_and_matched(
    place: Place, rule: Rule, one: Surrogate
) -> tuple[list[Fraction], Fraction]:
    """The shared weight on each of a surrogate's branches, and its agreement."""
    taken, branches = taken_by(place.sample, rule.split), place.branches(one.split)
    shared = [place.sample.weight(i for i in rows if i in taken) for rows in branches]
    matched = (i for rows, child in zip(branches, one.to) for i in rows if taken.get(i) == child)
    return shared, place.sample.weight(matched)


def within_rounding(place: Place, rule: Rule, shown: Sequence[Surrogate]) -> bool:
    """Whether inexact weights could have turned the right surrogates into these."""
    slack, bar = place.weight_slack, max(known_weights(place, rule.split))
    got, due = (
        [_shared_and_matched(place, rule, s) for s in side] for side in (shown, rule.surrogates)
    )
    sides = (side for shared, _ in got + due for side in shared)
    pairs = zip_longest((a for _, a in got), (a for _, a in due), fillvalue=bar)
    at_size_rule = any(abs(side - 2 * place.problem.unit) <= slack for side in sides)
    return slack > 0 and (at_size_rule or all(abs(a - b) <= slack for a, b in pairs))


def _says(place: Place, rule: Rule, one: Surrogate | None) -> str:
    if one is None:
        return "none"
    agreement = words.figure(float(_shared_and_matched(place, rule, one)[1]))
    return f"{words.question(place.problem, one.split)} to {list(one.to)} (agreement {agreement})"


def wrong_surrogate(
    place: Place, rule: Rule, shown: Sequence[Surrogate]
) -> tuple[Complaint, bool] | None:
    """The first surrogate that differs, and whether a discrete one is involved."""
    for rank, (got, due) in enumerate(zip_longest(shown, rule.surrogates), start=1):
        if _same(place, got, due):
            continue
        same_attribute = got and due and got.split.attribute == due.split.attribute
        clause = "S3" if same_attribute else "S4" if shown else "S1"
        if got and isinstance(got.split, Threshold):
            small = min(_shared_and_matched(place, rule, got)[0]) < 2 * place.problem.unit
            clause = "S2" if small else clause
        has, needs = _says(place, rule, got), _says(place, rule, due)
        says = f"has {has} as surrogate {rank}, where {needs} is due"
        discrete = any(one and isinstance(one.split, Groups) for one in (got, due))
        return ("surrogates", clause, says), discrete
    return None
