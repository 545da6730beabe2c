"""Sending rows down a split, whole or in fractions (article 2.3 and Q2)."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import gcd, lcm
from typing import Final

from .arithmetic import Number, exact
from .impurity import proportions
from .sample import Sample
from .table import Row
from .thresholds import Split, divide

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

    def route(self, row: Row) -> int | None:
        """[S1] [S5] The one branch that a row takes, or None if it takes them all.

        >>> from reference_tree.thresholds import ByValue, Cut
        >>> colour = Surrogate(ByValue(1, ("green", "red")), to=(0, 1))
        >>> Rule(Cut(0, Fraction(155)), (colour,), missing_to=1).route((None, "green"))
        0
        """
        branch = self.split.branch(row[self.split.attribute])
        if branch is not None:
            return branch
        for surrogate in self.surrogates:
            branch = surrogate.split.branch(row[surrogate.split.attribute])
            if branch is not None:
                return surrogate.to[branch]
        return self.missing_to


def heaviest(weights: Sequence[Fraction | int]) -> int:
    """The position of the largest weight, the first on a tie."""
    return weights.index(max(weights))


def shares(known_weights: Iterable[Number]) -> list[Fraction]:
    """[F3] Each branch's share of the rows that know the attribute.

    >>> shares([60, 30])
    [Fraction(2, 3), Fraction(1, 3)]
    """
    weights = [exact(weight) for weight in known_weights]
    scale = lcm(*(weight.denominator for weight in weights))
    return bounded([weight.numerator * (scale // weight.denominator) for weight in weights])


def bounded(sizes: list[int]) -> list[Fraction]:
    """[A1] Shares finer than 2^-128 are rounded down, never to 0; the heaviest takes the rest.

    >>> bounded([1, 3**100]) == [Fraction(1, 2**128), 1 - Fraction(1, 2**128)]
    True
    """
    whole = sum(sizes)
    if whole <= gcd(*sizes) * FINEST_SHARE:
        return proportions(sizes)
    steps = [size and max(1, size * FINEST_SHARE // whole) for size in sizes]
    steps[heaviest(sizes)] += FINEST_SHARE - sum(steps)
    return [Fraction(step, FINEST_SHARE) for step in steps]


def child(sample: Sample, whole: list[int], shared: list[int], share: Fraction) -> Sample:
    """[F3] A branch's rows: its own at full weight, and those with a gap at weight x share.

    >>> from reference_tree.article import FRUITS
    >>> child(Sample.of(FRUITS), whole=[0, 1], shared=[9], share=Fraction(2, 3)).weight()
    Fraction(8, 3)
    """
    top, bottom = share.as_integer_ratio()
    parts = {i: sample.parts[i] * bottom for i in whole}
    if top:
        parts.update({i: sample.parts[i] * top for i in shared})
    return Sample(sample.table, parts, sample.denominator * bottom, sample.orders)


def partition(sample: Sample, rule: Rule) -> list[Sample]:
    """The children's rows. A row that the rule cannot route enters every branch."""
    branches, unplaced = divide(sample, rule.split)
    shared: list[int] = []
    for i in unplaced:
        branch = rule.route(sample.table.rows[i])
        (shared if branch is None else branches[branch]).append(i)
    fractions = shares(map(sample.size, branches)) if shared else [Fraction(1)] * len(branches)
    return [child(sample, rows, shared, share) for rows, share in zip(branches, fractions)]
