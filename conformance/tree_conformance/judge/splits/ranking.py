"""Which splits a right learner may take at a node, and whether it may stop there.

A learner's own figures are rounded, so "the best split" is a set. Each candidate's score is a
range, and a candidate is `sure` unless rounding may have hidden it, as when it only just meets the
leaf limit. The bar is the highest score that some sure candidate reaches at its worst. Every split
whose score reaches the bar is right, and so is a leaf if the bar is not above zero.

Attributes are ranked in two steps, each attribute's best split and then the best attribute, because
C4.5 picks by gain in the first and by gain ratio in the second. The rules of stopping come last,
and only take splits away or allow a leaf.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from math import inf, log2

from reference_tree.arithmetic import TOLERANCE

from ...clauses import Clause
from ...engine import score
from ..table.node import Node
from .candidates import Candidate, candidates, cuts_of, separable
from .early import gains_too_little, too_light
from .limits import Limit, leaf_limit, limit_for


@dataclass(frozen=True)
class Rated:
    """A candidate under the profile's score. A learner's own figure lies within `slack` of it."""

    candidate: Candidate
    gain: float
    score: float
    slack: float


@dataclass(frozen=True)
class Choices:
    """What is right at one node."""

    splits: list[Rated]
    may_stop: bool
    rule: Clause = "D4"
    """The clause by which it may stop."""

    @property
    def best(self) -> Rated:
        """The best split that a learner cannot have overlooked by rounding."""
        return max(self.splits, key=lambda one: (one.candidate.sure, one.score))


def _split_information(node: Node, candidate: Candidate) -> float:
    gaps = node.rows.gaps(candidate.attribute) if candidate.missing_to is None else []
    *branches, rest = (sum(node.sweep.counts(r)) for r in [*candidate.scored_branches(node), gaps])
    sizes = node.problem.profile.split_information.sizes(branches, rest)
    return max(-sum(size * log2(size) for size in sizes if size), 1e-100)


def penalty(node: Node, attribute: int, limit: Limit) -> float:
    """What the criterion charges an attribute before comparing it."""
    problem, rule = node.problem, node.problem.profile.cut_penalty
    charged = problem.criterion.filtered or rule.on
    if not (charged and problem.table.attributes[attribute].continuous):
        return 0.0
    known = node.rows.known(attribute)
    cuts = cuts_of(node, attribute, known, limit, -inf)
    count = sum(separable(node, attribute, *known[p : p + 2]) is not False for _, p, _ in cuts)
    return rule.charge(count, node.rows.weight())


def rate(node: Node, candidate: Candidate, charge: float) -> Rated:
    """The profile's score of a candidate."""
    rule = node.problem.profile.gap_score
    gain, divisor = rule.rate(candidate.gain, node.sweep, candidate.branches, candidate.attribute)
    gain = gain / divisor - charge
    slack = node.tolerance_at(gain) / divisor
    if node.ranks_by_ratio:
        information = _split_information(node, candidate)
        return Rated(candidate, gain, gain / information, slack / min(1, information))
    return Rated(candidate, gain, gain, slack)


def gains_nothing(node: Node, candidate: Candidate) -> bool:
    """Whether a split's exact gain is zero. A zero that rounding made positive is still zero."""
    if loss := node.problem.loss:
        tallies = map(node.rows.tally, filter(None, candidate.scored_branches(node)))
        return candidate.gain <= node.tolerance and loss.gains_nothing(list(tallies))
    if not (criterion := node.problem.criterion.exact):
        return candidate.gain < -node.tolerance or not candidate.gain
    if candidate.gain > node.sweep.error:
        return False
    branches = list(map(node.rows.tally, candidate.scored_branches(node)))
    # Gini is quick, is zero just when entropy's gain is, and otherwise gains no more than it.
    if not (least := score(branches, node.rows.size, "gini")) or least > TOLERANCE:
        return not least
    return score(branches, node.rows.size, criterion) <= TOLERANCE


def _best_of(node: Node, attribute: int, limit: Limit, floor: float) -> list[Rated]:
    """The splits that a right learner may take as this attribute's best."""
    listed = candidates(node, attribute, limit, floor)
    if node.ranks_by_ratio and node.problem.profile.ratio_picks.cuts:
        charge = penalty(node, attribute, limit)
        rated = [rate(node, candidate, charge) for candidate in listed]
        bar = max((r.score - r.slack for r in rated if r.candidate.sure), default=-inf)
        return [r for r in rated if r.score >= bar]
    best = []
    for candidate in listed:
        if candidate.gain < floor:
            break
        best.append(candidate)
        if candidate.sure:
            floor = max(floor, below(node, candidate.gain))
    charge = penalty(node, attribute, limit) if best else 0.0
    return [rate(node, candidate, charge) for candidate in best]


def below(node: Node, gain: float) -> float:
    """The least gain that ties with this one."""
    return gain - node.tolerance_at(gain)


