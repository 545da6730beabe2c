"""Each attribute's best splits at a node. `ranking` then compares the attributes."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from operator import add
from typing import Final

from ..errors import Undecided
from . import c45
from .limits import Limit, leaf_limit
from .place import Place

MOST_GROUPED_VALUES: Final = 12


@dataclass(frozen=True)
class Offer:
    """A way to divide a node's rows by one attribute."""

    attribute: int
    branches: list[list[int]]
    """The rows that know the attribute, by branch, in order of value."""
    missing_to: int | None = None
    """The branch that the rows with a gap join for scoring, where the profile tries each."""
    gain: float = 0.0
    """Rho x gain; or the plain gain of all the rows, where `missing_to` places the gaps."""
    sure: bool = True
    """False if a right learner may not see it, as when it meets the limit only within rounding."""
    penalty: float = 0.0

    @property
    def known(self) -> list[int]:
        return [i for rows in self.branches for i in rows]

    def key(self, place: Place) -> object:
        """Equal for offers that divide the rows alike."""
        if place.sample.table.attributes[self.attribute].continuous:
            return self.attribute, self.missing_to, len(self.branches[0])
        return self.attribute, self.missing_to, self.branches

    def scored_branches(self, place: Place) -> list[list[int]]:
        """The rows that count towards each branch's score and size."""
        gaps = [] if self.missing_to is None else place.gaps(self.attribute)
        return [rows + gaps * (b == self.missing_to) for b, rows in enumerate(self.branches)]


def plain_gain(place: Place, branches: list[list[float]]) -> float:
    """The gain of branches given as `Estimator.counts`, discounted by their share of the node."""
    return sum(map(place.purity, branches)) - place.purity([sum(c) for c in zip(*branches)])


def separable(place: Place, attribute: int, low_row: int, high_row: int) -> bool | None:
    """Whether two rows' values are further apart than the least gap. None if rounding decides."""
    problem = place.problem
    if not problem.least_gap or problem.table.ranks[attribute][high_row] < 0:
        return True
    low, high = problem.number(low_row, attribute), problem.number(high_row, attribute)
    if float(high) - float(low) > 2 * problem.profile.least_gap + abs(float(high)) * 1e-6:
        return True
    excess = high - low - problem.least_gap
    return None if abs(excess) <= problem.rounding(low, high) else excess > 0


def limit_for(place: Place, attribute: int, known: list[int], usual: Limit) -> Limit | None:
    """The limit on this attribute's branches. None if it may not be split on at all."""
    if place.problem.criterion == "c4.5" and place.sample.table.attributes[attribute].continuous:
        return c45.side_limit(place, known)
    return usual


def _cuts(
    place: Place, attribute: int, rows: list[int], limit: Limit, floor: float
) -> list[tuple[float, int, bool]]:
    """(gain, position, surely admissible) for the cuts of sorted rows that gain `floor` or more."""
    rank = place.sample.table.ranks[attribute]
    after, before = place.estimator.cuts(rows)
    floor += before
    if max(after, default=-math.inf) < floor:
        return []
    maybe, sure = limit.cuts(rows)
    return [
        (after[p] - before, p, p in sure)
        for p in maybe
        if after[p] >= floor and 0 <= rank[rows[p]] != rank[rows[p + 1]]
    ]


def _cut_offers(
    place: Place, attribute: int, known: list[int], gaps: list[int], limit: Limit, floor: float
) -> Iterator[Offer]:
    """Best first. Gaps that are tried on each side are sorted to one end, then to the other."""
    orders = {1: known + gaps, 0: gaps + known} if gaps else {None: known}
    cuts = [
        (gain, p + 1 - len(gaps) * (side == 0), side, sure)
        for side, rows in orders.items()
        for gain, p, sure in _cuts(place, attribute, rows, limit, floor)
    ]
    for gain, low, side, sure in sorted(cuts, key=lambda cut: -cut[0]):
        apart = low == len(known) or separable(place, attribute, known[low - 1], known[low])
        if apart is not False:
            yield Offer(attribute, [known[:low], known[low:]], side, gain, sure and bool(apart))


