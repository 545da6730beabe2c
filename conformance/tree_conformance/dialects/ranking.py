"""Which splits a right learner may take at a node, and whether it may stop there."""

from collections.abc import Callable
from dataclasses import dataclass
from math import inf, log2
from typing import Final

from reference_tree.arithmetic import TOLERANCE
from reference_tree.gain import score
from reference_tree.grow import at_max_depth, is_pure

from . import c45
from .offers import Offer, offers, plain_gain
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


def _rho(place: Place, offer: Offer) -> float:
    return sum(sum(place.estimator.counts(rows)) for rows in offer.branches)


def _shared_first(place: Place, offer: Offer) -> tuple[float, float]:
    gaps, rho = place.estimator.counts(place.gaps(offer.attribute)), _rho(place, offer)
    branches = [place.estimator.counts(rows) for rows in offer.branches]
    filled = [[n + gap * sum(known) / rho for n, gap in zip(known, gaps)] for known in branches]
    return plain_gain(place, filled), 1.0


GAP_SCORES: Final[dict[str, Callable[[Place, Offer], tuple[float, float]]]] = {
    "rho": lambda place, offer: (offer.gain, 1.0),
    "each-side": lambda place, offer: (offer.gain, 1.0),
    "known-only": lambda place, offer: (offer.gain, _rho(place, offer)),
    "shared-first": _shared_first,
}
"""An offer's gain as numerator and divisor. A small divisor magnifies rounding too."""


def split_information(place: Place, offer: Offer) -> float:
    """The entropy of the branches' sizes, where the rows with a gap count as one more branch."""
    gaps = place.gaps(offer.attribute) if offer.missing_to is None else []
    sizes = [sum(place.estimator.counts(rows)) for rows in [*offer.scored_branches(place), gaps]]
    return max(-sum(size * log2(size) for size in sizes if size), 1e-100)


def rate(place: Place, offer: Offer) -> Rated:
    """The profile's score of an offer."""
    gain, divisor = GAP_SCORES[place.problem.profile.gap_score](place, offer)
    gain, slack = gain / divisor - offer.penalty, place.tolerance / divisor
    if place.problem.criterion in ("gain-ratio", "c4.5"):
        information = split_information(place, offer)
        return Rated(offer, gain, gain / information, slack / min(1, information))
    return Rated(offer, gain, gain, slack)


def gains_nothing(place: Place, offer: Offer) -> bool:
    """Decided exactly: a zero that rounding made positive is still zero."""
    if offer.gain > place.estimator.error:
        return False
    branches = [place.sample.class_parts(rows) for rows in offer.scored_branches(place) if rows]
    # Gini is quick, is zero just when entropy's gain is, and otherwise gains no more than it.
    least = score(branches, place.sample.size())
    if least == 0 or least > TOLERANCE:
        return least == 0
    return score(branches, place.sample.size(), place.problem.impurity) <= TOLERANCE


def _mean_gain(place: Place, attributes: list[list[Rated]]) -> tuple[float, float]:
    """The least and the most that C4.5's mean gain may be, over the usable attributes."""
    certain: list[list[float]] = []
    uncertain: list[list[float]] = []
    for rated in attributes:
        attribute, gains = rated[0].offer.attribute, [r.gain for r in rated]
        # A cut that does not cover its penalty makes the attribute unusable.
        needed = 0 if place.sample.table.attributes[attribute].continuous else -inf
        if c45.enters_mean(place, attribute) and max(gains) > needed + place.tolerance / 2:
            sure = any(r.offer.sure for r in rated) and min(gains) > needed + 2 * place.tolerance
            (certain if sure else uncertain).append(gains)
    lows = _means([min(gains) for gains in certain], sorted(map(min, uncertain)))
    highs = _means([max(gains) for gains in certain], sorted(map(max, uncertain), reverse=True))
    return min(lows), max(highs)


def _means(certain: list[float], uncertain: list[float]) -> list[float]:
    """The mean as each uncertain gain joins in. With no gain in it, nothing may compete."""
    members = (certain + uncertain[:count] for count in range(len(uncertain) + 1))
    return [sum(gains) / len(gains) if gains else inf for gains in members]


def must_stop(place: Place) -> bool:
    return is_pure(place.sample) or at_max_depth(place.depth, place.problem.max_depth)


def choices(place: Place) -> Choices:
    """A split is right unless some attribute surely offers a better one."""
    if must_stop(place):
        return Choices([], may_stop=True)
    attributes = [[rate(place, offer) for offer in best] for best in offers(place)]
    may_compete = must_compete = -inf
    if place.problem.criterion == "c4.5":
        least, most = _mean_gain(place, attributes)
        may_compete = least - c45.BELOW_MEAN - place.tolerance
        must_compete = most - c45.BELOW_MEAN + place.tolerance
    bar = max(
        (
            min(r.score - r.slack for r in rated)
            for rated in attributes
            if any(r.offer.sure for r in rated) and all(r.gain >= must_compete for r in rated)
        ),
        default=-inf,
    )
    zero_allowed = place.problem.profile.zero_gain == "split"
    splits = [
        r
        for rated in attributes
        for r in rated
        if r.score >= max(bar, -r.slack)
        and r.gain >= may_compete
        and (zero_allowed or not gains_nothing(place, r.offer))
    ]
    nearly_pure = place.training_errors <= place.problem.epsilon
    return Choices(splits, may_stop=bar <= 0 or nearly_pure or not splits)
