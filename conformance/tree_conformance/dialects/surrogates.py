"""A split's surrogates: the article's, or those of rpart, whose size rule counts rows."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Final

from reference_tree.missing.surrogates import (
    Offer,
    Taken,
    cut_offer,
    offers,
    ranked,
    sent,
    taken_by,
    value_offer,
)
from reference_tree.routing import Surrogate
from reference_tree.thresholds import ByValue, Cut, Split

from .place import Place
from .splits import Groups, Threshold

_LEAST_ROWS: Final = 2


def _in_dialect(place: Place, split: Split) -> Threshold | Groups:
    if isinstance(split, ByValue):
        return Groups(split.attribute, tuple((value,) for value in split.values))
    assert isinstance(split, Cut)
    low, high = place.branches(split)
    values = (place.problem.number(i, split.attribute) for i in (low[-1], high[0]))
    return place.problem.cut(split.attribute, *values)


def _values_by_rows(
    place: Place, taken: Taken, attribute: int, shown: Sequence[Surrogate]
) -> Offer | None:
    """The article's offer, but for its size rule and for values that are evenly divided."""
    sample, plain = place.sample, value_offer(place.sample, taken, attribute)
    hint = next((s for s in shown if s.split.attribute == attribute), plain.surrogate)
    shared = [i for i in sample.known(attribute) if i in taken]
    whole, to, rows_sent = sent(sample, taken, shared), [], Counter[int]()
    for rows in sample.grouped(attribute, shared):
        weights = sent(sample, taken, rows)
        branch = hint.split.branch(sample.table.rows[rows[0]][attribute])
        liked = None if branch is None else hint.to[branch]
        # An evenly divided value follows the heavier side; if that ties too, either is right.
        to.append(max(weights, key=lambda child: (weights[child], whole[child], child == liked)))
        rows_sent[to[-1]] += len(rows)
    if sum(count >= _LEAST_ROWS for count in rows_sent.values()) < 2:
        return None
    return Offer(Surrogate(plain.surrogate.split, tuple(to)), plain.agreement)


def _offers_by_rows(place: Place, primary: Split, shown: Sequence[Surrogate]) -> Iterator[Offer]:
    taken = taken_by(place.sample, primary)
    for j, attribute in enumerate(place.sample.table.attributes):
        if j == primary.attribute:
            continue
        if attribute.continuous:
            offer = cut_offer(place.sample, taken, j, lambda row: 1, _LEAST_ROWS)
        else:
            offer = _values_by_rows(place, taken, j, shown)
        if offer:
            yield offer


def surrogates(
    place: Place, primary: Split, heaviest_weight: Fraction, shown: Sequence[Surrogate] = ()
) -> tuple[Surrogate, ...]:
    """The surrogates that the profile gives. Where it leaves a choice, `shown` is followed."""
    if place.problem.profile.gap_training == "surrogate":
        offered = offers(place.sample, primary, place.problem.unit)
    else:
        offered = _offers_by_rows(place, primary, shown)
    kept = ranked(offered, heaviest_weight)
    return tuple(replace(s, split=_in_dialect(place, s.split)) for s in kept)
