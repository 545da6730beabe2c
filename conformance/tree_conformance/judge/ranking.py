"""Which splits a right learner may take at a node, and whether it may stop there."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from math import inf, log2

from reference_tree.arithmetic import TOLERANCE
from reference_tree.fast.scores import score

from .limits import Limit, leaf_limit, limit_for
from .offers import Offer, cuts_of, offers, separable
from .place import Place


@dataclass(frozen=True)
class Rated:
    """An offer under the profile's score. A learner's own figure lies within `slack` of it."""

    offer: Offer
    gain: float
    score: float
    slack: float


@dataclass(frozen=True)
class Choices:
    """What is right at one node."""

    splits: list[Rated]
    may_stop: bool


def _split_information(place: Place, offer: Offer) -> float:
    gaps = place.rows.gaps(offer.attribute) if offer.missing_to is None else []
    *branches, rest = (sum(place.sweep.counts(r)) for r in [*offer.scored_branches(place), gaps])
    sizes = place.problem.profile.split_information.sizes(branches, rest)
    return max(-sum(size * log2(size) for size in sizes if size), 1e-100)


def penalty(place: Place, attribute: int, limit: Limit) -> float:
    """What the criterion charges an attribute before comparing it."""
    problem, rule, known = (
        place.problem,
        place.problem.profile.cut_penalty,
        place.rows.known(attribute),
    )
    if (
        not (problem.criterion.filtered or rule.on)
        or not problem.table.attributes[attribute].continuous
    ):
        return 0.0
    cuts = cuts_of(place, attribute, known, limit, -inf)
    count = sum(separable(place, attribute, *known[p : p + 2]) is not False for _, p, _ in cuts)
    return rule.charge(count, place.rows.weight())


def rate(place: Place, offer: Offer, charge: float) -> Rated:
    """The profile's score of an offer."""
    rule = place.problem.profile.gap_score
    gain, divisor = rule.rate(offer.gain, place.sweep, offer.branches, offer.attribute)
    gain, slack = gain / divisor - charge, place.tolerance / divisor
    if place.ranks_by_ratio:
        information = _split_information(place, offer)
        return Rated(offer, gain, gain / information, slack / min(1, information))
    return Rated(
        offer, gain, gain, slack if place.problem.criterion.exact else slack * max(1, gain)
    )


def gains_nothing(place: Place, offer: Offer) -> bool:
    """Decided exactly: a zero that rounding made positive is still zero."""
    if not (criterion := place.problem.criterion.exact):
        return offer.gain < -place.tolerance or not offer.gain
    if offer.gain > place.sweep.error:
        return False
    branches = list(map(place.rows.tally, offer.scored_branches(place)))
    # Gini is quick, is zero just when entropy's gain is, and otherwise gains no more than it.
    if not (least := score(branches, place.rows.size, "gini")) or least > TOLERANCE:
        return not least
    return score(branches, place.rows.size, criterion) <= TOLERANCE


def _best_of(place: Place, attribute: int, limit: Limit, floor: float) -> list[Rated]:
    """The splits that a right learner may take as this attribute's best."""
    listed = offers(place, attribute, limit, floor)
    if place.ranks_by_ratio and place.problem.profile.ratio_picks.cuts:
        charge = penalty(place, attribute, limit)
        rated = [rate(place, offer, charge) for offer in listed]
        bar = max((r.score - r.slack for r in rated if r.offer.sure), default=-inf)
        return [r for r in rated if r.score >= bar]
    best = []
    for offer in listed:
        if offer.gain < floor:
            break
        best.append(offer)
        if offer.sure:
            floor = max(floor, below(place, offer.gain))
    charge = penalty(place, attribute, limit) if best else 0.0
    return [rate(place, offer, charge) for offer in best]


def below(place: Place, gain: float) -> float:
    """The least gain that ties with this one."""
    return gain - place.tolerance * (1 if place.problem.criterion.exact else max(1, gain))


