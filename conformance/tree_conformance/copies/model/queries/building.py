"""Finding, for each node, a query on which a fault there would move the answer.

A boosted model is sure of most made-up queries, and a wrong leaf then changes next to nothing. In
any model both sides of a split may end in the same answer. So starting points that the model is
unsure of are moved into the node, then mixed with others, and the most telling result is kept.
"""

from typing import Final, NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints, with_cells
from ..links import IDENTITY, Link
from ..pair import ModelAndCopy
from .reaching import Paths

_LEAST_SURE: Final = 64
"""Starting points to draw from: few enough to be unsure, and enough to differ from each other."""
_FRESH_TURNS: Final = 4
"""The first so many tries, and every such try after, start afresh, so as not to get stuck."""
_TURNS_WITHOUT_GAPS: Final = 24
"""Half the tries. A query with gaps blurs the cause of a difference, so gaps come last."""
_MOST_TURNS: Final = 48
"""With so many tries, over 99% of the nodes of the benchmark's boosted models are checked."""
_STRIDE: Final = 2**31 - 1
"""A prime, so that its multiples visit each node below a split once, well spread."""
_LEAF_ERROR: Final = 0.1
"""A leaf counts as checked if being off by this share of its value would show."""
_AMPLE: Final = 20
"""The search ends once a fault would move the answer by this many times the tolerance."""
_STEEPEST: Final = 0.2
"""No probability follows its score much faster."""


class Built(NamedTuple):
    queries: Floats
    tells: Bools
    """Whether a fault would show."""


class QueryBuilder:
    def __init__(self, pair: ModelAndCopy, paths: Paths, link: Link, starts: Floats) -> None:
        self.pair = pair
        self.paths = paths
        self.link = link
        self.starts = starts
        self.rng = np.random.default_rng(0)
        self.forest = forest = paths.forest
        # The model is spared where a fault shows alike at any answer.
        self._asks = link is not IDENTITY or bool(pair.tolerance.share)
        slopes = link.slope(self._answers(starts))
        self._is_flat = bool(np.ptp(slopes) == 0)
        ranked = np.argsort(-slopes, axis=0, kind="stable")
        self._least_sure = ranked if self._is_flat else ranked[:_LEAST_SURE]
        self._usual_leaf = abs(forest.value[~forest.is_split]).mean()

    def mixed(self, queries: Floats, share: Floats | float) -> Floats:
        """The queries, each with about that share of its cells taken from a starting point."""
        others = self.starts[self.rng.integers(len(self.starts), size=len(queries))]
        return np.where(self.rng.random(queries.shape) < share, others, queries)

    def _least_sure_for(self, nodes: Ints) -> Floats:
        """For each node, a starting point at which the model is unsure of its tree's output."""
        ranks = self.rng.integers(len(self._least_sure), size=len(nodes))
        rows: Ints = self._least_sure[ranks, self.forest.output[self.forest.tree[nodes]]]
        return self.starts[rows]

    def unsure(self, nodes: Ints) -> Floats:
        """A query through each node, found without asking the model."""
        return self.paths.moved(self._least_sure_for(nodes), nodes)

    def _candidates(self, nodes: Ints, best: Floats, turn: int) -> Floats:
        forest, paths, rng = self.forest, self.paths, self.rng
        if turn < _FRESH_TURNS or turn % _FRESH_TURNS == 0:
            queries = self._least_sure_for(nodes)
        else:
            queries = self.mixed(best, rng.uniform(0.05, 0.5, (len(nodes), 1)))
        if turn >= _TURNS_WITHOUT_GAPS and not self._is_flat:
            queries[(rng.random(queries.shape) < 0.05) & paths.columns.is_used & paths.gaps] = (
                np.nan
            )
        if turn % 2:  # Under some node further down, the two sides may differ more.
            below = nodes + (turn // 2 + 1) * _STRIDE % forest.size[nodes]
            nodes = np.where(paths.reached[below], below, nodes)
        return paths.moved(queries, nodes)

    def _fault(self, nodes: Ints, queries: Floats) -> Floats:
        """How a wrong turn or a wrong leaf would change the scores."""
        forest = self.forest
        if forest.is_split[nodes[0]]:
            own, other = forest.turned(nodes, queries)
            return forest.added(other) - forest.added(own)
        values = forest.added(nodes)
        empty = np.flatnonzero(~values.any(axis=1))
        values[empty, forest.output[forest.tree[nodes[empty]]]] = self._usual_leaf
        return _LEAF_ERROR * values

    def _answers(self, queries: Floats) -> Floats:
        if self._asks:
            return self.pair.expected(queries)
        return np.zeros((len(queries), self.forest.outputs))

    def _effects(self, queries: Floats, faults: Floats) -> tuple[Floats, Bools]:
        """How many tolerances each fault moves its answer, and whether no query could do better."""
        effects, steep = np.zeros(len(queries)), np.zeros(len(queries), dtype=bool)
        if len(rows := np.flatnonzero(faults.any(axis=1))):
            answers = self._answers(queries[rows])
            moves = abs(self.link.moved(answers, faults[rows]) - answers)
            effects[rows] = (moves / self.pair.tolerance.usual(answers)).max(axis=1)
            steep[rows] = moves.max(axis=1) >= _STEEPEST * abs(faults[rows]).max(axis=1)
        return effects, steep

    def build(self, nodes: Ints, cells: Floats | None = None) -> Built:
        """A telling query for each leaf, or for each split with the given cell in its column."""
        best, most = np.empty((len(nodes), self.forest.width)), np.full(len(nodes), -1.0)
        rows = np.arange(len(nodes))
        for turn in range(_MOST_TURNS):
            if not len(rows):
                break
            queries = self._candidates(nodes[rows], best[rows], turn)
            if cells is not None:
                queries = with_cells(queries, self.forest.column[nodes[rows]], cells[rows])
            effects, steep = self._effects(queries, self._fault(nodes[rows], queries))
            better = effects > most[rows]
            best[rows[better]] = queries[better]
            most[rows[better]] = effects[better]
            if cells is None:
                rows = rows[(most[rows] < _AMPLE) & ~steep]
            else:
                # A wrong turn is what it is, so it only has to show clearly.
                rows = rows[(most[rows] < 3) & ~(steep & (self.forest.size[nodes[rows]] == 3))]
        return Built(best, most > 1)
