"""Finding the node at which a copy turns the other way, from its answers alone.

If the copy answers a query as the model answers it with one cell changed, the place is where the
model's two paths part.
"""

from collections.abc import Iterator
from typing import Final

import numpy as np

from .forest import Array, Forest
from .pair import ModelAndCopy
from .reaching import Paths

_MOST_STAND_INS: Final = 64
_MOST_COLUMNS: Final = 8
_WITNESSES: Final = 256


def _changed(queries: Array, j: int, values: Array) -> Array:
    changed = queries.copy()
    changed[..., j] = values
    return changed


def _stand_ins(paths: Paths, j: int, cell: float, is_gap: bool) -> Array:
    """What the copy may have taken a cell for, the likeliest first."""
    clear = paths.clear[j]
    if is_gap:
        return np.array(
            [clear[-1], clear[0], 0, *clear[1 : -1 : 1 + len(clear) // _MOST_STAND_INS]]
        )
    place, single = np.searchsorted(clear, cell), np.float32(cell)
    near = [single, *np.nextafter(single, np.array([-np.inf, np.inf], dtype=np.float32))]
    found = np.array([*near, *clear[max(0, place - 1) : place + 1]], dtype=float)
    return found[abs(found) <= paths.forest.numbers.largest]


def _readings(
    pair: ModelAndCopy, paths: Paths, query: Array, got: Array
) -> Iterator[tuple[float, Array]]:
    """The changed queries that explain an answer, each with its share of others explained too."""
    forest = paths.forest
    others = paths.queries(np.argsort(forest.depth, kind="stable")[:_WITNESSES])
    for j in np.flatnonzero(paths.unclear(query[None])[0])[:_MOST_COLUMNS]:
        splits = forest.splits[forest.column[forest.splits] == j]
        values = _stand_ins(paths, j, query[j], forest.is_gap(splits, query[j : j + 1]).any())
        tried = _changed(np.tile(query, (len(values), 1)), j, values)
        theirs = pair.answers(_changed(others, j, query[j]))[1]
        for changed in tried[pair.alike(pair.original.answers(tried), got)]:
            ours = pair.original.answers(_changed(others, j, changed[j]))
            yield pair.alike(ours, theirs).mean(), changed


def _parting(forest: Forest, query: Array, changed: Array) -> tuple[str, bool] | None:
    queries = (np.tile(one, (len(forest.roots), 1)) for one in (query, changed))
    own, other = (forest.leaves(forest.roots, tiled) for tiled in queries)
    for tree in np.flatnonzero((forest.value[own] != forest.value[other]).any(axis=1))[:1]:
        node = own[tree]
        while not node <= other[tree] < node + forest.size[node]:
            node = forest.parent[node]
        place = f"node {forest.number[node]}" + f" of tree {tree}" * (len(forest.roots) > 1)
        return place, bool(own[tree] < forest.high[node])
    return None


def wrong_turn(
    pair: ModelAndCopy, paths: Paths, query: Array, got: Array
) -> tuple[str | None, bool]:
    """The node, if the copy's answer points to one, and whether the model goes low there."""
    best = max(_readings(pair, paths, query, got), key=lambda reading: reading[0], default=None)
    return (best and _parting(paths.forest, query, best[1])) or (None, False)
