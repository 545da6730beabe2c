"""Of an attribute's many cuts, those worth showing to a reader."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import cached_property
from heapq import nlargest
from math import inf

from ..thresholds import Split
from .limits import admissible_cuts
from .rough import SWEEPS
from .rows import NodeRows
from .scores import cut_tallies, pattern, scores, tied_best
from .search import split_at, tallies

Weighed = tuple[Split, tuple[tuple[Fraction, ...], ...]]
"""A split, and the weight of each class in each branch."""


class Highlights:
    """One attribute at one node. A cut is named by the position of the last row below it."""

    def __init__(self, node: NodeRows, attribute: int, criterion: str, least: int) -> None:
        self.node, self.attribute, self.criterion, self.least = node, attribute, criterion, least
        self.rows, self._rank = node.known(attribute), node.table.ranks[attribute]
        self._sweep = SWEEPS[criterion][-1](node)

    @cached_property
    def cuts(self) -> list[int]:
        """A discrete attribute has one at most, which stands for its split by value."""
        ranks = list(map(self._rank.__getitem__, self.rows))
        cuts = [p for p in range(len(ranks) - 1) if ranks[p] != ranks[p + 1]]
        return cuts if self.node.table.attributes[self.attribute].continuous else cuts[:1]

    @cached_property
    def _estimates(self) -> dict[int, float]:
        return dict(self._sweep.cuts(self.rows, self._rank, 0, -inf))

    def best(self, count: int) -> list[int]:
        """The best few, of the admissible ones if there are any. Those that tie go by threshold."""
        allowed = admissible_cuts(self.node.parts.__getitem__, self.rows, self.least)
        cuts, estimates = [p for p in self.cuts if p in allowed] or self.cuts, self._estimates
        floor = nlargest(count, map(estimates.__getitem__, cuts))[-1] - 2 * self._sweep.error
        near = [p for p in cuts if estimates[p] >= floor]
        patterns = list(map(pattern, cut_tallies(self.node, self.rows, near)))
        exactly = dict(zip(near, scores(patterns, self.node.size, self.criterion)))
        tied = [near[n] for n in tied_best(patterns, self.node.size, self.criterion)]
        ranked = sorted(near, key=exactly.__getitem__, reverse=True)
        return list(dict.fromkeys(tied + ranked))[:count]

    def peaks(self, most: int) -> list[int]:
        """For a plot: every cut, or of too many the highest in each run of neighbours."""
        run = 1 + len(self.cuts) // most
        runs = (self.cuts[start : start + run] for start in range(0, len(self.cuts), run))
        return [max(cuts, key=self._estimates.__getitem__) for cuts in runs]

    def weighed(self, cuts: Iterable[int]) -> Iterator[Weighed]:
        """These cuts, by threshold."""
        node, ordered = self.node, sorted(set(cuts))
        for p, branches in zip(ordered, tallies(node, {self.attribute: ordered})):
            yield split_at(node, self.attribute, self.rows, p), tuple(map(node.weights, branches))
