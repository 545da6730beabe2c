"""Surrogate splits: other attributes stand in for a missing one (article 2.3, third method).

A row is *shared* if it knows both the primary split's attribute and the candidate's.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Final, TypeVar

from ..arithmetic import Number, reaches
from ..routing import Rule, Surrogate, heaviest
from ..sample import Sample
from ..search import unit
from ..thresholds import Split, by_value, divide, splits

MOST_SURROGATES: Final = 5

W = TypeVar("W", int, Fraction)


@dataclass(frozen=True)
class StandIn:
    """A would-be surrogate, and the weight on which it agrees with the primary."""

    surrogate: Surrogate
    agreement: Fraction


def agreement(branches: Iterable[Iterable[W]]) -> W | int:
    """[S3] Each branch goes to the child that takes most of it. This is the weight so matched.

    >>> agreement([[4, 1], [0, 5]])  # green: 4 light and 1 heavy; red: 5 heavy
    9
    """
    return sum(max(to_children) for to_children in branches)


def stand_in(shared: Sample, primary: Split, split: Split) -> StandIn:
    """[S3] How well a split on another attribute imitates the primary."""
    sent = [[child.weight() for child in divide(rows, primary)] for rows in divide(shared, split)]
    return StandIn(Surrogate(split, tuple(map(heaviest, sent))), Fraction(agreement(sent)))


def large_enough(shared_weights: Iterable[Number], one_unit: Fraction) -> bool:
    """[S2] Each side of a continuous surrogate needs a shared weight of two units.

    >>> large_enough([2, 8], one_unit=1), large_enough([1, 9], one_unit=1)
    (True, False)
    """
    return all(reaches(weight, 2 * one_unit) for weight in shared_weights)


def imitations(sample: Sample, shared: Sample, attribute: int) -> list[Split]:
    """[S2] The splits on an attribute that may stand in."""
    if not sample.table.attributes[attribute].continuous:
        return [by_value(shared, attribute)]
    one_unit = unit(sample.table)
    return [
        cut
        for cut in splits(sample, attribute)
        if large_enough((side.weight() for side in divide(shared, cut)), one_unit)
    ]


def stand_ins(sample: Sample, primary: Split) -> Iterator[StandIn]:
    """[S3] Each other attribute's split of highest agreement, the lowest on a tie."""
    for attribute in range(len(sample.table.attributes)):
        shared = sample.knowing(primary.attribute).knowing(attribute)
        if attribute != primary.attribute and (tried := imitations(sample, shared, attribute)):
            found = [stand_in(shared, primary, split) for split in tried]
            yield found[heaviest([one.agreement for one in found])]


def ranked(offered: Iterable[StandIn], heaviest_weight: Fraction) -> tuple[Surrogate, ...]:
    """[S4] Keep those that beat always taking the heaviest branch: the best five, ties by column.

    >>> ranked([StandIn("colour", 9), StandIn("shape", 6), StandIn("size", 10)], heaviest_weight=6)
    ('size', 'colour')
    """
    useful = [one for one in offered if one.agreement > heaviest_weight]
    useful.sort(key=lambda one: -one.agreement)
    return tuple(one.surrogate for one in useful[:MOST_SURROGATES])


def with_surrogates(sample: Sample, primary: Split) -> Rule:
    """[S1] [S5] A split with its stand-ins, and the heaviest branch as the last resort.

    >>> from reference_tree.article import COLOURED_FRUITS
    >>> from reference_tree.thresholds import Cut
    >>> rule = with_surrogates(Sample.of(COLOURED_FRUITS), Cut(0, Fraction(155)))
    >>> rule.surrogates, rule.missing_to
    ((Surrogate(split=ByValue(attribute=1, values=('green', 'red')), to=(0, 1)),), 1)
    """
    weights = [branch.weight() for branch in divide(sample, primary)]
    return Rule(primary, ranked(stand_ins(sample, primary), max(weights)), heaviest(weights))
