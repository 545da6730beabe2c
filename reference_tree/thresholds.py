"""The questions that a node can ask (article 1.2 and 1.3, first step)."""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from typing import Any, Protocol

from .arithmetic import Number, exact
from .sample import Sample
from .table import Value


class Split(Protocol):
    """A question about one attribute, with `size` possible answers."""

    @property
    def attribute(self) -> int: ...

    @property
    def size(self) -> int: ...

    def branch(self, value: Value) -> int | None:
        """The branch that a value takes, or None if the split cannot place it."""


@dataclass(frozen=True)
class Cut:
    """[C3] A continuous split: `value <= threshold` takes the first branch.

    >>> cut = Cut(attribute=0, threshold=Fraction(155))
    >>> cut.branch(150), cut.branch(155), cut.branch(160), cut.branch(None)
    (0, 0, 1, None)
    """

    attribute: int
    threshold: Fraction
    size = 2

    def branch(self, value: Any) -> int | None:
        if value is None:
            return None
        return 0 if value <= self.threshold else 1


@dataclass(frozen=True)
class ByValue:
    """[D8] A discrete split: one branch per value.

    >>> ByValue(attribute=0, values=("green", "red")).branch("red")
    1
    """

    attribute: int
    values: tuple[str, ...]

    @property
    def size(self) -> int:
        return len(self.values)

    def branch(self, value: Value) -> int | None:
        """[D9] A value with no branch counts as missing.

        >>> ByValue(attribute=0, values=("green", "red")).branch("yellow") is None
        True
        """
        return self._branches.get(value)

    @cached_property
    def _branches(self) -> dict[Value, int]:
        return {value: branch for branch, value in enumerate(self.values)}


def midpoints(values: Iterable[Number]) -> list[Fraction]:
    """[C2] The candidate thresholds: halfway between neighbouring distinct values.

    >>> midpoints([140, 120, 130, 120])
    [Fraction(125, 1), Fraction(135, 1)]
    """
    distinct = sorted({exact(value) for value in values})
    return [(low + high) / 2 for low, high in pairwise(distinct)]


def cut_between(sample: Sample, attribute: int, low_row: int, high_row: int) -> Cut:
    """The cut at the midpoint of two rows' values."""
    rows = sample.table.rows
    return Cut(attribute, (exact(rows[low_row][attribute]) + exact(rows[high_row][attribute])) / 2)


def by_value(sample: Sample, attribute: int, rows: Iterable[int]) -> ByValue:
    """The split with a branch for each value among these rows, in the attribute's order."""
    ranks, values = sample.table.ranks[attribute], sample.table.attributes[attribute].values
    return ByValue(attribute, tuple(values[rank] for rank in sorted({ranks[i] for i in rows})))


def splits(sample: Sample, attribute: int) -> list[Split]:
    """Every split that a node could make on one attribute."""
    known = sample.known(attribute)
    if sample.table.attributes[attribute].continuous:
        values = [exact(sample.table.rows[i][attribute]) for i in known]
        return [Cut(attribute, threshold) for threshold in midpoints(values)]
    split = by_value(sample, attribute, known)
    return [split] if split.size > 1 else []


def divide(sample: Sample, split: Split) -> tuple[list[list[int]], list[int]]:
    """The rows that each branch takes, in order of value, and those that the split cannot place."""
    rows, attribute = sample.table.rows, split.attribute
    unplaced, known = sample.gaps_and_known(attribute)
    if sample.table.attributes[attribute].continuous:
        low = bisect_left(known, 1, key=lambda i: split.branch(rows[i][attribute]) or 0)
        return [known[:low], known[low:]], unplaced
    branches: list[list[int]] = [[] for _ in range(split.size)]
    for i in known:
        branch = split.branch(rows[i][attribute])
        (unplaced if branch is None else branches[branch]).append(i)
    return branches, unplaced
