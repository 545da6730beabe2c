"""A model's trees as flat arrays, whatever its library, and walking many queries at once."""

from collections.abc import Iterator, Sequence

import numpy as np

from .arrays import Bools, Floats, Ints, Marks, batches
from .trees import Numbers, Tree


class Forest:
    """The nodes of all the trees. Each is followed by the `size` - 1 nodes below it."""

    def __init__(self, trees: Sequence[Tree], width: int, numbers: Numbers, outputs: int) -> None:
        self.width = width
        self.numbers = numbers
        self.outputs = outputs
        self.output = np.array([tree.output for tree in trees])
        kept, place = self._lay_out(trees)
        self.column: Ints = np.concatenate([tree.column for tree in trees]).astype(np.intp)[kept]
        self.column[~self.is_split] = 0
        self.value: Floats = np.concatenate([tree.value for tree in trees])[kept]
        self.gap_low: Bools = np.concatenate([tree.gap_low for tree in trees]).astype(bool)[kept]
        self.threshold: Floats = np.concatenate([tree.threshold for tree in trees])[kept]
        self.limit = numbers.limits(self.threshold)
        self._list_codes(trees, place)
        self.blank: Floats = np.broadcast_to(numbers.blank, width).astype(float)
        self._has_blanks = not np.isnan(self.blank).all()

    def _lay_out(self, trees: Sequence[Tree]) -> tuple[Ints, list[Ints]]:
        """Returns the saved nodes in their new order, and by tree each saved node's place."""
        counts = [len(tree.low) for tree in trees]
        starts = np.cumsum([0, *counts[:-1]])
        owner = np.repeat(np.arange(len(trees)), counts)
        low = np.concatenate([tree.low for tree in trees])
        high = np.concatenate([tree.high for tree in trees])
        low, high = (np.where(low >= 0, side + starts[owner], -1) for side in (low, high))
        kept, place, self.size = _depth_first(starts, low, high)
        self.roots: Ints = place[starts]
        self.tree: Ints = owner[kept]
        self.number: Ints = kept - starts[self.tree]
        self.is_split: Bools = low[kept] >= 0
        self.splits = np.flatnonzero(self.is_split)
        self.low: Ints = place[low[kept]]
        self.high: Ints = place[high[kept]]
        self.parent = np.full(len(kept), -1)
        self.parent[self.low[self.splits]] = self.parent[self.high[self.splits]] = self.splits
        return kept, np.split(place, starts[1:])

    def _list_codes(self, trees: Sequence[Tree], places: list[Ints]) -> None:
        self.is_categorical, self._listed_low = np.zeros((2, len(self)), dtype=bool)
        splits: list[int] = []
        codes: list[float] = []
        for tree, place in zip(trees, places):
            for node, (listed, low) in tree.listed.items():
                if (split := place[node]) >= 0 and self.is_split[split]:
                    self.is_categorical[split] = True
                    self._listed_low[split] = low
                    splits += [split] * len(listed)
                    codes += listed
        self.listed = Marks(splits, codes)

    def __len__(self) -> int:
        return len(self.parent)

    def place(self, node: int) -> str:
        """A node in words, by the number that it is saved under."""
        name = f"node {self.number[node]}"
        return name if len(self.roots) == 1 else f"{name} of tree {self.tree[node]}"

    def goes_low(self, splits: Ints, values: Floats) -> Bools:
        low = self.numbers.held(values) <= self.limit[splits]
        if len(rows := np.flatnonzero(self.is_categorical[splits])):
            at = splits[rows]
            low[rows] = self.listed.has(at, values[rows]) == self._listed_low[at]
        gaps = np.flatnonzero(self.is_gap(self.column[splits], values))
        low[gaps] = self.gap_low[splits[gaps]]
        return low

    def is_gap(self, columns: Ints, values: Floats) -> Bools:
        gaps: Bools = np.isnan(values)
        if self._has_blanks:
            gaps |= self.numbers.held(values) == self.blank[columns]
        return gaps

    def leaves(self, nodes: Ints, queries: Floats, rows: Ints | None = None) -> Ints:
        """Where each query ends, starting from its own node. `rows` picks a query for each node."""
        nodes = nodes.copy()
        going = np.arange(len(nodes))
        rows = going if rows is None else rows
        while len(going := going[self.is_split[nodes[going]]]):
            at = nodes[going]
            low = self.goes_low(at, queries[rows[going], self.column[at]])
            nodes[going] = np.where(low, self.low[at], self.high[at])
        return nodes

    def ends(self, queries: Floats) -> Ints:
        """For each query, its leaf in every tree."""
        count = len(self.roots)
        parts = [
            self.leaves(np.tile(self.roots, len(rows)), queries, np.repeat(rows, count))
            for rows in batches(len(queries), count)
        ]
        return np.concatenate(parts).reshape(-1, count)

    def added(self, leaves: Ints) -> Floats:
        """What each leaf adds to the scores."""
        if self.value.shape[1] == self.outputs:
            return self.value[leaves]
        own = self.output[self.tree[leaves]][..., None] == np.arange(self.outputs)
        return np.where(own, self.value[leaves], 0)

    def sums(self, queries: Floats) -> Floats:
        """What all the trees add to each query's scores."""
        parts = batches(len(queries), len(self.roots) * self.outputs)
        return np.concatenate([self.added(self.ends(queries[rows])).sum(axis=1) for rows in parts])

    def turned(self, splits: Ints, queries: Floats) -> tuple[Ints, Ints]:
        """The leaf that each query ends in from its split, and the one that a wrong turn gives."""
        low = self.goes_low(splits, queries[np.arange(len(splits)), self.column[splits]])
        lows, highs = (self.leaves(side[splits], queries) for side in (self.low, self.high))
        return np.where(low, lows, highs), np.where(low, highs, lows)

    def ancestry(self, nodes: Ints) -> Iterator[tuple[Ints, Ints, Ints]]:
        """Step by step up to the roots: positions in `nodes`, the split, and the child under it."""
        rows = np.arange(len(nodes))
        while (going := self.parent[nodes] >= 0).any():
            rows, children = rows[going], nodes[going]
            nodes = self.parent[children]
            yield rows, nodes, children


def _depth_first(roots: Ints, low: Ints, high: Ints) -> tuple[Ints, Ints, Ints]:
    """The nodes that hang from a root, in order; each node's place; and their sizes."""
    size, place = np.full(len(low), 1), np.full(len(low), -1)
    levels, nodes, left = [], roots, len(low)
    while len(splits := nodes[low[nodes] >= 0]):
        levels.append(splits)
        nodes = np.concatenate([low[splits], high[splits]])
        if (left := left - len(nodes)) < 0:
            raise ValueError("its nodes form a circle")
    for splits in reversed(levels):
        size[splits] += size[low[splits]] + size[high[splits]]
    place[roots] = np.cumsum(size[roots]) - size[roots]
    for splits in levels:
        place[low[splits]] = place[splits] + 1
        place[high[splits]] = place[splits] + 1 + size[low[splits]]
    kept = np.argsort(place)[np.count_nonzero(place < 0) :]
    return kept, place, size[kept]
