"""Finding the values at which a model's answer jumps, without reading it.

One cell of a real row is changed to another row's. If the answer moves, bisection finds where.
That gives the thresholds as the model's input meets them, after any scaling that comes first.

Not every change is a threshold. A code of a category, or a number that marks a gap, is answered
otherwise than the values on both sides of it. Such a spike is told by asking those, and is never
taken for a jump, since a copy that lost a category would then be excused as rounding.
"""

from typing import Final, NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints, Marks, with_cells
from ..pair import ModelAndCopy
from ..rows import Rows

_HALVINGS: Final = 64
"""A halving for each bit of a float64, which brings any two ordinary values together."""
_ROUNDING: Final = 2**-21
"""A share of a column's size, and not only the value's: an earlier step may subtract the mean."""


class Jumps(NamedTuple):
    """Queries, each with two values for one of its columns."""

    queries: Floats
    columns: Ints
    low: Floats
    high: Floats

    def at(self, rows: Bools) -> "Jumps":
        return Jumps._make(part[rows] for part in self)

    def given(self, values: Floats) -> Floats:
        return with_cells(self.queries, self.columns, values)


class JumpFinder:
    def __init__(self, pair: ModelAndCopy, rows: Rows, starts: Floats) -> None:
        self.pair = pair
        self.types = pair.types
        self.starts = starts
        self.rng = np.random.default_rng(0)
        self.all: Ints = np.arange(rows.width)
        self.is_numeric = ~np.isin(self.all, list(rows.categories))
        self._size = np.nan_to_num(abs(starts), posinf=0).mean(axis=0)
        halves = np.nan_to_num(starts[0]) + 0.5
        self.is_continuous = pair.takes(starts[0], self.is_numeric, halves)
        """The columns that take any number. A model refuses others where it expects a category."""
        self.found = Marks([], [])
        self._spikes = Marks([], [])
        """Values that the model tells from all around them, such as a code or a mark for a gap."""

    def reach(self, columns: Ints, values: Floats) -> Floats:
        """How far rounding can take each value."""
        size: Floats = np.maximum(np.nan_to_num(abs(values), posinf=0), self._size[columns])
        return _ROUNDING * size + 1e-37

    def _apart(self, first: Floats, second: Floats) -> Bools:
        return np.asarray((abs(first - second) > self.pair.tolerance.usual(first)).any(axis=1))

    def tries(self, weights: Floats, count: int) -> Jumps:
        """Rows picked by these weights, each with a cell in which another row differs."""
        rng, starts = self.rng, self.starts
        queries = starts[rng.choice(len(starts), count, p=weights)]
        others = starts[rng.integers(len(starts), size=count)]
        columns = np.argmax(rng.random(queries.shape) * (queries != others), axis=1)
        cells = queries[np.arange(count), columns], others[np.arange(count), columns]
        return Jumps(queries, columns, np.minimum(*cells), np.maximum(*cells))

    def narrowed(self, tries: Jumps) -> Jumps:
        """Those in which the answer jumps, each with the two values around one jump."""
        tries = tries.at(self.is_continuous[tries.columns] & np.isfinite(tries.high - tries.low))
        if not len(tries.columns):
            return tries
        queries, columns, low, high = tries
        below, above = (self.pair.expected(tries.given(side)) for side in (low, high))
        for _ in range(_HALVINGS):
            middle = self.types.held(columns, low / 2 + high / 2)
            rows = np.flatnonzero(self._apart(below, above) & (low < middle) & (middle < high))
            if not len(rows):
                break
            answers = self.pair.expected(with_cells(queries[rows], columns[rows], middle[rows]))
            # Mostly the half that changes more, so that a jump is not lost on a smooth slope.
            lower, upper = (((side[rows] - answers) ** 2).sum(axis=1) for side in (below, above))
            down = self.rng.random(len(rows)) * (lower + upper) < lower
            high[rows[down]], above[rows[down]] = middle[rows[down]], answers[down]
            low[rows[~down]], below[rows[~down]] = middle[rows[~down]], answers[~down]
        on_spike = self._spikes.has(columns, low) | self._spikes.has(columns, high)
        jumps = tries.at(self._apart(below, above) & ~on_spike)
        self.found = self.found.plus(jumps.columns, jumps.low)
        return jumps

    def note_spikes(self, tries: Jumps) -> None:
        """Find the spikes among these tries. A column with several holds categories."""
        either = np.where(self.rng.random(len(tries.low)) < 0.5, tries.low, tries.high)
        tries = tries._replace(low=either)
        tries = tries.at(self.is_continuous[tries.columns] & np.isfinite(tries.low))
        if not len(tries.columns):
            return
        # A change so small that only a test for equality notices.
        step = np.where(self.types.single[tries.columns], 2.0**-23, 2.0**-45)
        step *= np.maximum(abs(tries.low), 1e-30)
        below, on, above = (
            self.pair.expected(tries.given(tries.low + k * step)) for k in (-1, 0, 1)
        )
        spikes = tries.at(self._apart(on, above) & ~self._apart(below, above))
        self._spikes = self._spikes.plus(spikes.columns, spikes.low)
        self.is_continuous &= self._spikes.spans(self.all)[1] < 2

    def nudged(self, queries: Floats, reaches: Floats | float) -> Floats:
        free = self.is_continuous & ~self._spikes.has(self.all, queries)
        return np.where(free, queries + reaches * self.reach(self.all, queries), queries)

    def near_found(self, queries: Floats) -> Bools:
        """Which cells lie within rounding of a jump that was found."""
        reach = self.reach(self.all, queries)
        return self.found.above(self.all, queries - reach) <= queries + reach

    def near(self, queries: Floats) -> Bools:
        """Which queries the model answers otherwise within rounding. Two jumps may cancel."""
        answers = self.pair.expected(queries)
        found = np.zeros(len(queries), dtype=bool)
        for share in (1, 1 / 4, 1 / 16, 1 / 64):
            signs = self.rng.choice([-share, share], queries.shape)
            for reaches in (signs, -signs):
                if len(rows := np.flatnonzero(~found)):
                    moved = self.pair.expected(self.nudged(queries[rows], reaches[rows]))
                    found[rows] = self._apart(answers[rows], moved)
        return found
