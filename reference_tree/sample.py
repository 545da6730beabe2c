"""The rows that reached one node, each with the weight that it has there."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction

from .arithmetic import total
from .table import Row, Table


@dataclass(frozen=True)
class WeightedRow:
    """A training row, or under the fractional method a fragment of one."""

    number: int
    values: Row
    label: int
    weight: Fraction


@dataclass(frozen=True)
class Sample:
    """The article's D: a table's rows, or some of them."""

    table: Table = field(repr=False)
    rows: tuple[WeightedRow, ...]

    @classmethod
    def of(cls, table: Table) -> "Sample":
        """[D10] The root: every row at its own weight, where weight k counts as k copies.

        >>> from reference_tree.article import FRUITS
        >>> len(Sample.of(FRUITS).rows)
        10
        """
        rows = map(WeightedRow, table.numbers, table.rows, table.labels, table.weights)
        return cls(table, tuple(rows))

    def holding(self, rows: Iterable[WeightedRow]) -> "Sample":
        """Another sample of the same table."""
        return Sample(self.table, tuple(rows))

    def knowing(self, attribute: int) -> "Sample":
        """[F1] The rows that have no gap in an attribute."""
        return self.holding(row for row in self.rows if row.values[attribute] is not None)

    def weight(self) -> Fraction:
        """[D1] Rows are counted by weight.

        >>> from reference_tree.article import FRUITS
        >>> Sample.of(FRUITS).weight()
        Fraction(10, 1)
        """
        return total(row.weight for row in self.rows)

    def class_weights(self) -> tuple[Fraction, ...]:
        """The weight of each class."""
        classes = range(len(self.table.classes))
        return tuple(total(row.weight for row in self.rows if row.label == k) for k in classes)
