"""Comparing a model with its copy at every node, and sorting the differences by cause."""

from typing import NamedTuple

import numpy as np

from .differences import CAUSES, CopyComparison, Difference
from .edges import EdgeQueries, at_gaps, at_thresholds, made_plain
from .forest import Array
from .pair import ModelAndCopy
from .reaching import Paths
from .tracing import wrong_turn


class _Wrong(NamedTuple):
    """Queries that differ, each with the node that it was built for and its cause."""

    nodes: Array
    causes: Array
    queries: Array
    expected: Array
    got: Array


class _Comparer:
    def __init__(self, pair: ModelAndCopy, gaps: bool) -> None:
        self.pair, self.forest = pair, pair.original.forest
        self.paths = Paths(self.forest, gaps and pair.original.takes_gaps())
        self.asked = dict.fromkeys(CAUSES, 0)
        self.differing = {cause: np.zeros(len(self.forest), dtype=bool) for cause in CAUSES}
        self.simplest: dict[str, tuple[float, Array, Array, Array]] = {}

    def _causes(self, queries: Array) -> Array:
        """Of queries that try no one cell: some nodes are reached only by a gap, or narrowly."""
        narrow = np.where(self.paths.unclear(queries).any(axis=1), "rounding", "plain")
        return np.where(np.isnan(queries).any(axis=1), "gap", narrow)

    def _keep(self, wrong: _Wrong) -> None:
        """The simplest has the fewest gaps, then the fewest unusual cells, then is highest."""
        unusual = (wrong.queries != self.paths.usual).sum(axis=1)
        bulk = np.isnan(wrong.queries).sum(axis=1) * (self.forest.width + 1) + unusual
        bulk = bulk * len(self.forest) + self.forest.depth[wrong.nodes]
        for cause in CAUSES:
            if len(rows := np.flatnonzero(wrong.causes == cause)):
                self.differing[cause][wrong.nodes[rows]] = True
                row = rows[np.argmin(bulk[rows])]
                if cause not in self.simplest or bulk[row] < self.simplest[cause][0]:
                    query, expected, got = (part[row].copy() for part in wrong[2:])
                    self.simplest[cause] = bulk[row], query, expected, got

    def ask_whole(self, nodes: Array, queries: Array) -> Array:
        """Returns the positions of those that differ."""
        rows, expected, got = self.pair.differing(queries)
        if len(rows):
            self._keep(
                _Wrong(nodes[rows], self._causes(queries[rows]), queries[rows], expected, got)
            )
        return rows

    def _ask_edge(self, edge: EdgeQueries, cause: str) -> _Wrong:
        """A query that differs without its edge too is put down to what else it holds."""
        self.asked[cause] += len(edge.splits)
        rows, expected, got = self.pair.differing(edge.queries)
        anyway = self.ask_whole(edge.splits[rows], made_plain(self.paths, edge, rows))
        rows, expected, got = (np.delete(part, anyway, axis=0) for part in (rows, expected, got))
        return _Wrong(
            edge.splits[rows], np.full(len(rows), cause), edge.queries[rows], expected, got
        )

    def _ask_thresholds(self, splits: Array) -> None:
        """A copy with the wrong sign differs on the threshold, and only on what is held as it."""
        forest, edges = self.forest, at_thresholds(self.paths, splits)
        found = [self._ask_edge(next(edges), "threshold")]
        found += [self._ask_edge(edge, "rounding") for edge in edges]
        on, moved = np.zeros((2, len(forest)), dtype=bool)
        on[found[0].nodes] = True
        for wrong in found:
            cells = wrong.queries[np.arange(len(wrong.nodes)), forest.column[wrong.nodes]]
            moved[wrong.nodes] |= forest.numbers.held(cells) != forest.threshold[wrong.nodes]
        for wrong in found:
            causes = np.where((on & ~moved)[wrong.nodes], "threshold", "rounding")
            self._keep(wrong._replace(causes=causes))

    def ask_every_node(self) -> None:
        paths, reached = self.paths, np.flatnonzero(self.paths.reached)
        self.asked["plain"] = len(reached)
        for nodes in paths.batches(reached):
            self.ask_whole(nodes, paths.queries(nodes))
        for splits in paths.batches(reached[self.forest.is_split[reached]]):
            self._ask_thresholds(splits)
            for edge in at_gaps(paths, splits):
                self._keep(self._ask_edge(edge, "gap"))

    def _difference(self, cause: str) -> Difference:
        _, query, expected, got = self.simplest[cause]
        cells = [None if np.isnan(cell) else cell for cell in query.tolist()]
        count, turn = self.differing[cause].sum(), wrong_turn(self.pair, self.paths, query, got)
        return Difference(cause, int(count), cells, expected.tolist(), got.tolist(), *turn)

    def comparison(self) -> CopyComparison:
        found = [self._difference(cause) for cause in CAUSES if cause in self.simplest]
        if "plain" in self.simplest:
            # A copy that is wrong on plain values is wrong on others for the same reason.
            found[1:] = [difference for difference in found[1:] if difference.place]
        differing = np.any(list(self.differing.values()), axis=0).sum()
        reached = self.paths.reached.sum()
        return CopyComparison(len(self.forest), int(reached), int(differing), self.asked, found)


def compare(pair: ModelAndCopy, gaps: bool = True, further: Array = None) -> CopyComparison:
    """`further` queries are asked if the built ones show nothing. They count as the root's."""
    # The neighbours of huge thresholds overflow, and are left out.
    with np.errstate(over="ignore", invalid="ignore"):
        comparer = _Comparer(pair, gaps)
        comparer.ask_every_node()
        if further is not None and not comparer.simplest:
            further = further[comparer.paths.gaps | ~np.isnan(further).any(axis=1)]
            comparer.ask_whole(np.zeros(len(further), dtype=int), further)
        return comparer.comparison()