def _two_groups(place: Place, values: list[list[int]]) -> Iterator[tuple[list[list[int]], bool]]:
    """Each way to put the values in two groups, and whether the learner surely tries it."""
    table, count = place.sample.table, len(values)
    if count > MOST_GROUPED_VALUES:
        raise Undecided(f"an attribute has more than {MOST_GROUPED_VALUES} values to group")
    # With two classes, sorting by class share finds the best groups, but for the leaf limit.
    in_order = place.problem.profile.discrete == "sorted-groups" and len(set(table.labels)) == 2
    first = table.labels[values[0][0]]
    share = [Fraction(parts[first], sum(parts)) for parts in map(place.sample.class_parts, values)]
    for mask in range(2, 2**count, 2):
        sides = [[v for v in range(count) if mask >> v & 1 == side] for side in (0, 1)]
        a, b = ([share[v] for v in side] for side in sides)
        yield sides, not in_order or max(a) < min(b) or max(b) < min(a)


def _value_offers(
    place: Place, attribute: int, known: list[int], gaps: list[int], limit: Limit
) -> Iterator[Offer]:
    """Best first."""
    values = place.sample.grouped(attribute, known)
    if len(values) < 2:
        return
    multiway = place.problem.profile.discrete == "multiway"
    ways = [([[v] for v in range(len(values))], True)] if multiway else _two_groups(place, values)
    tallies = [
        [*place.estimator.counts(rows), sum(map(limit.size, rows))] for rows in [*values, gaps]
    ]
    found = []
    for sides, tried in ways:
        for to in range(len(sides)) if gaps else [None]:
            sums = [_summed(tallies, side + [-1] * (b == to)) for b, side in enumerate(sides)]
            reached = limit.reached_by(int(branch.pop()) for branch in sums)
            if reached is not False:
                found.append((plain_gain(place, sums), sides, to, tried and bool(reached)))
    for gain, sides, to, sure in sorted(found, key=lambda way: -way[0]):
        yield Offer(attribute, [[i for v in s for i in values[v]] for s in sides], to, gain, sure)


def _summed(tallies: list[list[float]], members: list[int]) -> list[float]:
    total = list(tallies[members[0]])
    for member in members[1:]:
        total = list(map(add, total, tallies[member]))
    return total


def penalty(place: Place, attribute: int, known: list[int], limit: Limit) -> float:
    """What the criterion charges an attribute before comparing it."""
    if place.problem.criterion != "c4.5" or not place.sample.table.attributes[attribute].continuous:
        return 0.0
    cuts = _cuts(place, attribute, known, limit, -math.inf)
    count = sum(separable(place, attribute, *known[p : p + 2]) is not False for _, p, _ in cuts)
    return c45.penalty(place, max(count, 1))


def _best_of(place: Place, attribute: int, usual: Limit, floor: float) -> list[Offer]:
    known = place.sample.known(attribute)
    if not known or not (limit := limit_for(place, attribute, known, usual)):
        return []
    tried = place.problem.profile.gap_score == "each-side" and len(known) < len(place.sample.parts)
    gaps = place.gaps(attribute) if tried else []
    if place.sample.table.attributes[attribute].continuous:
        ranked = _cut_offers(place, attribute, known, gaps, limit, floor)
    else:
        ranked = _value_offers(place, attribute, known, gaps, limit)
    best = []
    for offer in ranked:
        if offer.gain < floor:
            break
        best.append(offer)
        if offer.sure:
            floor = max(floor, offer.gain - place.tolerance)
    if best and (charge := penalty(place, attribute, known, limit)):
        return [replace(offer, penalty=charge) for offer in best]
    return best


def offers(place: Place) -> list[list[Offer]]:
    """Per attribute, the splits that a right learner may take as that attribute's best."""
    problem, floor, found = place.problem, -math.inf, []
    usual = leaf_limit(place, problem.limit)
    # Where gain alone ranks the attributes, one that cannot reach the best so far needs no search.
    by_gain = problem.criterion in ("gini", "entropy")
    by_gain &= problem.profile.gap_score in ("rho", "each-side")
    for attribute in range(len(problem.table.attributes)):
        if best := _best_of(place, attribute, usual, floor):
            found.append(best)
            if by_gain:
                floor = max([floor, *(o.gain - place.tolerance for o in best if o.sure)])
    return found
