"""The fast search. It returns exactly the split that `search.best_split` does.

Each attribute's sorted rows are swept once with running sums in floats (see `estimates`).
Whatever lies within their error of the best is shortlisted. Under Gini a quick, rough sweep goes
first, and the careful one only if more than one split is left. Exact arithmetic decides the rest.
"""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from math import sqrt
from operator import add, mul, sub
from typing import Final

from .arithmetic import Measure
from .estimates import Estimator
from .gain import score
from .impurity import Impurity, gini
from .sample import Sample, admissible_cuts
from .search import tied_best
from .thresholds import Split, by_value, cut_between

Shortlist = list[tuple[int, list[int], list[int]]]
"""Attributes, each with its sorted known rows and the positions after which it may be cut."""

# The Gini sweep's sums, which are at most 2, round by less than this for each row.
_ROUNDING_PER_ROW: Final = 4e-15


class _Sweep:
    """One node's search in floats."""

    def __init__(self, sample: Sample, impurity: Impurity, least: int) -> None:
        self.sample, self.least, self.estimator = sample, least, Estimator(sample, impurity)
        self.totals = self.estimator.counts(sample.parts)
        self.padding = sqrt(_ROUNDING_PER_ROW * (len(sample.parts) + 10))

    def _gini_cuts(self, rows: list[int], gaps: list[int], floor: float) -> list[tuple[int, float]]:
        """The hot loop: one pass where `Estimator.cuts` takes two.

        The high side's sum of squares comes by subtraction, and is divided by that side's weight,
        which may be tiny. Padding that weight moves a score by at most the padding, and keeps the
        magnified rounding below the padding too. The test in the loop is `score >= floor`,
        multiplied out.
        """
        entries, known = self.estimator.entries, self.totals
        if gaps:
            known = list(map(sub, known, self.estimator.counts(gaps)))
        whole = sum(known) + self.padding
        needed = sum(map(mul, known, known)) / whole + floor
        slopes = [(2 * total - needed) / whole for total in known]
        low, weight, squares, bar = [0.0] * len(known), 0.0, 0.0, floor
        position, found = 0, []
        for i in rows:
            k, w = entries[i]
            before = low[k]
            low[k] = after = before + w
            squares += w * (before + after)
            weight += w
            bar += w * slopes[k]
            if squares >= weight * bar:
                position = rows.index(i, position)
                excess = (squares / weight - bar) * whole / (whole - weight)
                found.append((position, floor + excess))
        return found

    def _cuts(
        self, attribute: int, rows: list[int], gaps: list[int], floor: float, rough: bool
    ) -> dict[int, float]:
        rank = self.sample.table.ranks[attribute]
        allowed = admissible_cuts(self.sample.parts.__getitem__, rows, self.least)
        if not allowed:
            return {}
        if rough:
            found = self._gini_cuts(rows[: allowed.stop], gaps, floor)
        else:
            after, before = self.estimator.cuts(rows)
            found = [(p, after[p] - before) for p in allowed if after[p] - before >= floor]
        first = allowed.start
        return {p: s for p, s in found if p >= first and rank[rows[p]] != rank[rows[p + 1]]}

    def _by_value(self, attribute: int, rows: list[int]) -> dict[int, float]:
        branches, purity = self.sample.grouped(attribute, rows), self.estimator.purity
        if sum(self.sample.size(branch) >= self.least for branch in branches) < 2:
            return {}
        return {0: sum(map(purity, branches)) - purity(rows)}

    def shortlist(self, attributes: Iterable[int], rough: bool) -> tuple[Shortlist, bool]:
        """All that may be best, and whether that is one split which surely gains something."""
        table, best, found = self.sample.table, 0.0, []
        margin = 2 * (4 * self.padding if rough else self.estimator.error)
        for j in attributes:
            gaps, rows = self.sample.gaps_and_known(j)
            if not rows or table.ranks[j][rows[0]] == table.ranks[j][rows[-1]]:
                continue
            if table.attributes[j].continuous:
                scores = self._cuts(j, rows, gaps, best - margin, rough)
            else:
                scores = self._by_value(j, rows)
            if scores:
                found.append((j, rows, scores, max(scores.values())))
                best = max(best, found[-1][3])
        least = best - margin
        near = [
            (j, rows, [p for p in s if s[p] >= least]) for j, rows, s, top in found if top >= least
        ]
        return near, least > 0 and sum(len(positions) for _, _, positions in near) == 1


def _exact_gini(sample: Sample, rows: list[int], positions: list[int]) -> Iterator[Fraction]:
    """The same running sums in whole numbers, so that even a node full of ties takes one pass."""
    labels, wanted, node_weight = sample.table.labels, set(positions), sample.size()
    low, high = [0] * len(sample.table.classes), sample.class_parts(rows)
    known, squares = sum(high), sum(n * n for n in high if n)
    below, low_squares, high_squares = 0, 0, squares
    for position, i in enumerate(rows[: positions[-1] + 1]):
        k, w = labels[i], sample.parts[i]
        low_squares += w * (2 * low[k] + w)
        high_squares -= w * (2 * high[k] - w)
        low[k], high[k], below = low[k] + w, high[k] - w, below + w
        if position in wanted:
            above = known - below
            top = (low_squares * above + high_squares * below) * known - squares * below * above
            yield Fraction(top, below * above * known * node_weight)


def _tallies(sample: Sample, rows: list[int], positions: list[int]) -> Iterator[list[list[int]]]:
    known, low, start = sample.class_parts(rows), [0] * len(sample.table.classes), 0
    for position in positions:
        low = list(map(add, low, sample.class_parts(rows[start : position + 1])))
        start = position + 1
        yield [low, [n - m for n, m in zip(known, low)]]


def exact_scores(sample: Sample, impurity: Impurity, shortlist: Shortlist) -> Iterator[Measure]:
    """The score of each shortlisted split, in order."""
    scores: dict[object, Measure] = {}
    for attribute, rows, positions in shortlist:
        if not sample.table.attributes[attribute].continuous:
            tallies = iter([list(map(sample.class_parts, sample.grouped(attribute, rows)))])
        elif impurity is gini:
            yield from _exact_gini(sample, rows, positions)
            continue
        else:
            tallies = _tallies(sample, rows, positions)
        for branches in tallies:
            # Ties are mostly the same counts in another order; score those once.
            by_class = tuple(sorted(filter(any, zip(*sorted(branches)))))
            if by_class not in scores:
                scores[by_class] = score(list(zip(*by_class)), sample.size(), impurity)
            yield scores[by_class]


def best_split(sample: Sample, impurity: Impurity, limit: Fraction) -> Split | None:
    """The best admissible split: the earliest column, then the lowest threshold."""
    least = sample.parts_reaching(limit)
    if sample.size() < 2 * least:
        return None
    sweep, rough = _Sweep(sample, impurity, least), impurity is gini
    shortlist, settled = sweep.shortlist(range(len(sample.table.attributes)), rough)
    if rough and not settled:
        shortlist, settled = sweep.shortlist([j for j, _, _ in shortlist], rough=False)
    places = [(j, rows, p) for j, rows, positions in shortlist for p in positions]
    winners = [0] if settled else tied_best(list(exact_scores(sample, impurity, shortlist)))
    if not winners:
        return None
    attribute, rows, position = places[winners[0]]
    if sample.table.attributes[attribute].continuous:
        return cut_between(sample, attribute, rows[position], rows[position + 1])
    return by_value(sample, attribute, rows)
