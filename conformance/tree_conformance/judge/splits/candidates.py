"""The splits that each attribute offers a node. `ranking` then compares them."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from ...dialects.settings import Freedom
from ...engine import GAP
from ..table.node import Node
from .limits import Limit


@dataclass(frozen=True)
class Candidate:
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

    def key(self, node: Node) -> object:
        """Equal for candidates that divide the rows alike."""
        if not all(self.branches):
            return self.attribute
        if node.rows.table.attributes[self.attribute].continuous:
            return self.attribute, self.missing_to, len(self.branches[0])
        return self.attribute, self.missing_to, self.branches

    def scored_branches(self, node: Node) -> list[list[int]]:
        """The rows that count towards each branch's score and size."""
        if self.missing_to is None:
            return self.branches
        gaps = node.rows.gaps(self.attribute)
        return [
            rows + gaps if b == self.missing_to else rows for b, rows in enumerate(self.branches)
        ]

    def with_gain(self, node: Node) -> "Candidate":
        counts = list(map(node.sweep.counts, self.scored_branches(node)))
        return replace(self, gain=node.sweep.gain(counts))

    def is_admitted(self, node: Node) -> bool:
        """By the criterion, whatever the limits."""
        return node.problem.criterion.admits(node.rows, filter(None, self.scored_branches(node)))

    def reaches(self, node: Node, limit: Limit) -> bool | None:
        return limit.reached_by(map(limit.size_of, self.scored_branches(node)))


def separable(node: Node, attribute: int, low_row: int, high_row: int) -> bool | None:
    """Whether two rows' values are further apart than the least gap. None if rounding decides."""
    problem, rule = node.problem, node.problem.profile.least_gap
    if not (rule.number or rule.adjacent) or problem.table.ranks[attribute][high_row] == GAP:
        return True
    low, high = problem.number(low_row, attribute), problem.number(high_row, attribute)
    if float(high) - float(low) > 2 * rule.number + abs(float(high)) * 1e-6 + 1e-30:
        return True
    excess = high - low - problem.least_gap
    if excess <= 0 and Freedom.CHOICE in node.excuses:
        return None
    if rule.adjacent and _chained(node, attribute, low, high):
        return None
    return None if abs(excess) <= problem.profile.precision.rounding(low, high) else excess > 0


def _chained(node: Node, attribute: int, low: Fraction, high: Fraction) -> bool:
    """Whether every cut that is tried between two values lies between neighbouring floats."""
    profile, levels = node.problem.profile, node.problem.table.levels[attribute]
    pairs = profile.candidates.neighbours(low, high, levels)
    return all(b - a <= profile.precision.rounding(a, b) for a, b in pairs)


def cuts_of(
    node: Node, attribute: int, rows: list[int], limit: Limit, floor: float
) -> list[tuple[float, int, bool]]:
    """(gain, position, surely admissible) for the cuts of sorted rows that gain `floor` or more."""
    rank = node.rows.table.ranks[attribute]
    if not (scored := node.sweep.cuts(rows, rank, limit.least_parts, floor)):
        return []
    maybe, sure = limit.cuts(rows)
    return [(gain, p, p in sure) for p, gain in scored if p in maybe and rank[rows[p]] != GAP]


def _cut_candidates(
    node: Node, attribute: int, gaps: list[int], limit: Limit, floor: float
) -> Iterator[Candidate]:
    """Gaps that are tried on each side are sorted to one end, then to the other."""
    known = node.rows.known(attribute)
    orders = {1: known + gaps, 0: gaps + known} if gaps else {None: known}
    cuts = [
        (gain, p + 1 - (len(gaps) if side == 0 else 0), side, sure)
        for side, rows in orders.items()
        for gain, p, sure in cuts_of(node, attribute, rows, limit, floor)
    ]
    for gain, low, side, sure in sorted(cuts, key=lambda cut: -cut[0]):
        apart = low == len(known) or separable(node, attribute, known[low - 1], known[low])
        if apart is not False:
            yield Candidate(attribute, [known[:low], known[low:]], side, gain, sure and bool(apart))


def _value_candidates(
    node: Node, attribute: int, gaps: list[int], limit: Limit
) -> Iterator[Candidate]:
    values = node.rows.grouped(attribute, node.rows.known(attribute))
    if node.problem.profile.discrete.drops_light:
        values = [rows for rows in values if limit.size_of(rows) >= limit.maybe]
    rule = node.problem.profile.discrete
    groupings = list(rule.groupings(node.rows, values, node.problem.loss)) if values[1:] else []
    if gaps and rule.grouped:  # The gaps may also have a branch to themselves.
        groupings.append(([list(range(len(values))), []], True))
    counts = [node.sweep.counts(rows) for rows in [*values, gaps]]
    sizes, found = [limit.size_of(rows) for rows in [*values, gaps]], []
    for sides, tried in groupings:
        gap_sides = (b for b in range(len(sides)) if sides[b - 1] and rule.takes_gaps(sides[b - 1]))
        for to in gap_sides if gaps else [None]:
            members = [[*side, len(values)] if b == to else side for b, side in enumerate(sides)]
            reached = limit.reached_by(sum(map(sizes.__getitem__, m)) for m in members)
            if reached is not False:
                gain = node.sweep.gain([_summed(counts, m) for m in members])
                found.append((gain, sides, to, tried and bool(reached)))
    for gain, sides, to, sure in sorted(found, key=lambda way: -way[0]):
        yield Candidate(
            attribute, [[i for v in s for i in values[v]] for s in sides], to, gain, sure
        )


def _summed(tallies: Sequence[list[float]], members: list[int]) -> list[float]:
    if len(members) == 1:
        return tallies[members[0]]
    return [sum(column) for column in zip(*map(tallies.__getitem__, members))]


def tries_sides(node: Node) -> bool:
    """Whether a candidate says which branch its gaps join."""
    profile = node.problem.profile
    return profile.gap_score.tries_sides or profile.gap_training.learns_side


def candidates(
    node: Node, attribute: int, limit: Limit, floor: float = -math.inf
) -> Iterator[Candidate]:
    """An attribute's splits that may be admissible, from the highest gain down to about `floor`."""
    if not node.rows.known(attribute):
        return iter([])
    gaps = node.rows.gaps(attribute) if tries_sides(node) else []
    if node.rows.table.attributes[attribute].continuous:
        listed = _cut_candidates(node, attribute, gaps, limit, floor)
    else:
        listed = _value_candidates(node, attribute, gaps, limit)
    return (candidate for candidate in listed if candidate.is_admitted(node))
