"""One tree as its library saves it, and how that library compares numbers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .arrays import Bools, Floats, Ints


class Listed(NamedTuple):
    """A categorical split. Every other code goes the other way."""

    codes: Sequence[float]
    go_low: bool


@dataclass(frozen=True)
class Tree:
    """An array per field, with the root first. Low is the library's left."""

    low: Ints
    """Negative at a leaf."""
    high: Ints
    column: Ints
    threshold: Floats
    gap_low: Bools
    value: Floats
    """What each leaf adds to the scores, with the tree's weight: to all of them, or to one."""
    output: int = 0
    """Which one."""
    listed: Mapping[int, Listed] = field(default_factory=dict)


@dataclass(frozen=True)
class Numbers:
    """How a model holds a query's values and compares them."""

    kind: type[np.float32] | type[np.float64]
    strict: bool = False
    """Whether a split asks `<`."""
    tiny: float = 0
    """A value no larger than this is read as 0."""
    blank: Floats | float = np.nan
    """The number that it takes for a gap, in every column or in each."""

    @property
    def largest(self) -> float:
        """From 1e300 up, LightGBM means infinity."""
        return min(float(np.finfo(self.kind).max), 1e299)

    def held(self, values: Floats) -> Floats:
        values = values.astype(self.kind, copy=False).astype(float, copy=False)
        return np.where(abs(values) <= self.tiny, 0, values) if self.tiny else values

    def limits(self, thresholds: Floats) -> Floats:
        """For each threshold, the largest value of this kind that goes low."""
        near: NDArray[np.float32 | np.float64] = thresholds.astype(self.kind)
        over = near >= thresholds if self.strict else near > thresholds
        return np.where(over, np.nextafter(near, self.kind(-np.inf)), near).astype(float)
