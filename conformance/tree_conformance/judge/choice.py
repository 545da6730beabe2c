"""Checking what a node chose: to stop, or which split to make."""

from dataclasses import replace

from reference_tree.grow import is_pure

from ..dialects.limits import Limit, leaf_limit
from ..dialects.offers import Offer, limit_for, penalty, plain_gain, separable
from ..dialects.place import Place
from ..dialects.ranking import Choices, Rated, gains_nothing, rate
from ..dialects.splits import Groups, Threshold
from . import words
from .shapes import Complaint
from .trees import splits_for


def _side(offer: Offer) -> str:
    return {None: "", 0: " with gaps first"}.get(offer.missing_to, " with gaps second")


def _best(place: Place, right: Choices) -> tuple[Rated, str]:
    best = max(right.splits, key=lambda rated: rated.score)
    asked = words.question(place.problem, splits_for(place, best.offer)[0]) + _side(best.offer)
    return best, f"{asked} {_measure(place)[1]} {words.figure(best.score)}"


def _measure(place: Place) -> tuple[str, str]:
    ratio = place.problem.criterion in ("gain-ratio", "c4.5")
    return ("gain ratio", "has") if ratio else ("gain", "gains")


def _discounted(place: Place, offer: Offer) -> bool:
    return place.problem.profile.gap_score == "rho" and bool(place.gaps(offer.attribute))


def stopped_early(place: Place, right: Choices) -> Complaint:
    """For a leaf where a split was due."""
    best, says = _best(place, right)
    sizes = sorted(map(place.sample.weight, best.offer.branches))
    clause = "D4"
    if 0 < sizes[-2] == place.problem.limit and "min_leaf_weight" in place.problem.request.options:
        clause = "D6"
    elif place.depth + 1 == place.problem.max_depth:
        clause = "D5"
    return "leaf", clause, f"is a leaf, but {says}"


def went_on(place: Place) -> Complaint:
    """For a split where a leaf was due."""
    if is_pure(place.sample):
        return "split", "D4", "was split, though its rows all have one class"
    return (
        "split",
        "D5",
        f"was split at depth {place.depth}, with max_depth {place.problem.max_depth}",
    )


def _limit(place: Place, offer: Offer) -> Limit | None:
    return limit_for(place, offer.attribute, offer.known, leaf_limit(place, place.problem.limit))


def rated(place: Place, offer: Offer) -> Rated:
    """The profile's score of any split, right or wrong."""
    limit = _limit(place, offer)
    gain = plain_gain(place, list(map(place.estimator.counts, offer.scored_branches(place))))
    charge = penalty(place, offer.attribute, offer.known, limit) if limit else 0.0
    return rate(place, replace(offer, gain=gain, penalty=charge))


def _too_small(place: Place, offer: Offer) -> bool:
    limit = _limit(place, offer)
    branches = offer.scored_branches(place)
    return not limit or limit.reached_by(sum(map(limit.size, rows)) for rows in branches) is False


def wrong_split(place: Place, split: Threshold | Groups, own: Rated, right: Choices) -> Complaint:
    """Why a well-formed split is not among the right ones."""
    problem, offer = place.problem, own.offer
    asked = f"split on {words.question(problem, split)}{_side(offer)}"
    if _too_small(place, offer):
        weights = words.figures(float(place.sample.weight(rows)) for rows in offer.branches)
        limit = words.figure(float(problem.limit))
        clause = "D6" if "min_leaf_weight" in problem.request.options else "D7"
        return "split", clause, f"{asked}, with known weights {weights} against a limit of {limit}"
    if isinstance(split, Threshold) and all(offer.branches):
        ends = offer.branches[0][-1], offer.branches[1][0]
        if separable(place, offer.attribute, *ends) is False:
            return "split", "C2", f"{asked}, between values within the profile's least gap"
    if problem.profile.zero_gain == "stop" and gains_nothing(place, offer):
        return "split", "D4", f"{asked}, whose exact gain is zero"
    asked += f" ({_measure(place)[0]} {words.figure(own.score)})"
    if not right.splits:
        return "split", "D4", f"{asked}, but no split qualifies"
    best, says = _best(place, right)
    gappy = _discounted(place, offer) or _discounted(place, best.offer)
    return "split", "F2" if gappy else "C7", f"{asked}, but {says}"


def wrong_gain(place: Place, reported: float, own: Rated) -> Complaint | None:
    if abs(reported - own.score) <= own.slack:
        return None
    clause = "F2" if _discounted(place, own.offer) else "C6"
    got, due = words.figure(reported), words.figure(own.score)
    return "gain", clause, f"reports a {_measure(place)[0]} of {got}, but its split has {due}"
