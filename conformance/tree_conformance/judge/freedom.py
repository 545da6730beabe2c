"""What is right at a node once free decisions are allowed for."""

from collections.abc import Iterator
from fractions import Fraction
from math import inf
from typing import Final

from reference_tree.arithmetic import exact

from ..dialects.settings import Freedom
from ..dialects.stopping import LimitOf
from .limits import Limit, leaf_limit
from .offers import Offer, offers
from .place import Place
from .ranking import Choices, Rated, choices, gains_nothing, must_stop, nearly_pure, ranks_by_gain

PLAINLY_LEARNABLE: Final = 200
"""Law 4 holds from so many rows up."""


def gaps_are_free(place: Place) -> bool:
    """Whether the learner's own way with gaps decides what is admissible here, and what gains."""
    return place.problem.profile.gap_score.free and place.has_gaps


def open_limit(place: Place) -> Limit:
    return leaf_limit(place, Fraction(0) if gaps_are_free(place) else place.problem.limit)


def may_gain_nothing(place: Place) -> bool:
    return place.problem.profile.zero_gain.splits or gaps_are_free(place)


def every_offer(place: Place) -> Iterator[Offer]:
    """All that a free choice may take."""
    limit = open_limit(place)
    for j in range(len(place.rows.table.attributes)):
        found = offers(place, j, limit)
        yield from (o for o in found if may_gain_nothing(place) or not gains_nothing(place, o))


def mending(place: Place) -> Offer | None:
    """A split that mends a training error, and so gains something by any score."""
    for offer in () if nearly_pure(place) else every_offer(place):
        tallies = list(map(place.rows.tally, offer.scored_branches(place)))
        mended = sum(map(max, tallies)) - max(map(sum, zip(*tallies)))
        if offer.sure and mended / place.rows.size > 100 * place.tolerance:
            return offer
    return None


def own_limits(place: Place, offer: Offer) -> list[Fraction]:
    """The leaf limits to judge a split by. If that is free, the highest that the split meets."""
    profile = place.problem.profile
    if not profile.min_leaf_weight.free:
        return [place.problem.limit]
    size, one = profile.limit_counts.ruler(place.rows)
    highest = Fraction(sorted(sum(map(size, b)) for b in offer.scored_branches(place))[-2], one)
    if ranks_by_gain(place) and not profile.side_limit.on:
        return [highest]
    # Under gain ratio a higher limit can bring out a stronger rival, so lower ones count too.
    named = place.problem.request.options.get("min_leaf_weight", 0)
    lower = {place.problem.unit, *map(exact, (named, *LimitOf.tried))}
    return [highest, *sorted(least for least in lower if least < highest)]


def _under_any_limit(place: Place) -> list[Rated]:
    limits = sorted({least for offer in every_offer(place) for least in own_limits(place, offer)})
    found = [one for least in limits for one in choices(place, least).splits]
    return list({repr(one.offer.key(place)): one for one in found}.values())


def all_choices(place: Place) -> Choices:
    """Everything that a learner may do here, for when its tree is not seen."""
    if must_stop(place):
        return Choices([], may_stop=True)
    profile, excuses = place.problem.profile, place.excuses
    stops = Freedom.STOP in excuses or (profile.max_depth.free and place.depth > 0)
    if Freedom.CHOICE in excuses:
        ranked = sorted(every_offer(place), key=lambda offer: -offer.gain)
        return Choices([Rated(o, o.gain, o.gain, inf) for o in ranked], stops or not mending(place))
    if profile.min_leaf_weight.free:
        return Choices(_under_any_limit(place), may_stop=True)
    right = choices(place, place.problem.limit)
    return Choices(right.splits, right.may_stop or stops)


def _clearly_apart(place: Place, j: int, halves: list[list[int]]) -> bool:
    """No tolerance or precision merges the two values."""
    if not place.rows.table.attributes[j].continuous:
        return True
    low, high = (place.problem.number(half[0], j) for half in halves)
    return 1000 * (high - low) > 1 + abs(low) and max(-low, high) < 1e30


def perfect_column(place: Place) -> int | None:
    """[Law 4] A column whose two values part the node's many rows perfectly, half and half."""
    rows, labels = place.rows, place.rows.table.labels
    enough = max(PLAINLY_LEARNABLE, 2 * float(place.problem.limit))
    if 2 * max(rows.class_parts) != rows.size or min(len(rows.parts), place.weight) < enough:
        return None
    for j in () if place.has_gaps else range(len(rows.orders)):
        halves = rows.grouped(j, rows.known(j))
        pure = [len({labels[i] for i in half}) for half in halves] == [1, 1]
        if pure and len(halves[0]) == len(halves[1]) and _clearly_apart(place, j, halves):
            return j
    return None