def ranks_by_gain(node: Node) -> bool:
    """Whether a candidate's gain alone ranks it, so that one below the best needs no look."""
    profile, criterion = node.problem.profile, node.problem.criterion
    altered = criterion.ratio or profile.cut_penalty.on or profile.mean_gain_filter.on
    return profile.gap_score.keeps_order and not altered


def _attributes(node: Node, least: Fraction, floor: float) -> Iterator[list[Rated]]:
    usual, by_gain = leaf_limit(node, least), ranks_by_gain(node)
    heavy_enough = node.rows.size >= 2 * usual.least_parts
    for attribute in range(len(node.rows.table.attributes)) if heavy_enough else ():
        limit = limit_for(node, attribute, least, usual)
        if limit and (best := _best_of(node, attribute, limit, floor)):
            yield best
            if by_gain:
                floor = max([floor, *(below(node, r.gain) for r in best if r.candidate.sure)])


def _mean_gain(node: Node, attributes: list[list[Rated]]) -> tuple[float, float]:
    """The least gain that may compete, and the least that must."""
    rule = node.problem.profile.mean_gain_filter
    if not (node.problem.criterion.filtered or rule.on):
        return -inf, -inf
    certain: list[list[float]] = []
    uncertain: list[list[float]] = []
    for rated in attributes:
        attribute, gains = rated[0].candidate.attribute, [r.gain for r in rated]
        # A cut that does not cover its penalty makes the attribute unusable.
        needed = 0 if node.rows.table.attributes[attribute].continuous else -inf
        if rule.counts(node.rows, attribute) and max(gains) > needed + node.tolerance / 2:
            sure = any(r.candidate.sure for r in rated) and min(gains) > needed + 2 * node.tolerance
            (certain if sure else uncertain).append(gains)
    lows = _means([min(gains) for gains in certain], sorted(map(min, uncertain)))
    highs = _means([max(gains) for gains in certain], sorted(map(max, uncertain), reverse=True))
    least, most = min(lows) - node.tolerance, max(highs) + node.tolerance
    return least - rule.below_mean, most - rule.below_mean


def _means(certain: list[float], uncertain: list[float]) -> list[float]:
    """The mean as each uncertain gain joins in. With no gain in it, nothing may compete."""
    members = (certain + uncertain[:count] for count in range(len(uncertain) + 1))
    return [sum(gains) / len(gains) if gains else inf for gains in members]


def must_stop(node: Node) -> bool:
    depth = node.problem.max_depth
    pure = node.rows.pure and not node.problem.profile.zero_gain.free
    return pure or (depth is not None and node.depth >= depth)


def nearly_pure(node: Node) -> bool:
    epsilon = node.problem.profile.epsilon.name
    return node.rows.pure or bool(epsilon and node.errors <= epsilon)


def choices(node: Node, least: Fraction, floor: float = -inf) -> Choices:
    """What is right under a leaf limit of `least`: any split that no attribute surely beats."""
    attributes, profile = list(_attributes(node, least, floor)), node.problem.profile
    may_compete, must_compete = _mean_gain(node, attributes)
    sure = (
        min(r.score - r.slack for r in rated)
        for rated in attributes
        if any(r.candidate.sure for r in rated) and all(r.gain >= must_compete for r in rated)
    )
    bar = max(sure, default=-inf)
    splits = [
        r
        for rated in attributes
        for r in rated
        if r.score >= max(bar, -r.slack)
        and r.gain >= may_compete
        and (profile.zero_gain.splits or not gains_nothing(node, r.candidate))
    ]
    right = Choices(splits, may_stop=bar <= 0 or nearly_pure(node) or not splits)
    if profile.stopping.adds:
        right = _stopped(right, "D4", [_stops_by_own_rule(node, r) for r in splits])
    return within_limits(node, right)


def within_limits(node: Node, right: Choices) -> Choices:
    """[T1] [T2] What is left of some choices under a least weight to split, and a least gain."""
    profile = node.problem.profile
    if profile.min_split_weight.number:
        right = _stopped(right, "T1", [too_light(node)] * len(right.splits))
    if profile.min_gain.number:
        right = _stopped(
            right, "T2", [gains_too_little(node, r.gain, r.slack) for r in right.splits]
        )
    return right


def _stopped(right: Choices, rule: Clause, stops: list[bool | None]) -> Choices:
    """The choices under one more rule, given whether it stops each split. None is either way."""
    kept = [rated for rated, stopped in zip(right.splits, stops) if not stopped]
    if right.may_stop or all(stopped is False for stopped in stops):
        return Choices(kept, right.may_stop, right.rule)
    return Choices(kept, may_stop=True, rule=rule)


def _stops_by_own_rule(node: Node, rated: Rated) -> bool | None:
    """Whether a maintainer's own rule stops a split. None if the score's rounding decides."""
    rule, weights, rows = node.problem.profile.stopping, node.class_weights, len(node.rows.parts)
    low, high = (rule.stops(weights, rows, rated.score + side * rated.slack) for side in (-1, 1))
    return bool(low) if low == high else None
