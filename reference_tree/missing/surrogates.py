"""Surrogate splits: other attributes stand in for a missing one (article 2.3, third method).

A row is *shared* if it knows both the primary split's attribute and the candidate's.
Weights here are in the sample's parts.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from operator import add
from typing import Final

from ..routing import Rule, Surrogate, heaviest
from ..sample import Sample, admissible_cuts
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


def agreement(branches: Iterable[Iterable[int]]) -> int:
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


def sent(sample: Sample, taken: Taken, rows: Iterable[int]) -> dict[int, int]:
    """The weight of these rows that the primary sends to each child, in the children's order."""
    weights: dict[int, int] = {}
    for i in rows:
        if i in taken:
            weights[taken[i]] = weights.get(taken[i], 0) + sample.parts[i]
    return dict(sorted(weights.items()))


def offer(sample: Sample, taken: Taken, split: Split, branches: list[list[int]]) -> Offer:
    """A candidate with each branch led to the child that takes most of it, the first on a tie."""
    weights = [sent(sample, taken, rows) for rows in branches]
    to = tuple(max(branch, key=branch.__getitem__) for branch in weights)
    matched = agreement(branch.values() for branch in weights)
    return Offer(Surrogate(split, to), Fraction(matched, sample.denominator))


def _running_agreement(sample: Sample, taken: Taken, rows: list[int]) -> Iterator[int]:
    """The agreement of a branch that holds the first row, the first two, and so on."""
    parts, weights, most = sample.parts, defaultdict[int, int](int), 0
    for i in rows:
        if i in taken:
            child = taken[i]
            weights[child] = weight = weights[child] + parts[i]
            if weight > most:
                most = weight
        yield most


def cut_offer(
    sample: Sample, taken: Taken, attribute: int, size: Callable[[int], int], least: int
) -> Offer | None:
    """The midpoint of highest agreement, the lowest on a tie, with a size of `least` each side."""
    rows, rank = sample.known(attribute), sample.table.ranks[attribute]
    allowed = admissible_cuts(lambda i: size(i) if i in taken else 0, rows, least)
    cuts = [p for p in allowed if rank[rows[p]] != rank[rows[p + 1]]]
    if not cuts:
        return None
    below, above = (list(_running_agreement(sample, taken, part)) for part in (rows, rows[:0:-1]))
    best = max(cuts, key=list(map(add, below, reversed(above))).__getitem__)
    cut = cut_between(sample, attribute, rows[best], rows[best + 1])
    return offer(sample, taken, cut, [rows[: best + 1], rows[best + 1 :]])


def value_offer(sample: Sample, taken: Taken, attribute: int) -> Offer:
    """One branch per value among the shared rows, however light."""
    shared = [i for i in sample.known(attribute) if i in taken]
    split = by_value(sample, attribute, shared)
    return offer(sample, taken, split, sample.grouped(attribute, shared))


def offers(sample: Sample, primary: Split, unit: Fraction) -> Iterator[Offer]:
    """Each other attribute's best stand-in, in column order."""
    taken, least = taken_by(sample, primary), large_enough(sample, unit)
    for j, attribute in enumerate(sample.table.attributes):
        if j == primary.attribute:
            continue
        if not attribute.continuous:
            yield value_offer(sample, taken, j)
        elif best := cut_offer(sample, taken, j, sample.parts.__getitem__, least):
            yield best


def ranked(offered: Iterable[Offer], heaviest_weight: Fraction) -> tuple[Surrogate, ...]:
    """[S4] Keep those that beat always taking the heaviest branch: the best five, ties by column.

    >>> ranked([Offer("colour", 9), Offer("shape", 6), Offer("size", 10)], heaviest_weight=6)
    ('size', 'colour')
    """
    useful = [one for one in offered if one.agreement > heaviest_weight]
    useful.sort(key=lambda one: -one.agreement)
    return tuple(one.surrogate for one in useful[:MOST_SURROGATES])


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
