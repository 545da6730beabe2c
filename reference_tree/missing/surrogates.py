"""Surrogate splits: other attributes stand in for a missing one (article 2.3, third method).

A row is *shared* if it knows both the primary split's attribute and the candidate's.
Weights here are in the sample's parts.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate, pairwise
from operator import sub
from typing import Final

from ..routing import Rule, Surrogate, heaviest
from ..sample import Sample
from ..thresholds import Split, by_value, cut_between, divide

MOST_SURROGATES: Final = 5

Taken = dict[int, int]
"""For each row that knows the primary's attribute, the child that it takes."""


@dataclass(frozen=True)
class Offer:
    """An attribute's best stand-in, and the weight on which it agrees with the primary."""

    surrogate: Surrogate
    agreement: Fraction


def taken_by(sample: Sample, primary: Split) -> Taken:
    """Where the primary split sends the rows that know its attribute."""
    return {i: child for child, rows in enumerate(divide(sample, primary)[0]) for i in rows}


def agreement(branches: Iterable[Sequence[int]]) -> int:
    """[S3] Each branch goes to the child that takes most of it. This is the weight so matched.

    >>> agreement([[4, 1], [0, 5]])  # green: 4 light and 1 heavy; red: 5 heavy
    9
    """
    return sum(map(max, branches))


def large_enough(sample: Sample, unit: Fraction) -> int:
    """[S2] Each side of a continuous surrogate needs a shared weight of two units.

    >>> from reference_tree.article import FRUITS
    >>> large_enough(Sample.of(FRUITS), unit=Fraction(1))
    2
    """
    return sample.parts_reaching(2 * unit)


def weight_below(sample: Sample, taken: Taken, rows: list[int], child: int) -> list[int]:
    """After each of these rows, the shared weight so far that the primary sends to one child."""
    return list(accumulate([sample.parts[i] if taken.get(i) == child else 0 for i in rows]))


def cut_offer(sample: Sample, taken: Taken, size: int, attribute: int, least: int) -> Offer | None:
    """The midpoint of highest agreement, the lowest on a tie."""
    rows, rank = sample.known(attribute), sample.table.ranks[attribute]
    below = list(zip(*(weight_below(sample, taken, rows, child) for child in range(size))))
    best, best_agreement = None, 0
    for position, (i, following) in enumerate(pairwise(rows)):
        if rank[i] != rank[following]:
            low, high = below[position], tuple(map(sub, below[-1], below[position]))
            matched = agreement((low, high))
            if matched > best_agreement and min(sum(low), sum(high)) >= least:
                best, best_agreement = (i, following, heaviest(low), heaviest(high)), matched
    if best is None:
        return None
    surrogate = Surrogate(cut_between(sample, attribute, *best[:2]), best[2:])
    return Offer(surrogate, Fraction(best_agreement, sample.denominator))


def value_offer(sample: Sample, taken: Taken, attribute: int) -> Offer:
    """One branch per value among the shared rows, however light."""
    shared = [i for i in sample.known(attribute) if i in taken]
    branches: defaultdict[object, Counter[int]] = defaultdict(Counter)
    for i in shared:
        branches[sample.table.rows[i][attribute]][taken[i]] += sample.parts[i]
    to = tuple(max(sorted(branch), key=branch.__getitem__) for branch in branches.values())
    matched = agreement([*branch.values()] for branch in branches.values())
    surrogate = Surrogate(by_value(sample, attribute, shared), to)
    return Offer(surrogate, Fraction(matched, sample.denominator))


def offers(sample: Sample, primary: Split, unit: Fraction) -> Iterator[Offer]:
    """Each other attribute's best stand-in, in column order."""
    taken, least = taken_by(sample, primary), large_enough(sample, unit)
    for j, attribute in enumerate(sample.table.attributes):
        if j == primary.attribute:
            continue
        if not attribute.continuous:
            yield value_offer(sample, taken, j)
        elif offer := cut_offer(sample, taken, primary.size, j, least):
            yield offer


def ranked(offered: Iterable[Offer], heaviest_weight: Fraction) -> tuple[Surrogate, ...]:
    """[S4] Keep those that beat always taking the heaviest branch: the best five, ties by column.

    >>> ranked([Offer("colour", 9), Offer("shape", 6), Offer("size", 10)], heaviest_weight=6)
    ('size', 'colour')
    """
    useful = [offer for offer in offered if offer.agreement > heaviest_weight]
    useful.sort(key=lambda offer: -offer.agreement)
    return tuple(offer.surrogate for offer in useful[:MOST_SURROGATES])


def with_surrogates(sample: Sample, primary: Split, unit: Fraction) -> Rule:
    """[S1] [S5] A split with its stand-ins, and the heaviest branch as the last resort.

    >>> from reference_tree.article import COLOURED_FRUITS
    >>> from reference_tree.thresholds import Cut
    >>> rule = with_surrogates(Sample.of(COLOURED_FRUITS), Cut(0, Fraction(155)), Fraction(1))
    >>> rule.surrogates, rule.missing_to
    ((Surrogate(split=ByValue(attribute=1, values=('green', 'red')), to=(0, 1)),), 1)
    """
    weights = [sample.weight(rows) for rows in divide(sample, primary)[0]]
    return Rule(primary, ranked(offers(sample, primary, unit), max(weights)), heaviest(weights))