def ranks_by_gain(place: Place) -> bool:
    """Whether an offer's gain alone ranks it, so that one below the best needs no look."""
    profile, criterion = place.problem.profile, place.problem.criterion
    altered = criterion.ratio or profile.cut_penalty.on or profile.mean_gain_filter.on
    return profile.gap_score.keeps_order and not altered


def _attributes(place: Place, least: Fraction, floor: float) -> Iterator[list[Rated]]:
    usual, by_gain = leaf_limit(place, least), ranks_by_gain(place)
    heavy_enough = place.rows.size >= 2 * usual.least_parts
    for attribute in range(len(place.rows.table.attributes)) if heavy_enough else ():
        limit = limit_for(place, attribute, least, usual)
        if limit and (best := _best_of(place, attribute, limit, floor)):
            yield best
            if by_gain:
                floor = max([floor, *(below(place, r.gain) for r in best if r.offer.sure)])


def _mean_gain(place: Place, attributes: list[list[Rated]]) -> tuple[float, float]:
    """The least gain that may compete, and the least that must."""
    rule = place.problem.profile.mean_gain_filter
    if not (place.problem.criterion.filtered or rule.on):
        return -inf, -inf
    certain: list[list[float]] = []
    uncertain: list[list[float]] = []
    for rated in attributes:
        attribute, gains = rated[0].offer.attribute, [r.gain for r in rated]
        # A cut that does not cover its penalty makes the attribute unusable.
        needed = 0 if place.rows.table.attributes[attribute].continuous else -inf
        if rule.counts(place.rows, attribute) and max(gains) > needed + place.tolerance / 2:
            sure = any(r.offer.sure for r in rated) and min(gains) > needed + 2 * place.tolerance
            (certain if sure else uncertain).append(gains)
    lows = _means([min(gains) for gains in certain], sorted(map(min, uncertain)))
    highs = _means([max(gains) for gains in certain], sorted(map(max, uncertain), reverse=True))
    return min(lows) - rule.below_mean - place.tolerance, max(
        highs
    ) - rule.below_mean + place.tolerance


def _means(certain: list[float], uncertain: list[float]) -> list[float]:
    """The mean as each uncertain gain joins in. With no gain in it, nothing may compete."""
    members = (certain + uncertain[:count] for count in range(len(uncertain) + 1))
    return [sum(gains) / len(gains) if gains else inf for gains in members]


def must_stop(place: Place) -> bool:
    depth = place.problem.max_depth
    pure = place.rows.pure and not place.problem.profile.zero_gain.free
    return pure or (depth is not None and place.depth >= depth)


def nearly_pure(place: Place) -> bool:
    return place.rows.pure or bool(
        place.problem.epsilon and place.training_errors <= place.problem.epsilon
    )


def choices(place: Place, least: Fraction, floor: float = -inf) -> Choices:
    """Under a leaf limit of `least`, a split is right unless an attribute surely offers better."""
    attributes, profile = list(_attributes(place, least, floor)), place.problem.profile
    may_compete, must_compete = _mean_gain(place, attributes)
    sure = (
        min(r.score - r.slack for r in rated)
        for rated in attributes
        if any(r.offer.sure for r in rated) and all(r.gain >= must_compete for r in rated)
    )
    bar = max(sure, default=-inf)
    splits = [
        r
        for rated in attributes
        for r in rated
        if r.score >= max(bar, -r.slack)
        and r.gain >= may_compete
        and (profile.zero_gain.splits or not gains_nothing(place, r.offer))
    ]
    may_stop = bar <= 0 or nearly_pure(place) or not splits
    return (
        _by_own_rule(place, splits, may_stop)
        if profile.stopping.adds
        else Choices(splits, may_stop)
    )


def _by_own_rule(place: Place, splits: list[Rated], may_stop: bool) -> Choices:
    """The rule is asked on both sides of each score, since rounding may decide it."""
    rule, weights, rows = place.problem.profile.stopping, place.class_weights, len(place.rows.parts)
    stops = [
        [rule.stops(weights, rows, r.score + side * r.slack) for side in (-1, 1)] for r in splits
    ]
    kept = [r for r, asked in zip(splits, stops) if not all(asked)]
    return Choices(kept, may_stop or any(map(any, stops)))
