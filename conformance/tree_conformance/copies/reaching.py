"""A query for every node, made of values that are clear of all the forest's thresholds.

A copy that is wrong only at a threshold or a gap answers these rightly. So when one cell is moved
onto a threshold, or emptied, that cell is to blame for any difference.
"""

from collections.abc import Iterator
from typing import Final, NamedTuple

import numpy as np

from .forest import Array, Forest

_BATCH_CELLS: Final = 2**21
_ROOM: Final = 2**-20
"""Thresholds that are relatively this far apart have several float32 values between them."""


class Span(NamedTuple):
    """The values of one column that reach a node: above `least`, up to `most`, and maybe a gap."""

    least: Array
    most: Array
    gap: Array


def clear_values(thresholds: Array, largest: float) -> Array:
    """A short decimal between each two thresholds that leave room, and one beyond each end."""
    edges = np.unique(thresholds[abs(thresholds) <= largest])
    if not len(edges):
        return np.zeros(1)
    first, last = edges[0] - 2 * max(1, abs(edges[0])), edges[-1] + 2 * max(1, abs(edges[-1]))
    edges = np.clip([first, *edges, last], -largest, largest)
    middle, half = edges[:-1] / 2 + edges[1:] / 2, edges[1:] / 2 - edges[:-1] / 2
    roomy = half > abs(middle) * _ROOM + 1e-37
    power = np.floor(np.log10(half[roomy]))
    scale, middle = 10 ** abs(power), middle[roomy]
    rounded = np.where(
        power < 0, np.round(middle * scale) / scale, np.round(middle / scale) * scale
    )
    return rounded + 0.0  # Not -0.0.


def by_column(columns: Array) -> Iterator[tuple[int, Array]]:
    """Each column that occurs, with its positions."""
    order = np.argsort(columns, kind="stable")
    found, starts = np.unique(columns[order], return_index=True)
    return zip(found.tolist(), np.split(order, starts[1:]))


class Paths:
    """How to reach each node. `gaps` says whether a query may have any."""

    def __init__(self, forest: Forest, gaps: bool) -> None:
        self.forest, self.gaps = forest, gaps
        self.clear = [np.zeros(1)] * forest.width
        for j, places in by_column(forest.column[forest.splits]):
            splits = forest.splits[places]
            edges = np.concatenate([forest.threshold[splits], forest.blank[splits]])
            values = clear_values(edges, forest.numbers.largest)
            self.clear[j] = values[~np.isin(forest.numbers.held(values), forest.blank[splits])]
        self.usual = np.array([values[np.argmin(abs(values))] for values in self.clear])
        self._cell = np.zeros(len(forest))
        children = np.flatnonzero(forest.parent >= 0)
        self._cell[children] = self._cells(children)
        batches = self.batches(np.arange(len(forest)))
        self.reached = np.concatenate([forest.arrives(b, self.queries(b)) for b in batches])

    def batches(self, nodes: Array) -> Iterator[Array]:
        step = max(1, _BATCH_CELLS // max(self.forest.width, 16, self.forest.depth.max()))
        return (nodes[start : start + step] for start in range(0, len(nodes), step))

    def span(self, nodes: Array, columns: Array) -> Span:
        forest, count = self.forest, len(nodes)
        span = Span(np.full(count, -np.inf), np.full(count, np.inf), np.full(count, self.gaps))
        for rows, splits, children in forest.ancestry(nodes):
            same = forest.column[splits] == columns[rows]
            rows, splits, low = rows[same], splits[same], (forest.low[splits] == children)[same]
            span.most[rows[low]] = np.minimum(span.most[rows], forest.limit[splits])[low]
            span.least[rows[~low]] = np.maximum(span.least[rows], forest.limit[splits])[~low]
            span.gap[rows] &= forest.gap_low[splits] == low
        return span

    def _cells(self, children: Array) -> Array:
        """What each needs in its parent's column: a clear value, else any value, else a gap."""
        forest, parents = self.forest, self.forest.parent[children]
        span, largest = self.span(children, forest.column[parents]), forest.numbers.largest
        cells = np.clip(span.most, -largest, largest)
        fits = (span.least < cells) & (cells <= span.most) & ~forest.is_gap(parents, cells)
        cells[~fits & span.gap] = np.nan
        for j, rows in by_column(forest.column[parents]):
            values = self.clear[j]
            first, end = (np.searchsorted(values, ends[rows], "right") for ends in span[:2])
            nearest: Array = np.clip(np.argmin(abs(values)), first, end - 1)
            cells[rows[first < end]] = values[nearest[first < end]]
        return cells

    def queries(self, nodes: Array) -> Array:
        """One for each node. It reaches the node, if any query does."""
        queries = np.tile(self.usual, (len(nodes), 1))
        # From the root down, since a lower split narrows what a higher one allows.
        for rows, splits, children in reversed(list(self.forest.ancestry(nodes))):
            queries[rows, self.forest.column[splits]] = self._cell[children]
        return queries

    def nearest_clear(self, columns: Array, values: Array, below: Array) -> Array:
        """The next clear value below or above each. It stays as it is where there is none."""
        found = values.copy()
        for j, rows in by_column(columns):
            places = np.searchsorted(self.clear[j], values[rows]) - below[rows]
            inside = (places >= 0) & (places < len(self.clear[j]))
            found[rows[inside]] = self.clear[j][places[inside]]
        return found

    def unclear(self, queries: Array) -> Array:
        """Which cells are a gap, or may be near a threshold."""
        return np.column_stack([~np.isin(cells, own) for cells, own in zip(queries.T, self.clear)])
