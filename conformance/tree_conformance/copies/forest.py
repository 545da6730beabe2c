"""A model's trees as flat arrays, whatever its library, and walking many queries at once."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

Array = Any
"""A numpy array. Queries are a float64 matrix, with NaN for a gap."""


@dataclass(frozen=True)
class Numbers:
    """How a model holds a query's values and compares them."""

    kind: Any
    strict: bool = False
    """Whether a split asks `<`."""
    tiny: float = 0
    """A value no larger than this is read as 0."""

    @property
    def largest(self) -> float:
        return float(np.finfo(self.kind).max)

    def held(self, values: Array) -> Array:
        values = values.astype(self.kind, copy=False).astype(float, copy=False)
        return np.where(abs(values) <= self.tiny, 0, values) if self.tiny else values

    def limits(self, thresholds: Array) -> Array:
        """For each threshold, the largest value of this kind that goes low."""
        near = thresholds.astype(self.kind)
        over = near >= thresholds if self.strict else near > thresholds
        return np.where(over, np.nextafter(near, self.kind(-np.inf)), near).astype(float)


class Forest:
    """The nodes of all the trees. Each is followed by the `size` - 1 nodes below it.

    A tree comes as an adapter's `read_tree` gives it. `low` is negative at a leaf, and `blank` is
    a number that a split takes for a gap.
    """

    def __init__(self, trees: Sequence[Mapping[str, Array]], width: int, numbers: Numbers) -> None:
        self.width, self.numbers, counts = width, numbers, [len(tree["low"]) for tree in trees]
        starts, tree = np.cumsum([0, *counts[:-1]]), np.repeat(np.arange(len(trees)), counts)

        def joined(field: str) -> Array:
            return np.concatenate([t.get(field, np.full(n, np.nan)) for t, n in zip(trees, counts)])

        is_split = joined("low") >= 0
        low, high = (
            np.where(is_split, joined(side) + starts[tree], -1) for side in ("low", "high")
        )
        kept, place, self.size, self.depth = _depth_first(starts, low, high)
        self.roots, self.tree, self.number = place[starts], tree[kept], kept - starts[tree[kept]]
        self.is_split, self.low, self.high = is_split[kept], place[low[kept]], place[high[kept]]
        self.column = np.where(self.is_split, joined("column")[kept], 0)
        self.threshold, self.blank = joined("threshold")[kept], joined("blank")[kept]
        self.gap_low, self.value = joined("gap_low")[kept].astype(bool), joined("value")[kept]
        self.limit, self.splits = numbers.limits(self.threshold), np.flatnonzero(self.is_split)
        self.parent = np.full(len(kept), -1)
        self.parent[self.low[self.splits]] = self.parent[self.high[self.splits]] = self.splits

    def __len__(self) -> int:
        return len(self.parent)

    def is_gap(self, splits: Array, values: Array) -> Array:
        return np.isnan(values) | (self.numbers.held(values) == self.blank[splits])

    def goes_low(self, splits: Array, values: Array) -> Array:
        below = self.numbers.held(values) <= self.limit[splits]
        return np.where(self.is_gap(splits, values), self.gap_low[splits], below)

    def leaves(self, nodes: Array, queries: Array) -> Array:
        """Where each query ends, starting from its own node."""
        nodes, rows = nodes.copy(), np.arange(len(nodes))
        while len(rows := rows[self.is_split[nodes[rows]]]):
            at = nodes[rows]
            low = self.goes_low(at, queries[rows, self.column[at]])
            nodes[rows] = np.where(low, self.low[at], self.high[at])
        return nodes

    def ancestry(self, nodes: Array) -> Iterator[tuple[Array, Array, Array]]:
        """Step by step up to the roots: positions in `nodes`, the split, and the child under it."""
        rows = np.arange(len(nodes))
        while (going := self.parent[nodes] >= 0).any():
            rows, children = rows[going], nodes[going]
            nodes = self.parent[children]
            yield rows, nodes, children

    def arrives(self, nodes: Array, queries: Array) -> Array:
        """Whether each query passes through its own node."""
        found = np.ones(len(nodes), dtype=bool)
        for rows, splits, children in self.ancestry(nodes):
            low = self.goes_low(splits, queries[rows, self.column[splits]])
            found[rows] &= low == (self.low[splits] == children)
        return found


def _depth_first(roots: Array, low: Array, high: Array) -> tuple[Array, Array, Array, Array]:
    """The nodes that hang from a root, in order; each node's place; their sizes and depths."""
    size, place, depth = (np.full(len(low), start) for start in (1, -1, 0))
    levels, nodes = [], roots
    while len(splits := nodes[low[nodes] >= 0]):
        levels.append(splits)
        depth[nodes := np.concatenate([low[splits], high[splits]])] = len(levels)
    for splits in reversed(levels):
        size[splits] += size[low[splits]] + size[high[splits]]
    place[roots] = np.cumsum(size[roots]) - size[roots]
    for splits in levels:
        place[low[splits]] = place[splits] + 1
        place[high[splits]] = place[splits] + 1 + size[low[splits]]
    kept = np.argsort(place)[np.count_nonzero(place < 0) :]
    return kept, place, size[kept], depth[kept]
