"""The questions that a node can ask (article 1.2 and 1.3, first step)."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

from .arithmetic import Number, exact
from .sample import Sample
from .table import is_gap


@dataclass(frozen=True)
class Cut:
    """A continuous split."""

    attribute: int
    threshold: Fraction
    size = 2

    def branch(self, value: object) -> int | None:
        """[C3] `value <= threshold` takes the first branch. A gap cannot be placed.

        >>> cut = Cut(attribute=0, threshold=Fraction(155))
        >>> cut.branch(150), cut.branch(155), cut.branch(160), cut.branch(None)
        (0, 0, 1, None)
        """
        if is_gap(value):
            return None
        return 0 if exact(value) <= self.threshold else 1


@dataclass(frozen=True)
class ByValue:
    """A discrete split."""

    attribute: int
    values: tuple[str, ...]

    @property
    def size(self) -> int:
        return len(self.values)

    def branch(self, value: object) -> int | None:
        """[D9] Each value has its own branch. One with none counts as missing.

        >>> colour = ByValue(attribute=0, values=("green", "red"))
        >>> colour.branch("red"), colour.branch("yellow")
        (1, None)
        """
        if is_gap(value) or str(value) not in self.values:
            return None
        return self.values.index(str(value))


Split = Cut | ByValue


def midpoints(values: Iterable[Number]) -> list[Fraction]:
    """[C2] The candidate thresholds: halfway between neighbouring distinct values.

    >>> midpoints([140, 120, 130, 120])
    [Fraction(125, 1), Fraction(135, 1)]
    """
    distinct = sorted({exact(value) for value in values})
    return [(low + high) / 2 for low, high in pairwise(distinct)]


def by_value(sample: Sample, attribute: int) -> ByValue:
    """[D8] A branch for each value that these rows have, in value order.

    >>> from reference_tree.article import COLOURED_FRUITS
    >>> by_value(Sample.of(COLOURED_FRUITS), attribute=1).values
    ('green', 'red')
    """
    present = {row.values[attribute] for row in sample.rows}
    declared = sample.table.attributes[attribute].values
    return ByValue(attribute, tuple(value for value in declared if value in present))


def splits(sample: Sample, attribute: int) -> list[Split]:
    """[C1] Every split that a node could make on one attribute."""
    if sample.table.attributes[attribute].continuous:
        values = [exact(row.values[attribute]) for row in sample.knowing(attribute).rows]
        return [Cut(attribute, threshold) for threshold in midpoints(values)]
    split = by_value(sample, attribute)
    return [split] if split.size > 1 else []


def divide(sample: Sample, split: Split) -> list[Sample]:
    """[F1] The rows that each branch takes. Those that lack the attribute are in none."""
    return [
        sample.holding(row for row in sample.rows if split.branch(row.values[split.attribute]) == b)
        for b in range(split.size)
    ]
