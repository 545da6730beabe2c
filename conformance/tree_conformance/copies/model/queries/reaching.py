"""Moving a query into any node, by changing only the cells that would lead it elsewhere."""

from collections.abc import Iterator

import numpy as np

from ..arrays import Bools, Floats, Ints
from .columns import Columns


class Paths:
    """Where no clear value leads to a node, a gap, an unseen code or a value near a threshold may.

    `gaps` and `unseen` say in which columns those are allowed, and `rounding` if the last is.
    """

    def __init__(self, columns: Columns, gaps: Bools, unseen: Bools, rounding: bool) -> None:
        self.columns = columns
        self.forest = forest = columns.forest
        self.gaps = gaps
        self.unseen = unseen
        self._rounding = rounding
        self._before = self._same_column_before()
        self._cell = np.zeros(len(forest))
        """For each node, a value of its parent's column that passes all the splits above it."""
        lost = self._find_cells(np.flatnonzero(forest.parent >= 0))
        borders = np.zeros(len(forest) + 1, dtype=int)
        np.add.at(borders, lost, 1)
        np.add.at(borders, lost + forest.size[lost], -1)
        self.reached: Bools = borders.cumsum()[:-1] == 0

    def _same_column_before(self) -> Ints:
        """For each split, the last node on its path whose parent asks about the same column."""
        forest = self.forest
        before = np.full(len(forest), -1)
        for rows, splits, children in forest.ancestry(forest.splits):
            own = forest.splits[rows]
            first = (forest.column[splits] == forest.column[own]) & (before[own] < 0)
            before[own[first]] = children[first]
        return before

    def _leads_to(self, children: Ints, values: Floats) -> Bools:
        """Whether a value in its parent's column passes every split on that column. -1 is none."""
        forest, passes, rows = self.forest, np.ones(len(values), bool), np.arange(len(values))
        while (going := children >= 0).any():
            rows, children = rows[going], children[going]
            splits = forest.parent[children]
            is_low = forest.low[splits] == children
            passes[rows] &= forest.goes_low(splits, values[rows]) == is_low
            children = self._before[splits]
        return passes

    def admits(self, splits: Ints, values: Floats) -> Bools:
        """Whether a query can come to each split with that value in its column."""
        return self.reached[splits] & self._leads_to(self._before[splits], values)

    def _beside(self, children: Ints, narrowly: bool) -> Floats:
        """The nearest value to the parent's threshold on each one's side: a clear one, or any."""
        forest, clear, splits = self.forest, self.columns.clear, self.forest.parent[children]
        columns, limits = forest.column[splits], forest.limit[splits]
        if narrowly:
            types, kind = self.columns.types, forest.numbers.kind
            held = types.held(columns, limits)
            below = np.where(held <= limits, held, types.beside(columns, held, -1))
            above = np.nextafter(limits.astype(kind), kind(np.inf))
            sides = below, types.held(columns, np.maximum(above, types.beside(columns, below, 1)))
        else:
            sides = clear.below(columns, limits), clear.above(columns, limits)
        values = np.where(forest.low[splits] == children, *sides)
        return np.where(abs(values) <= forest.numbers.largest, values, np.nan)

    def _offers(self, children: Ints, open_: Bools) -> Iterator[tuple[Ints, Floats]]:
        """Values to try for those that are still open, the plainest first."""
        forest, columns = self.forest, self.columns
        column = forest.column[forest.parent[children]]
        categorical = columns.is_categorical[column]
        starts, counts = columns.clear.spans(column)
        rows = np.flatnonzero(categorical)
        for turn in range(counts.max(initial=0)):
            if not len(rows := rows[open_[rows] & (counts[rows] > turn)]):
                break
            yield rows, columns.clear.values[starts[rows] + (turn + rows) % counts[rows]]
        for narrowly in (False, True):
            # The split that binds may be an earlier one on the same column.
            rows = np.flatnonzero(open_ & ~categorical)
            if narrowly and not self._rounding:
                rows = rows[columns.types.whole[column[rows]]]
            bounds = children[rows]
            while len(rows):
                yield rows, self._beside(bounds, narrowly)
                bounds = self._before[forest.parent[bounds]]
                going = open_[rows] & (bounds >= 0)
                rows, bounds = rows[going], bounds[going]
        rows = np.flatnonzero(open_ & self.unseen[column])
        yield rows, columns.unseen[column[rows]]

    def _find_cells(self, children: Ints) -> Ints:
        """Finds a value that leads to each of these nodes, and returns those that have none."""
        forest, open_ = self.forest, np.ones(len(children), dtype=bool)
        for rows, values in self._offers(children, open_):
            column = forest.column[forest.parent[children[rows]]]
            values = self.columns.types.held(column, values)
            is_gap = forest.is_gap(column, values)
            fits = self._leads_to(children[rows], values) & ~is_gap
            self._cell[children[rows[fits]]] = values[fits]
            open_[rows[fits]] = False
        left: Ints = children[open_]
        self._cell[left] = np.nan
        by_gap: Bools = self.gaps[forest.column[forest.parent[left]]]
        return left[~(by_gap & self._leads_to(left, self._cell[left]))]

    def moved(self, queries: Floats, nodes: Ints) -> Floats:
        """Each query, changed so that it passes through its node, which can be reached."""
        forest, queries = self.forest, queries.copy()
        # From the root down, since a lower split narrows what a higher one allows.
        for rows, splits, children in reversed(list(forest.ancestry(nodes))):
            columns = forest.column[splits]
            low = forest.goes_low(splits, queries[rows, columns])
            astray = np.flatnonzero(low != (forest.low[splits] == children))
            queries[rows[astray], columns[astray]] = self._cell[children[astray]]
        return queries
