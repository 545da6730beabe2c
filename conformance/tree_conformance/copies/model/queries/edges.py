"""The cells at which copies go wrong: on a split's threshold, beside it, a gap, each category."""

from collections.abc import Iterator
from typing import Final, NamedTuple

import numpy as np

from ..arrays import Floats, Ints, in_float32
from .reaching import Paths

_MOST_CODES: Final = 500_000
"""Where the categorical splits have more codes between them, each gets a sample."""
_FEWEST_CODES: Final = 16
"""The least that a split's sample holds, however many splits there are."""
_FAR: Final = 64
"""A set of codes is kept as words of bits, and a code this far past the last is in none."""


class Edges(NamedTuple):
    """Splits, each with a cell that a query can bring to it."""

    built_for: str
    splits: Ints
    cells: Floats


def _admitted(paths: Paths, built_for: str, splits: Ints, cells: Floats) -> Edges:
    """Those of the cells, as their columns hold them, with which a query can reach their splits."""
    columns = paths.forest.column[splits]
    cells = paths.columns.types.held(columns, cells)
    kept = paths.admits(splits, cells) & (
        paths.forest.is_gap(columns, cells) == (built_for == "gap")
    )
    if built_for == "threshold":
        kept &= abs(cells) <= paths.forest.numbers.largest
    return Edges(built_for, splits[kept], cells[kept])


def _codes(paths: Paths, splits: Ints) -> Edges:
    """A sample holds the first code that a split lists, so that both its sides are met."""
    forest, clear = paths.forest, paths.columns.clear
    starts, counts = clear.spans(forest.column[splits])
    taken = np.minimum(counts, max(_FEWEST_CODES, _MOST_CODES // max(len(splits), 1)))
    own = np.repeat(np.arange(len(splits)), taken)
    turns = np.arange(len(own)) - (taken.cumsum() - taken)[own]
    cells = clear.values[starts[own] + (own + turns * counts[own] // taken[own]) % counts[own]]
    sampled = splits[taken < counts]
    listed = forest.listed.above(sampled, np.full(len(sampled), -np.inf))
    return _admitted(paths, "plain", np.append(splits[own], sampled), np.append(cells, listed))


def edges(paths: Paths, gaps: bool) -> Iterator[Edges]:
    """Every split's cells. Without `gaps`, a number that the model takes for one is left out."""
    forest = paths.forest
    splits = forest.splits
    numeric, categorical = (splits[forest.is_categorical[splits] == kind] for kind in (False, True))
    yield _admitted(paths, "threshold", numeric, forest.threshold[numeric])
    yield _codes(paths, categorical)
    unseen = categorical[paths.unseen[forest.column[categorical]]]
    for distance in (0, _FAR):
        yield _admitted(
            paths, "unseen", unseen, paths.columns.unseen[forest.column[unseen]] + distance
        )
    gapped = splits[paths.gaps[forest.column[splits]]]
    yield _admitted(paths, "gap", gapped, np.full(len(gapped), np.nan))
    marked = splits[~np.isnan(forest.blank[forest.column[splits]]) & gaps]
    yield _admitted(paths, "gap", marked, forest.blank[forest.column[marked]])


def neighbours(paths: Paths, splits: Ints) -> Iterator[tuple[Ints, Floats]]:
    """The values next to the thresholds in float32 and in float64, with their splits' positions."""
    forest = paths.forest
    types, columns = paths.columns.types, forest.column[splits]
    thresholds = types.held(columns, forest.threshold[splits])
    found = [thresholds]
    beside = (types.beside(columns, thresholds, side) for side in (-1, 1))
    for values in (*in_float32(thresholds), *beside):
        cells = types.held(columns, values)
        asked = np.all([cells != other for other in found], axis=0) & paths.admits(splits, cells)
        asked &= abs(cells) <= forest.numbers.largest
        asked &= ~forest.is_gap(columns, cells)
        found.append(cells)
        yield np.flatnonzero(asked), cells[asked]
