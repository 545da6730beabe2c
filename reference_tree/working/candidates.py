"""One attribute's candidate splits at a node, with the figures that the definitions give them.

Scoring 100,000 cuts exactly takes minutes, so float estimates pick out those worth showing.
No estimate is ever shown: every figure comes from `gain` and `impurity`.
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
from ..impurity import Impurity
from ..sample import Sample
from ..search import Candidate, admissible, assess, tied_best
from ..sweep import Estimator, admissible_cuts
from ..thresholds import cut_between, splits
from .text import SHORT_LIST

BEST_FEW: Final = 5


@dataclass(frozen=True)
class Trial(Candidate):
    """A candidate with each step towards its score."""

    impurities: tuple[Measure, ...]
    """Each branch's impurity."""
    weighted_impurity: Measure
    gain: Measure
    """The gain on the rows that know the attribute. The score is rho times this."""


@dataclass(frozen=True)
class AttributeWorking:
    """What one attribute offers a node."""

    attribute: int
    known_weight: Fraction
    rho: Fraction
    impurity: Measure | None
    """That of the rows that know the attribute, if any do."""
    count: int
    """How many candidates there are."""
    candidates: tuple[Trial, ...]
    """All of them, or the best few of a long list, by threshold."""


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
                cut_between(sample, self.attribute, rows[cut], rows[cut + 1]),
                branches,
                gain.score(branches, weight, self.impurity),
                admissible(map(gain.total, branches), self.limit),
            )

    def contenders(self) -> list[Candidate]:
        """Every cut that may be among the best few; admissible ones, if there are any."""
        estimator = Estimator(self.sample, self.impurity)
        estimates, _ = estimator.cuts(self.rows)
        sizes = [self.sample.parts[i] for i in self.rows]
        allowed = admissible_cuts(sizes, self.sample.parts_reaching(self.limit))
        cuts = [p for p in self.cuts if p in allowed] or self.cuts
        least = nlargest(BEST_FEW, (estimates[p] for p in cuts))[-1] - 2 * estimator.error
        return list(self.scored(p for p in cuts if estimates[p] >= least))

    def peaks(self, most: int) -> list[Candidate]:
        """For a plot: every cut, or of too many the highest in each run of neighbours."""
        estimates, _ = Estimator(self.sample, self.impurity).cuts(self.rows)
        run = 1 + len(self.cuts) // most
        runs = (self.cuts[start : start + run] for start in range(0, len(self.cuts), run))
        return list(self.scored(max(cuts, key=estimates.__getitem__) for cuts in runs))


def _trial(candidate: Candidate, impurity: Impurity) -> Trial:
    branches = candidate.branches
    return Trial(
        **vars(candidate),
        impurities=tuple(map(impurity, branches)),
        weighted_impurity=gain.weighted_impurity(branches, impurity),
        gain=gain.gain(branches, impurity),
    )


def _best_few(scored: list[Candidate]) -> list[Candidate]:
    # Tied scores may differ in their last digits, and the winner is the first of them.
    tied = set(tied_best([candidate.score for candidate in scored]))
    ranked = sorted(range(len(scored)), key=lambda n: scored[n].score, reverse=True)
    best = [*sorted(tied), *(n for n in ranked if n not in tied)][:BEST_FEW]
    return [scored[n] for n in sorted(best)]


def _candidates(column: Column, everything: bool) -> tuple[int, list[Candidate], list[Candidate]]:
    """How many there are, all that could win, and those to show."""
    sample = column.sample
    if not sample.table.attributes[column.attribute].continuous:
        found = splits(sample, column.attribute)
        scored = [assess(sample, split, column.impurity, column.limit) for split in found]
    elif everything or len(column.cuts) <= SHORT_LIST:
        scored = list(column.scored(column.cuts))
    else:
        scored = column.contenders()
        return len(column.cuts), scored, _best_few(scored)
    return len(scored), scored, scored


def work_out(column: Column, everything: bool) -> tuple[AttributeWorking, list[Candidate]]:
    """An attribute's working, and all of its candidates that could win or tie."""
    sample, rows = column.sample, column.rows
    count, contenders, shown = _candidates(column, everything)
    working = AttributeWorking(
        attribute=column.attribute,
        known_weight=sample.weight(rows),
        rho=gain.rho(sample.weight(rows), sample.weight()),
        impurity=column.impurity(sample.class_weights(rows)) if rows else None,
        count=count,
        candidates=tuple(_trial(candidate, column.impurity) for candidate in shown),
    )
    return working, contenders
