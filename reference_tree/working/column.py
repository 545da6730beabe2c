"""One attribute's cuts at a node, scored without a pass over the rows for each.

Scoring 100,000 cuts by the definitions takes a minute, so the sweep picks out those worth showing.
It only picks: every figure that is shown comes from `gain` and `impurity`.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from heapq import nlargest
from operator import add, sub
from typing import Final

from .. import gain
from ..arithmetic import Measure
from ..estimates import Estimator
from ..impurity import Impurity
from ..sample import Sample, admissible_cuts
from ..search import Candidate, admissible, tied_best
from ..sweep import exact_scores
from ..thresholds import Split, cut_between

BEST_FEW: Final = 5


@dataclass(frozen=True)
class Column:
    """An attribute at a node. A cut is named by the position of the last row below it."""

    sample: Sample
    attribute: int
    impurity: Impurity
    limit: Fraction

    @cached_property
    def rows(self) -> list[int]:
        return self.sample.known(self.attribute)

    @cached_property
    def cuts(self) -> list[int]:
        ranks = [self.sample.table.ranks[self.attribute][i] for i in self.rows]
        return [p for p in range(len(ranks) - 1) if ranks[p] != ranks[p + 1]]

    def scored(self, cuts: Iterable[int]) -> Iterator[Candidate]:
        """What `search.assess` gives for these cuts, from one running tally of the rows."""
        sample, rows, weight = self.sample, self.rows, self.sample.weight()
        known, low, start = sample.class_weights(rows), sample.class_weights([]), 0
        for cut in sorted(cuts):
            low = tuple(map(add, low, sample.class_weights(rows[start : cut + 1])))
            branches, start = (low, tuple(map(sub, known, low))), cut + 1
            yield Candidate(
                self._split(cut),
                branches,
                gain.score(branches, weight, self.impurity),
                admissible(map(gain.total, branches), self.limit),
            )

    @cached_property
    def _estimator(self) -> Estimator:
        return Estimator(self.sample, self.impurity)

    @cached_property
    def _estimates(self) -> list[float]:
        return self._estimator.cuts(self.rows)[0]

    @cached_property
    def _allowed(self) -> list[int]:
        least = self.sample.parts_reaching(self.limit)
        allowed = admissible_cuts(self.sample.parts.__getitem__, self.rows, least)
        return [cut for cut in self.cuts if cut in allowed]

    @cached_property
    def _shortlist(self) -> dict[int, Measure]:
        """The exact score of each cut that may be among the best few; admissible ones, if any."""
        cuts, estimates = self._allowed or self.cuts, self._estimates
        least = nlargest(BEST_FEW, (estimates[cut] for cut in cuts))[-1] - 2 * self._estimator.error
        near = [cut for cut in cuts if estimates[cut] >= least]
        scores = exact_scores(self.sample, self.impurity, [(self.attribute, self.rows, near)])
        return dict(zip(near, scores))

    def contenders(self) -> dict[Split, Measure]:
        """The admissible cuts that could win or tie, with their scores."""
        return {self._split(c): s for c, s in self._shortlist.items()} if self._allowed else {}

    def best_few(self) -> list[int]:
        """Tied scores may differ in their last digits, so those that tie go by threshold."""
        cuts, scores = list(self._shortlist), self._shortlist
        tied = [cuts[n] for n in tied_best(list(scores.values()))]
        ranked = sorted(cuts, key=scores.__getitem__, reverse=True)
        return list(dict.fromkeys(tied + ranked))[:BEST_FEW]

    def peaks(self, most: int) -> list[int]:
        """For a plot: every cut, or of too many the highest in each run of neighbours."""
        run = 1 + len(self.cuts) // most
        runs = (self.cuts[start : start + run] for start in range(0, len(self.cuts), run))
        return [max(cuts, key=self._estimates.__getitem__) for cuts in runs]

    def _split(self, cut: int) -> Split:
        return cut_between(self.sample, self.attribute, self.rows[cut], self.rows[cut + 1])
