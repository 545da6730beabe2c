"""A split's surrogates: the article's, or those of rpart, whose size rule counts rows."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import accumulate

from reference_tree.missing.surrogates import Offer, offers, ranked, taken_by
from reference_tree.routing import Surrogate, heaviest
from reference_tree.sweep import groups
from reference_tree.thresholds import ByValue, Cut, Split, cut_between

from .problem import Place
from .splits import Groups, Threshold

Taken = dict[int, int]


def sorted_branches(place: Place, split: Split) -> list[list[int]]:
    """The rows that each branch takes, in order of value."""
    branches: list[list[int]] = [[] for _ in range(split.size)]
    rows = place.sample.table.rows
    for same in groups(place.sample, split.attribute, place.sample.known(split.attribute)):
        branch = split.branch(rows[same[0]][split.attribute])
        if branch is not None:
            branches[branch] += same
    return branches


def _in_dialect(place: Place, split: Split) -> Threshold | Groups:
    if isinstance(split, ByValue):
        return Groups(split.attribute, tuple((value,) for value in split.values))
    assert isinstance(split, Cut)
    low, high = sorted_branches(place, split)
    values = (place.problem.number(i, split.attribute) for i in (low[-1], high[0]))
    return place.problem.cut(split.attribute, *values)


def _sent(place: Place, taken: Taken, rows: Sequence[int], size: int) -> list[int]:
    """The weight of these rows that the primary sends to each child."""
    sent = [0] * size
    for i in rows:
        if i in taken:
            sent[taken[i]] += place.sample.parts[i]
    return sent


def _cuts_by_rows(place: Place, taken: Taken, size: int, attribute: int) -> Iterator[Offer]:
    sample = place.sample
    values = groups(sample, attribute, sample.known(attribute))
    counts = list(accumulate(sum(i in taken for i in rows) for rows in values))
    whole, low, best = _sent(place, taken, sample.known(attribute), size), [0] * size, 0
    for rows, following, count in zip(values, values[1:], counts):
        low = [a + b for a, b in zip(low, _sent(place, taken, rows, size))]
        high = [a - b for a, b in zip(whole, low)]
        if 2 <= count <= counts[-1] - 2 and max(low) + max(high) > best:
            best, cut = max(low) + max(high), cut_between(sample, attribute, rows[0], following[0])
            surrogate = Surrogate(cut, (heaviest(low), heaviest(high)))
            yield Offer(surrogate, Fraction(best, sample.denominator))


def _values_by_rows(
    place: Place, taken: Taken, size: int, attribute: int, shown: Sequence[Surrogate]
) -> Iterator[Offer]:
    sample = place.sample
    shared = [i for i in sample.known(attribute) if i in taken]
    whole, values = _sent(place, taken, shared, size), groups(sample, attribute, shared)
    names = tuple(str(sample.table.rows[rows[0]][attribute]) for rows in values)
    hint = next((s for s in shown if s.split.attribute == attribute), None)
    to, matched, rows_sent = [], 0, [0] * size
    for name, rows in zip(names, values):
        sent, branch = _sent(place, taken, rows, size), hint.split.branch(name) if hint else None
        liked = hint.to[branch] if hint and branch is not None else 0
        # An evenly divided value follows the heavier side; if that ties too, either is right.
        to.append(max(range(size), key=lambda child: (sent[child], whole[child], child == liked)))
        matched += max(sent)
        rows_sent[to[-1]] += len(rows)
    if sorted(rows_sent)[-2] >= 2:
        surrogate = Surrogate(ByValue(attribute, names), tuple(to))
        yield Offer(surrogate, Fraction(matched, sample.denominator))


def _offers_by_rows(place: Place, primary: Split, shown: Sequence[Surrogate]) -> Iterator[Offer]:
    taken = taken_by(place.sample, primary)
    for j, attribute in enumerate(place.sample.table.attributes):
        if j != primary.attribute and attribute.continuous:
            yield from list(_cuts_by_rows(place, taken, primary.size, j))[-1:]
        elif j != primary.attribute:
            yield from _values_by_rows(place, taken, primary.size, j, shown)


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
