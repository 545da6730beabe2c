"""A copy that misreads one cell at every split, as one does that takes a gap for 0."""

import copy
from collections.abc import Iterator
from typing import Final

import numpy as np

from ..arrays import Bools, Floats, in_float32, with_cells
from ..forest import Forest
from ..pair import Trials
from ..queries.building import QueryBuilder
from ..queries.columns import Columns

_VARIATIONS: Final = 128
"""Other queries with the same cell, all of which a theory has to predict."""
_MOST_COLUMNS: Final = 8
"""An example has been simplified, so with more odd cells no single one is to blame."""


def _with_gaps_going(forest: Forest, low: bool) -> Forest:
    other = copy.copy(forest)
    other.gap_low = np.full(len(forest), low)
    return other


def _readings(columns: Columns, j: int, cell: float) -> Iterator[tuple[Forest, float]]:
    """What the copy may take a cell for, with the trees by which it would then route it."""
    forest, clear = columns.forest, columns.clear.values[columns.clear.keys == j]
    place, near = np.searchsorted(clear, cell), in_float32(np.array(cell))
    for value in (*near, *clear[max(0, place - 1) : place + 1], 0, columns.unseen[j], np.nan):
        yield forest, float(value)
    for low in (False, True):
        yield _with_gaps_going(forest, low), np.nan


def _parting(forest: Forest, query: Floats, other: Forest, misread: Floats) -> int | None:
    """The first split at which the two part, and so come to different values."""
    ours, theirs = forest.ends(query)[0], other.ends(misread)[0]
    for tree in np.flatnonzero((forest.value[ours] != forest.value[theirs]).any(axis=1))[:1]:
        node = int(ours[tree])
        while not node <= theirs[tree] < node + forest.size[node]:
            node = int(forest.parent[node])
        return node
    return None


def misread_at(builder: QueryBuilder, example: Trials) -> int | None:
    """A split that turns the wrong way, if one misread cell explains this query and others."""
    forest, columns, query = builder.forest, builder.paths.columns, example.queries
    plain = columns.plain(query)
    others = builder.mixed(plain.repeat(_VARIATIONS, axis=0), builder.rng.random((_VARIATIONS, 1)))

    def fits(trials: Trials, other: Forest, j: int, value: float) -> Bools:
        change = other.sums(with_cells(trials.queries, j, value)) - forest.sums(trials.queries)
        return trials.fit(builder.link.moved(trials.expected, change))

    for j in np.flatnonzero(plain != query)[:_MOST_COLUMNS].tolist():
        trials = builder.pair.ask(with_cells(others, j, query[0, j]))
        for other, value in _readings(columns, j, query[0, j]):
            if fits(example, other, j, value)[0] and fits(trials, other, j, value).all():
                return _parting(forest, query, other, with_cells(query, j, value))
    return None
