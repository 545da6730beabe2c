"""The rows that reached one node, each with the weight that it has there."""

from bisect import bisect_left
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import groupby
from math import lcm

from .arithmetic import ZERO, least_reaching
from .table import Table


@dataclass(frozen=True)
class Sample:
    """Row `i` of the table weighs `parts[i] / denominator` here.

    Whole numbers over one denominator add up many times faster than fractions do.
    """

    table: Table
    parts: dict[int, int] = field(repr=False)
    denominator: int
    inherited: dict[int, list[int]] = field(default_factory=dict, repr=False, compare=False)
    """The parent's `orders`. Filtering one is quicker than sorting afresh."""
    orders: dict[int, list[int]] = field(
        default_factory=dict, init=False, repr=False, compare=False
    )
    """The rows sorted by each attribute that has been asked for, gaps first."""

    @classmethod
    def of(cls, table: Table) -> "Sample":
        """[D10] The root: every row at its own weight, where weight k counts as k copies.

        >>> from reference_tree.article import FRUITS
        >>> Sample.of(FRUITS).weight()
        Fraction(10, 1)
        """
        denominator = lcm(*{weight.denominator for weight in table.weights})
        parts = (w.numerator * (denominator // w.denominator) for w in table.weights)
        return cls(table, dict(enumerate(parts)), denominator)

    def weight(self, rows: Iterable[int] | None = None) -> Fraction:
        """[D1] Rows are counted by weight: these rows, or all of the node's.

        >>> from reference_tree.article import FRUITS
        >>> Sample.of(FRUITS).weight([0, 1])
        Fraction(2, 1)
        """
        return Fraction(self.size(rows), self.denominator)

    def size(self, rows: Iterable[int] | None = None) -> int:
        """The same weight, in parts."""
        return sum(self.parts.values() if rows is None else map(self.parts.__getitem__, rows))

    def class_parts(self, rows: Iterable[int] | None = None) -> list[int]:
        """The weight of each class, in parts."""
        totals, labels, parts = [0] * len(self.table.classes), self.table.labels, self.parts
        for i in parts if rows is None else rows:
            totals[labels[i]] += parts[i]
        return totals

    def class_weights(self, rows: Iterable[int] | None = None) -> tuple[Fraction, ...]:
        """The weight of each class among these rows, or among all of the node's."""
        totals = self.class_parts(rows)
        return tuple(Fraction(total, self.denominator) if total else ZERO for total in totals)

    def parts_reaching(self, limit: Fraction) -> int:
        """The fewest parts whose weight reaches a limit."""
        top, bottom = least_reaching(limit).as_integer_ratio()
        return -(-top * self.denominator // bottom)

    def known(self, attribute: int) -> list[int]:
        """The rows that know an attribute, in order of its value."""
        return self.gaps_and_known(attribute)[1]

    def gaps_and_known(self, attribute: int) -> tuple[list[int], list[int]]:
        """The rows that lack an attribute, and those that know it, in order of its value."""
        rank = self.table.ranks[attribute].__getitem__
        if (rows := self.orders.get(attribute)) is None:
            above = self.inherited.get(attribute, ())
            if 0 < len(above) <= 3 * len(self.parts):
                rows = list(filter(self.parts.__contains__, above))
            else:
                rows = sorted(self.parts, key=rank)
            self.orders[attribute] = rows
        gaps = bisect_left(rows, 0, key=rank)
        return rows[:gaps], rows[gaps:]

    def grouped(self, attribute: int, rows: list[int]) -> list[list[int]]:
        """Sorted rows, gathered by value."""
        return [list(same) for _, same in groupby(rows, self.table.ranks[attribute].__getitem__)]


def admissible_cuts(size: Callable[[int], int], rows: list[int], least: int) -> range:
    """The positions after which a cut leaves a size of `least` or more on each side."""
    return range(
        _reaching(size, rows, least) - 1, len(rows) - _reaching(size, reversed(rows), least)
    )


def _reaching(size: Callable[[int], int], rows: Iterable[int], least: int) -> int:
    """How many rows it takes to reach a size: at least one; more than all if they never do."""
    count = 0
    for i in rows:
        count += 1
        least -= size(i)
        if least <= 0:
            return count
    return count + 1
