"""Checking what a node chose: to stop, or which split to make."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Final, NamedTuple

from ..dialects.settings import Freedom
from ..protocol.splits import Question, Threshold
from . import freedom, words
from .limits import leaf_limit, limit_for
from .offers import Offer, offers, separable, tries_sides
from .place import Place
from .ranking import Choices, Rated, below, choices, gains_nothing, penalty, ranks_by_gain, rate
from .shapes import Complaint
from .trees import splits_for

_WORTH_A_ROUGH_SWEEP: Final = 24


class Wrong(NamedTuple):
    """A complaint, and the facts about it that known failures may name."""

    complaint: Complaint
    traits: dict[str, bool]


def mixed_repeats(place: Place, attributes: set[int]) -> bool:
    """Whether rows of different classes share a value of one of these attributes."""
    rows = place.rows
    return any(
        len({rows.table.labels[i] for i in same}) > 1
        for attribute in attributes
        for same in rows.grouped(attribute, rows.known(attribute))
    )


def _idle_above(place: Place, attribute: int) -> bool:
    """Whether the attribute had no split that gains at some node on the way here."""
    while place.above:
        place = place.above
        listed = offers(place, attribute, leaf_limit(place, place.problem.limit))
        best = next((offer for offer in listed if offer.sure), None)
        if best is None or gains_nothing(place, best):
            return True
    return False


def _of_rival(place: Place, right: Choices) -> dict[str, bool]:
    """The traits of the best split that the learner cannot have overlooked by rounding."""
    best = max(right.splits, key=lambda rated: (rated.offer.sure, rated.score)).offer
    lighter = sorted(map(place.rows.weight, best.scored_branches(place)))[-2]
    idle = _idle_above(place, best.attribute)
    return {"idle_above": idle, "just_meets_limit": lighter == place.problem.limit}


def _asked(place: Place, split: Question, offer: Offer) -> str:
    side = {None: "", 0: " with gaps first"}.get(offer.missing_to, " with gaps second")
    return words.question(place.rows.table.attributes, split) + side


def _best(place: Place, right: Choices) -> tuple[Rated, str]:
    best, measure = (
        max(right.splits, key=lambda rated: (rated.offer.sure, rated.score)),
        place.problem.criterion.measure,
    )
    asked = _asked(place, splits_for(place, best.offer)[0], best.offer)
    verb = "gains" if measure == "gain" else f"has a {measure} of"
    return best, f"{asked} {verb} {words.figure(best.score)}"


def _limit_clause(place: Place) -> str:
    return "D6" if "min_leaf_weight" in place.problem.request.options else "D7"


def went_on(place: Place) -> Complaint:
    """For a split where a leaf was due."""
    if place.rows.pure and not place.problem.profile.zero_gain.free:
        return "split", "D4", "was split, though its rows all have one class"
    says = f"was split at depth {place.depth}, with max_depth {place.problem.max_depth}"
    return "split", "D5", says


def unlearnt(place: Place) -> Wrong | None:
    """[Law 4] For a leaf that no rule of stopping excuses."""
    if (j := freedom.perfect_column(place)) is None:
        return None
    name, rows = words.value(place.rows.table.attributes[j].name), len(place.rows.parts)
    says = f"is a leaf, but {name} parts its {rows:,} rows perfectly, half and half"
    return Wrong(("unlearnt", "D4", says), {})


def wrong_leaf(place: Place, parents_gain: float | None) -> Wrong | None:
    """Why a node, at which stopping is not free, had to be split."""
    if Freedom.CHOICE in place.excuses:
        if (offer := freedom.mending(place)) is None:
            return None
        asked = _asked(place, splits_for(place, offer)[0], offer)
        repeats = {"mixed_repeats": mixed_repeats(place, {offer.attribute})}
        return Wrong(("leaf", "D4", f"is a leaf, but {asked} mends a training error"), repeats)
    if (right := choices(place, place.problem.limit)).may_stop:
        return None
    best, says = _best(place, right)
    clause = "D5" if place.depth + 1 == place.problem.max_depth else "D4"
    if 0 < sorted(map(place.rows.weight, best.offer.branches))[-2] == place.problem.limit:
        clause = "D6" if _limit_clause(place) == "D6" else clause
    traits = {
        "mixed_repeats": mixed_repeats(place, {r.offer.attribute for r in right.splits}),
        **_of_rival(place, right),
        "gain_equals_parents": any(
            abs(r.score - (parents_gain or 0)) <= r.slack for r in right.splits
        ),
    }
    return Wrong(("leaf", clause, f"is a leaf, but {says}"), traits)


def _barred(place: Place, split: Question, offer: Offer, least: Fraction) -> tuple[str, str] | None:
    """The clause and the reason why a split may not be made, whatever its rivals score."""
    usual = freedom.open_limit(place) if freedom.gaps_are_free(place) else leaf_limit(place, least)
    limit = limit_for(place, offer.attribute, least, usual)
    if not limit or offer.reaches(place, limit) is False:
        weights = words.figures(float(place.rows.weight(rows)) for rows in offer.branches)
        says = f"with known weights {weights} against a limit of {words.figure(float(least))}"
        return _limit_clause(place), says
    if isinstance(split, Threshold) and all(offer.branches):
        ends = offer.branches[0][-1], offer.branches[1][0]
        if separable(place, offer.attribute, *ends) is False:
            return "C2", "between values within the profile's least gap"
    if not freedom.may_gain_nothing(place) and gains_nothing(place, offer):
        return "D4", "whose exact gain is zero"
    return None


def _is_unrivalled(place: Place, offer: Offer, least: Fraction) -> bool:
    """A quick look, which settles most nodes of a large tree. False means only "look again"."""
    profile, rows = place.problem.profile, place.rows
    plain = ranks_by_gain(place) and not (profile.stopping.adds or profile.side_limit.on)
    if (
        not plain
        or len(rows.parts) < _WORTH_A_ROUGH_SWEEP
        or (tries_sides(place) and place.has_gaps)
    ):
        return False
    if not (sweep := place.problem.criterion.rough(rows)):
        return False
    floor, parts = offer.gain - sweep.error, leaf_limit(place, least).least_parts
    own = (offer.attribute, len(offer.branches[0]) - 1)
    for j, attribute in enumerate(rows.table.attributes):
        if not rows.known(j):
            continue
        if attribute.continuous:
            if any((j, p) != own for p, _ in sweep.attribute_cuts(j, parts, floor)):
                return False
        elif (j != own[0] or profile.discrete.grouped) and sweep.by_value(j) >= floor:
            return False
    return True


def _rated(place: Place, offer: Offer, least: Fraction) -> Rated:
    """The profile's score of any split, right or wrong."""
    limit = limit_for(place, offer.attribute, least, leaf_limit(place, least))
    return rate(place, offer, penalty(place, offer.attribute, limit) if limit else 0.0)


