"""The arrays that a comparison works on. Queries are a float64 matrix, with NaN for a gap."""

from collections.abc import Iterator
from typing import Final

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Bools = NDArray[np.bool_]

BATCH_CELLS: Final = 2**20
"""8 MB of queries: enough to make a call's own cost small."""


def batches(count: int, width: int) -> Iterator[Ints]:
    """The positions up to `count`, in runs whose rows of this width take little memory."""
    step = max(1, BATCH_CELLS // max(width, 32))
    for start in range(0, count, step):
        yield np.arange(start, min(start + step, count))


def with_cells(queries: Floats, columns: ArrayLike, values: ArrayLike) -> Floats:
    """The queries, each with one cell replaced."""
    changed = queries.copy()
    changed[np.arange(len(queries)), np.asarray(columns)] = values
    return changed


def in_float32(values: Floats) -> Floats:
    """Three rows: the values as float32 holds them, its next ones below, and its next above."""
    single = values.astype(np.float32)
    return np.nextafter(single, np.array([single, single - np.inf, single + np.inf])).astype(float)


def changed_cells(before: Floats, after: Floats) -> Bools:
    changed: Bools = (before != after) & ~(np.isnan(before) & np.isnan(after))
    return changed


class Marks:
    """Sorted values under each of many keys, such as columns, to be looked up all at once."""

    def __init__(self, keys: ArrayLike, values: ArrayLike) -> None:
        ends = _pairs([-np.inf, np.inf], 0)
        self._pairs = np.unique(np.concatenate([_pairs(keys, values), ends]))
        self.keys: Ints = self._pairs.real[1:-1].astype(np.intp)
        self.values: Floats = self._pairs.imag[1:-1]

    def plus(self, keys: Ints, values: Floats) -> "Marks":
        return Marks(np.append(self.keys, keys), np.append(self.values, values))

    def _found(self, keys: Ints, places: Ints) -> Floats:
        pairs = self._pairs[np.minimum(places, len(self._pairs) - 1)]
        return np.where(pairs.real == keys, pairs.imag, np.nan)

    def below(self, keys: Ints, values: Floats) -> Floats:
        """The last mark at or below each value, or NaN."""
        return self._found(keys, np.searchsorted(self._pairs, _pairs(keys, values), "right") - 1)

    def above(self, keys: Ints, values: Floats) -> Floats:
        """The first mark at or above each value, or NaN."""
        return self._found(keys, np.searchsorted(self._pairs, _pairs(keys, values)))

    def has(self, keys: Ints, values: Floats) -> Bools:
        found: Bools = self.above(keys, values) == values
        return found

    def spans(self, keys: Ints) -> tuple[Ints, Ints]:
        """Where each key's marks start in `values`, and how many it has."""
        starts = np.searchsorted(self.keys, keys)
        return starts, np.searchsorted(self.keys, keys, "right") - starts


def _pairs(keys: ArrayLike, values: ArrayLike) -> NDArray[np.complex128]:
    """Complex numbers sort by their real part first."""
    pairs = np.empty(np.broadcast(keys, values).shape, dtype=complex)
    pairs.real = keys
    pairs.imag = values
    return pairs
