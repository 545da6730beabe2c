"""Numbers that break runtimes: those that often stand for a gap, and those far out of range.

A copy may take -999 for a gap, or keep its input in 16 bits. No threshold of the model points to
such numbers, so they are tried in every column of numbers.
"""

from typing import Final

import numpy as np

from ..arrays import BATCH_CELLS, Bools, Floats, Ints

MARKERS: Final = (0, -1, -99, 999, -999, 9999, -9999, 99999, -99999)
"""The numbers that tables most often hold in place of a gap, besides infinity."""
_HUGE: Final = (4e4, 3e9, 1e19, 1e38, np.inf)
"""Past the largest integer of 16, 32 and 64 bits, and near the largest float32."""
_FAR: Final = 2
"""A value is far if it lies so many times a column's size outside its range. Ordinary queries go
that far past the outermost threshold."""


class Ranges:
    """Each column's range, from a matrix of the values that are known of it."""

    def __init__(self, known: Floats) -> None:
        least, most = np.nan_to_num([np.fmin.reduce(known), np.fmax.reduce(known)])
        margin = _FAR * np.maximum(np.maximum(abs(least), abs(most)), 1)
        self._least: Floats = least - margin
        self._most: Floats = most + margin

    def is_far(self, columns: Ints, cells: Floats) -> Bools:
        return (cells < self._least[columns]) | (cells > self._most[columns])


def odd_numbers(columns: Ints, width: int) -> tuple[Ints, Floats]:
    """Each number for each of these columns, the largest last. A very wide table gets a sample."""
    numbers = np.array([*MARKERS, *(sign * size for size in _HUGE for sign in (1, -1))])
    pairs = np.random.default_rng(0).permutation(len(numbers) * len(columns))
    which, where = np.divmod(np.sort(pairs[: 2 * BATCH_CELLS // width]), max(len(columns), 1))
    return columns[where], numbers[which]
