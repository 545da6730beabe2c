"""Sending rows down a split, whole or in fractions (article 2.3 and Q2)."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from math import floor, lcm
from typing import Final

from .arithmetic import Number, proportions, total
from .sample import Sample
from .thresholds import Split

FINEST_SHARE: Final = 2**128


@dataclass(frozen=True)
class Surrogate:
    """A split on another attribute that stands in for a node's own."""

    split: Split
    to: tuple[int, ...]
    """For each of its branches, a position among the node's children."""


@dataclass(frozen=True)
class Rule:
    """A node's split, and what the missing-value method added for rows that it cannot place."""

    split: Split
    surrogates: tuple[Surrogate, ...] = ()
    missing_to: int | None = None

    def route(self, values: Sequence[object]) -> int | None:
        """[S1] [S5] The one branch that a row takes, or None if it takes them all.

        >>> from reference_tree.thresholds import ByValue, Cut
        >>> colour = Surrogate(ByValue(1, ("green", "red")), to=(0, 1))
        >>> Rule(Cut(0, Fraction(155)), (colour,), missing_to=1).route((None, "green"))
        0
        """
        if (branch := self.split.branch(values[self.split.attribute])) is not None:
            return branch
        for surrogate in self.surrogates:
            if (branch := surrogate.split.branch(values[surrogate.split.attribute])) is not None:
                return surrogate.to[branch]
        return self.missing_to


def heaviest(weights: Sequence[Fraction]) -> int:
    """The position of the largest weight, the first on a tie."""
    return weights.index(max(weights))


def shares(known_weights: Iterable[Number]) -> list[Fraction]:
    """[F3] Each branch's share of the rows that know the attribute.

    >>> shares([60, 30])
    [Fraction(2, 3), Fraction(1, 3)]
    """
    return bounded(proportions(known_weights))


def bounded(unrounded: list[Fraction]) -> list[Fraction]:
    """[A1] Shares finer than 2^-128 are rounded down, never to 0; the heaviest takes the rest.

    >>> bounded(proportions([1, 3**100])) == [Fraction(1, 2**128), 1 - Fraction(1, 2**128)]
    True
    """
    if lcm(*(share.denominator for share in unrounded)) <= FINEST_SHARE:
        return unrounded
    rounded = [s and Fraction(max(1, floor(s * FINEST_SHARE)), FINEST_SHARE) for s in unrounded]
    rounded[heaviest(unrounded)] += 1 - total(rounded)
    return rounded


def partition(sample: Sample, rule: Rule) -> list[Sample]:
    """[F3] The children's rows. A row with a gap enters every branch, at weight x share.

    >>> from reference_tree.article import ALLOCATION
    >>> from reference_tree.thresholds import Cut
    >>> children = partition(Sample.of(ALLOCATION), Rule(Cut(0, Fraction(155))))
    >>> [child.rows[-1].weight for child in children]  # the fruit that was not weighed
    [Fraction(4, 5), Fraction(1, 5)]
    """

    def routed_to(branch: int | None) -> Sample:
        return sample.holding(row for row in sample.rows if rule.route(row.values) == branch)

    known, gaps = [routed_to(branch) for branch in range(rule.split.size)], routed_to(None)
    children = []
    for own, share in zip(known, shares(branch.weight() for branch in known)):
        fragments = [replace(row, weight=row.weight * share) for row in gaps.rows]
        children.append(sample.holding([*own.rows, *fragments]))
    return children
