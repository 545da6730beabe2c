"""The cells at which copies go wrong: on a split's threshold, beside it, a gap, each category."""

from collections.abc import Iterator
from typing import Final, NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from .reaching import Paths

_MOST_CODES: Final = 500_000
"""Where the categorical splits have more codes between them, each gets a sample."""
_FEWEST_CODES: Final = 16
_FAR: Final = 64
"""A set of codes is kept as words of bits, and a code this far past the last is in none."""


class Edges(NamedTuple):
    """Splits, each with a cell that a query can bring to it."""

    built_for: str
    splits: Ints
    cells: Floats


def _admitted(paths: Paths, built_for: str, splits: Ints, cells: Floats) -> Edges:
    kept = paths.admits(splits, cells) & ~(abs(cells) > paths.forest.numbers.largest)
    if built_for != "gap":
        kept &= ~paths.forest.is_gap(paths.forest.column[splits], cells)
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


def edges(paths: Paths) -> Iterator[Edges]:
    forest = paths.forest
    splits = forest.splits
    numeric, categorical = (splits[forest.is_categorical[splits] == kind] for kind in (False, True))
    yield _admitted(paths, "threshold", numeric, forest.threshold[numeric])
    yield _codes(paths, categorical)
    if paths.unseen:
        for distance in (0, _FAR):
            codes = paths.columns.unseen[forest.column[categorical]] + distance
            yield _admitted(paths, "unseen", categorical, codes)
    if paths.gaps:
        yield _admitted(paths, "gap", splits, np.full(len(splits), np.nan))
        blanks = forest.blank[forest.column[splits]]
        yield _admitted(paths, "gap", splits[~np.isnan(blanks)], blanks[~np.isnan(blanks)])


def neighbours(paths: Paths, splits: Ints) -> Iterator[tuple[Ints, Floats]]:
    """The values next to the thresholds in float32 and in float64, with their splits' positions."""
    forest = paths.forest
    thresholds = forest.threshold[splits]
    single = thresholds.astype(np.float32)
    found = [thresholds]
    for values in (
        single,
        *(np.nextafter(single, np.float32(end)) for end in (-np.inf, np.inf)),
        *(np.nextafter(thresholds, end) for end in (-np.inf, np.inf)),
    ):
        cells = values.astype(float)
        asked = np.all([cells != other for other in found], axis=0) & paths.admits(splits, cells)
        asked &= abs(cells) <= forest.numbers.largest
        asked &= ~forest.is_gap(forest.column[splits], cells)
        found.append(cells)
        yield np.flatnonzero(asked), cells[asked]
