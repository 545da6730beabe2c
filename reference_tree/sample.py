"""The rows that reached one node, each with the weight that it has there."""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from math import ceil, lcm
from typing import Final

from .arithmetic import least_reaching
from .table import Table

_NOTHING: Final = Fraction(0)


@dataclass(frozen=True)
class Sample:
    """Row `i` of the table weighs `parts[i] / denominator` here.

    Whole numbers over one denominator add up many times faster than fractions do.
    """

    table: Table
    parts: dict[int, int] = field(repr=False)
    denominator: int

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
        parts = self.parts.values() if rows is None else map(self.parts.__getitem__, rows)
        return Fraction(sum(parts), self.denominator)

    def class_parts(self, rows: Iterable[int] | None = None) -> list[int]:
        """The weight of each class, in parts."""
        totals, labels, parts = [0] * len(self.table.classes), self.table.labels, self.parts
        for i in parts if rows is None else rows:
            totals[labels[i]] += parts[i]
        return totals

    def class_weights(self, rows: Iterable[int] | None = None) -> tuple[Fraction, ...]:
        """The weight of each class among these rows, or among all of the node's."""
        totals = self.class_parts(rows)
        return tuple(Fraction(total, self.denominator) if total else _NOTHING for total in totals)

    def parts_reaching(self, limit: Fraction) -> int:
        """The fewest parts whose weight reaches a limit."""
        return ceil(least_reaching(limit) * self.denominator)

    def known(self, attribute: int) -> list[int]:
        """The rows that know an attribute, in order of its value."""
        rank = self.table.ranks[attribute].__getitem__
        rows = sorted(self.parts, key=rank)
        return rows[bisect_left(rows, 0, key=rank) :]