def _outscored(place: Place, split: Question, offer: Offer, least: Fraction) -> Wrong | None:
    if _is_unrivalled(place, offer, least):
        return None
    floor = below(place, below(place, offer.gain)) if ranks_by_gain(place) else float("-inf")
    right, key = choices(place, least, floor=floor), offer.key(place)
    if any(r.offer.key(place) == key for r in right.splits):
        return None
    measure, own = place.problem.criterion.measure, _rated(place, offer, least)
    asked = f"split on {_asked(place, split, offer)} ({measure} {words.figure(own.score)})"
    traits = {"mixed_repeats": mixed_repeats(place, {r.offer.attribute for r in right.splits})}
    if not right.splits:
        return Wrong(("split", "D4", f"{asked}, but no split qualifies"), traits)
    best, says = _best(place, right)
    traits |= _of_rival(place, right)
    gappy = any(place.rows.gaps(one.attribute) for one in (offer, best.offer))
    return Wrong(("split", "F2" if gappy else "C7", f"{asked}, but {says}"), traits)


def _wrong_gain(place: Place, offer: Offer, reported: float) -> Wrong | None:
    own = _rated(place, offer, place.problem.limit)
    if abs(reported - own.score) <= own.slack:
        return None
    clause = "F2" if place.rows.gaps(offer.attribute) else "C6"
    got, due = words.figure(reported), words.figure(own.score)
    says = f"reports a {place.problem.criterion.measure} of {got}, but its split has {due}"
    return Wrong(("gain", clause, says), {})


def wrong_split(place: Place, split: Question, offer: Offer, gain: float | None) -> Iterator[Wrong]:
    """What is wrong with a well-formed split. A wrong score, the likely cause, comes first."""
    offer, scored = offer.with_gain(place), Freedom.CHOICE not in place.excuses
    if scored and gain is not None and (wrong := _wrong_gain(place, offer, gain)):
        yield wrong
    found = []
    for least in freedom.own_limits(place, offer):
        if barred := _barred(place, split, offer, least):
            repeats = mixed_repeats(place, {offer.attribute})
            says = f"split on {_asked(place, split, offer)}, {barred[1]}"
            found.append(Wrong(("split", barred[0], says), {"mixed_repeats": repeats}))
        elif not scored or not (outscored := _outscored(place, split, offer, least)):
            return
        else:
            found.append(outscored)
    yield Wrong(found[0].complaint, found[0].traits | {"zero_gain": gains_nothing(place, offer)})
