"""Each column's values: those within rounding of a threshold, and those clear of them all.

A copy that is wrong only at a threshold or a gap answers a query of clear values rightly. So when
one cell is moved onto a threshold, or emptied, that cell is to blame for any difference.

All values are ones that the column's type can hold. Whole numbers may leave no clear value between
two thresholds, and then a query has to stay on one of them.
"""

from collections.abc import Callable, Iterator
from typing import Final

import numpy as np

from ..arrays import Bools, Floats, Ints, Marks
from ..column_types import ColumnTypes
from ..forest import Forest
from ..models import ParsedModel
from ..rows import Rows
from .extremes import MARKERS, Ranges

_ROUNDING: Final = 2**-22
"""Relatively this near to a threshold lie at least two float32 values on either side."""
_LOWEST: Final = np.array(-np.inf)

Test = Callable[[Ints, Floats], Bools]
"""It says something of each cell, given the cells' columns."""


def _zones(thresholds: Floats) -> tuple[Floats, Floats]:
    """The starts and ends of the stretches that are within rounding of these sorted values."""
    reach = abs(thresholds) * _ROUNDING + 1e-37
    starts, ends = thresholds - reach, thresholds + reach
    apart = starts[1:] > ends[:-1]
    return starts[np.append(True, apart)], ends[np.append(apart, True)]


def _between(starts: Floats, ends: Floats, largest: float) -> Floats:
    """A short decimal between each two zones, and one beyond each end. It is 0 where it can be."""
    least = np.append(max(starts[0] - 2 * max(1, abs(starts[0])), -largest), ends)
    most = np.append(starts, min(ends[-1] + 2 * max(1, abs(ends[-1])), largest))
    least, most = least[least < most], most[least < most]
    middle, power = least / 2 + most / 2, np.floor(np.log10(most / 2 - least / 2))
    scale = 10 ** abs(power)
    short = np.where(power < 0, np.round(middle * scale) / scale, np.round(middle / scale) * scale)
    return np.where((least < 0) & (most > 0), 0.0, short)


def _by_key(marks: Marks) -> Iterator[tuple[int, Floats]]:
    keys, starts = np.unique(marks.keys, return_index=True)
    return zip(keys.tolist(), np.split(marks.values, starts[1:]))


def _marks(by_column: dict[int, Floats]) -> Marks:
    counts = [len(values) for values in by_column.values()]
    return Marks(np.repeat(list(by_column), counts), np.concatenate([[], *by_column.values()]))


def _codes(parsed: ParsedModel, rows: Rows | None) -> dict[int, Floats]:
    """By categorical column, the codes that the model saw, whether or not a split asks about it.

    If the model does not say which it saw, one that no split lists stands for the rest.
    """
    forest = parsed.forest
    named = {**parsed.categories, **(rows.categories if rows else {})}
    found = {j: np.arange(max(len(own), 1.0)) for j, own in named.items()} | dict(parsed.codes)
    for j, listed in _by_key(Marks(forest.column[forest.listed.keys], forest.listed.values)):
        codes = np.union1d(listed, found.get(j, ()))
        holes = np.setdiff1d(np.arange(min(len(codes) + 1, codes[-1])), codes)
        codes = np.union1d(codes, parsed.codes.get(j, holes[:1]))
        found[j] = codes[codes != forest.blank[j]]
    return found


def _thresholds(forest: Forest) -> Marks:
    """The number that stands for a gap is among them, so that clear values keep away from it."""
    splits = np.flatnonzero(forest.is_split & ~forest.is_categorical)
    columns = np.tile(forest.column[splits], 2)
    values = np.append(forest.threshold[splits], forest.blank[forest.column[splits]])
    finite = abs(values) <= forest.numbers.largest
    return Marks(columns[finite], values[finite])


