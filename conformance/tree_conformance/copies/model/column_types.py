"""The values that each column can hold, so that model and copy are asked the same thing.

Queries are built in float64. A copy that takes integers would cut 10.7 to 10 while the model got it
whole, and would be accused of a difference that no caller can meet. So every cell that is made up
is first brought to a value of its column's type. The cells of real rows stay as they are.
"""

from collections.abc import Sequence
from typing import Any, Final

import numpy as np

from .arrays import Bools, Floats, Ints, in_float32

_EXACT: Final = 2**53
"""Up to here float64 holds every whole number."""


def _limits(kind: np.dtype[Any]) -> tuple[float, float]:
    if kind.kind in "iu":
        return max(np.iinfo(kind).min, -_EXACT), min(np.iinfo(kind).max, _EXACT)
    return (0, 1) if kind.kind == "b" else (-np.inf, np.inf)


class ColumnTypes:
    """`gaps` says in which columns the copy can be handed a gap."""

    def __init__(self, kinds: Sequence[np.dtype[Any]], gaps: Bools) -> None:
        self.gaps = gaps
        self.single: Bools = np.array([kind == np.float32 for kind in kinds])
        self._least, self._most = np.array(list(map(_limits, kinds)), dtype=float).T
        self.whole: Bools = np.isfinite(self._most)

    def held(self, columns: Ints, values: Floats) -> Floats:
        """The nearest values that these columns can hold. A gap stays a gap."""
        whole = np.clip(np.round(values), self._least[columns], self._most[columns])
        values = np.where(self.single[columns], values.astype(np.float32), values)
        return np.where(self.whole[columns], whole, values)

    def moved(self, columns: Ints, cells: Floats, values: Floats) -> Floats:
        """The cells, moved to these values as nearly as can be. One that is not moved stays."""
        return np.where(values == cells, cells, self.held(columns, values))

    def beside(self, columns: Ints, values: Floats, side: int) -> Floats:
        """The next value that each column can hold below (side -1) or above (side 1) a held one."""
        single = in_float32(values)[1 if side < 0 else 2]
        near = np.where(self.single[columns], single, np.nextafter(values, side * np.inf))
        return self.held(columns, np.where(self.whole[columns], values + side, near))
