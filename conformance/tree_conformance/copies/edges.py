"""The queries at which copies go wrong: on a split's threshold, just beside it, and with a gap."""

from collections.abc import Iterator
from typing import Final, NamedTuple

import numpy as np

from .forest import Array
from .reaching import Paths

_MOST_SETTINGS: Final = 96
_STRIDE: Final = 2**31 - 1
"""A prime, so that its multiples visit each node below a split once, well spread."""


class EdgeQueries(NamedTuple):
    """A query for each of some splits, which differs from a plain one in the split's column."""

    splits: Array
    queries: Array
    plain: Array
    """For each, a clear value in that column that the split treats alike."""


def _with_cells(queries: Array, columns: Array, values: Array) -> Array:
    queries[np.arange(len(queries)), columns] = values
    return queries


def _telling(paths: Paths, splits: Array, values: Array) -> Array:
    """For each split, a query on which its two sides end in different answers, if one is found.

    On any other a wrong turn would not show. The queries of the nodes below it are tried in turn.
    """
    forest, chosen, rows = paths.forest, splits.copy(), np.arange(len(splits))
    for turn in range(_MOST_SETTINGS):
        if not len(rows := rows[forest.size[splits[rows]] > turn]):
            break
        at = splits[rows]
        tried = at + turn * _STRIDE % forest.size[at]
        queries = _with_cells(paths.queries(tried), forest.column[at], values[rows])
        low, high = (forest.leaves(side[at], queries) for side in (forest.low, forest.high))
        tells = (forest.value[low] != forest.value[high]).any(axis=1) & paths.reached[tried]
        chosen[rows[tells]], rows = tried[tells], rows[~tells]
    return paths.queries(chosen)


def _around(thresholds: Array) -> list[Array]:
    """The thresholds, then their neighbours in float32 and in float64. A repeat is NaN."""
    single = thresholds.astype(np.float32)
    singles = [single, *(np.nextafter(single, np.float32(end)) for end in (-np.inf, np.inf))]
    # An infinite threshold parts gaps from values. The largest float32 is enough to try it.
    found, finite = [thresholds], np.where(np.isfinite(thresholds), thresholds, np.nan)
    for values in [*singles, *(np.nextafter(finite, end) for end in (-np.inf, np.inf))]:
        found.append(np.where(np.any([values == other for other in found], axis=0), np.nan, values))
    return found


def at_thresholds(paths: Paths, splits: Array) -> Iterator[EdgeQueries]:
    """The first is on the thresholds, and the others are beside them."""
    forest = paths.forest
    columns, thresholds = forest.column[splits], forest.threshold[splits]
    span, queries = paths.span(splits, columns), _telling(paths, splits, thresholds)
    sides = [paths.nearest_clear(columns, thresholds, np.full(len(splits), b)) for b in (1, 0)]
    for values in _around(thresholds):
        held = forest.numbers.held(values)
        asked = (abs(values) <= forest.numbers.largest) & (span.least < held) & (held <= span.most)
        asked &= ~forest.is_gap(splits, values)
        plain = np.where(forest.goes_low(splits, values), *sides)[asked]
        yield EdgeQueries(
            splits[asked], _with_cells(queries[asked], columns[asked], values[asked]), plain
        )


def at_gaps(paths: Paths, splits: Array) -> Iterator[EdgeQueries]:
    """With NaN, then with the number that the model takes for a gap, if there is one."""
    forest = paths.forest
    splits = splits[paths.span(splits, forest.column[splits]).gap]
    columns, gaps = forest.column[splits], np.full(len(splits), np.nan)
    queries, blanks = _telling(paths, splits, gaps), forest.blank[splits]
    plain = paths.nearest_clear(columns, forest.threshold[splits], forest.gap_low[splits])
    plain = np.where(np.isfinite(plain), plain, paths.usual[columns])
    for values, asked in ((gaps, np.isnan(gaps)), (blanks, np.isfinite(blanks))):
        cells = _with_cells(queries[asked], columns[asked], values[asked])
        yield EdgeQueries(splits[asked], cells, plain[asked])


def made_plain(paths: Paths, edge: EdgeQueries, rows: Array) -> Array:
    """Those queries of an edge, with a clear value in place of the one that they try."""
    return _with_cells(edge.queries[rows], paths.forest.column[edge.splits[rows]], edge.plain[rows])