class Columns:
    """A categorical column's clear values are its codes."""

    def __init__(self, parsed: ParsedModel, types: ColumnTypes, rows: Rows | None) -> None:
        self.types = types
        self.forest = forest = parsed.forest
        self.all: Ints = np.arange(forest.width)
        self.is_used = np.isin(self.all, forest.column[forest.splits])
        self.thresholds = _thresholds(forest)
        zones = {j: _zones(values) for j, values in _by_key(self.thresholds)}
        self._starts = _marks({j: starts for j, (starts, _) in zones.items()})
        self._ends = _marks({j: ends for j, (_, ends) in zones.items()})
        clear = {j: np.array([float(forest.blank[j] == 0)]) for j in range(forest.width)}
        clear |= {j: _between(*zone, forest.numbers.largest) for j, zone in zones.items()}
        for j in zones:
            held = np.unique(types.held(column := np.array(j), clear[j]))
            is_clear = ~(forest.is_gap(column, held) | self.is_near(column, held))
            clear[j] = held[is_clear] if is_clear.any() else held
        codes = _codes(parsed, rows)
        clear |= codes
        self.clear = _marks(clear)
        self.is_categorical = np.isin(self.all, list(codes))
        self.unseen: Floats = np.array([values[-1] + 1 for values in clear.values()])
        """In a categorical column, a code past all that are known."""
        nearest = np.array([values[np.argmin(abs(values))] for values in clear.values()])
        self.usual: Floats = np.where(self.is_used | self.is_categorical, nearest, 0)
        outermost = (
            self.thresholds.above(self.all, _LOWEST),
            self.thresholds.below(self.all, -_LOWEST),
        )
        self.ranges = Ranges(np.vstack([*outermost, *(rows.sample if rows else ())]))

    def drawn(self, rng: np.random.Generator, count: int) -> Floats:
        """Random queries of clear values. Thresholds are dense where the data was."""
        starts, counts = self.clear.spans(self.all)
        cells = self.clear.values[starts + rng.integers(counts, size=(count, len(counts)))]
        return np.where(self.is_used | self.is_categorical, cells, 0)

    def is_gap(self, columns: Ints, cells: Floats) -> Bools:
        return self.forest.is_gap(columns, cells) & (self.is_used[columns] | np.isnan(cells))

    def is_unseen(self, columns: Ints, cells: Floats) -> Bools:
        known = self.clear.has(columns, cells) | self.is_gap(columns, cells)
        return self.is_categorical[columns] & ~known

    def _zone(self, columns: Ints, cells: Floats) -> tuple[Floats, Floats]:
        start = self._starts.below(columns, cells)
        return start, self._ends.above(columns, start)

    def is_near(self, columns: Ints, cells: Floats) -> Bools:
        """Whether each is within rounding of a threshold."""
        start, end = self._zone(columns, cells)
        return (start < cells) & (cells < end) & ~self.is_gap(columns, cells)

    def beyond_rounding(self, columns: Ints, cells: Floats) -> Floats:
        """Cells within rounding of a threshold are moved just beyond that, on their own side."""
        below, above = self.thresholds.below(columns, cells), self.thresholds.above(columns, cells)
        nearest = np.where(np.isnan(below) | (above - cells < cells - below), above, below)
        numbers = self.forest.numbers
        goes_low = numbers.held(cells) <= numbers.limits(nearest)
        moved = np.where(goes_low, *self._zone(columns, cells))
        moves = self.is_near(columns, cells) & (abs(moved) <= numbers.largest)
        return np.where(moves, moved, cells)

    def cleared(self, columns: Ints, cells: Floats) -> Floats:
        """Each number gives way to the clear value that lies between the same thresholds."""
        end = self._ends.below(columns, self.beyond_rounding(columns, cells))
        clear = self.clear.above(columns, np.where(np.isnan(end), -np.inf, end))
        stays = self.is_special(columns, cells) | np.isnan(clear)
        return np.where(self.is_used[columns] & ~stays, clear, cells)

    def is_stuck(self, columns: Ints, cells: Floats) -> Bools:
        """Whether each is a whole number on a threshold, which cannot be moved just off it."""
        return self.types.whole[columns] & self.is_near(columns, cells)

    def is_special(self, columns: Ints, cells: Floats) -> Bools:
        """Whether each is a code, a gap or stuck, so that no clear value can stand for it."""
        special: Bools = self.is_categorical[columns] | self.is_gap(columns, cells)
        return special | self.is_stuck(columns, cells)

    def is_marker(self, columns: Ints, cells: Floats) -> Bools:
        return np.isin(cells, MARKERS) & ~self.is_special(columns, cells)

    def is_far(self, columns: Ints, cells: Floats) -> Bools:
        return self.ranges.is_far(columns, cells) & ~self.is_special(columns, cells)

    def without(self, is_odd: Test, columns: Ints, cells: Floats) -> Floats:
        """Each odd cell gives way to a clear value, if possible between the same thresholds."""
        plain = self.cleared(columns, cells)
        has_twin = self.is_used[columns] & ~self.is_special(columns, cells)
        plain = np.where(has_twin, plain, self.usual[columns])
        return np.where(is_odd(columns, cells), plain, cells)

    def odd(self, queries: Floats) -> tuple[Ints, Ints]:
        """The rows and columns of the cells that may not be clear."""
        rows, columns = np.nonzero(queries != self.usual)
        odd = ~self.clear.has(columns, queries[rows, columns])
        return rows[odd], columns[odd]

    def plain(self, queries: Floats) -> Floats:
        """The queries with clear values in place of all others."""
        plain = queries.copy()
        rows, columns = self.odd(queries)
        cells = self.without(self.is_gap, columns, queries[rows, columns])
        plain[rows, columns] = self.cleared(columns, self.without(self.is_unseen, columns, cells))
        return plain
