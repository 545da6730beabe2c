"""The fast search. It returns exactly the split that `search.best_split` does.

Call a group's *purity* minus its weight x its impurity, plus any term that is linear in the weight.
A split's score is then (purity of its branches - purity of its known rows) / the node's weight.
One pass up an attribute's sorted rows and one pass down give every cut's score in floats.
The passes only add, so a very light branch is never lost in a subtraction. Floats merely
shortlist: whatever lies within their error of the best is decided in exact arithmetic.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import accumulate, groupby
from math import log2
from operator import add
from typing import Final

from .arithmetic import Measure
from .gain import score
from .impurity import Impurity, entropy, gini
from .sample import Sample
from .search import tied_best
from .thresholds import Split, by_value, cut_between

Entries = Iterable[tuple[int, float]]
"""Rows as (class, share of the node's weight)."""

# Rounding moves a score by a few times 1e-16 x log2(classes) per row; this is well above that.
_ERROR_PER_ROW: Final = 1e-13
# A lighter row would underflow when squared. Raising it to this moves no score visibly.
_LIGHTEST: Final = 1e-100


def _running_gini(entries: Entries, classes: int) -> list[float]:
    counts, weight, squares, purities = [0.0] * classes, 0.0, 0.0, []
    for k, w in entries:
        before = counts[k]
        counts[k] = after = before + w
        squares += w * (before + after)
        weight += w
        purities.append(squares / weight)
    return purities


def _running_entropy(entries: Entries, classes: int) -> list[float]:
    counts, terms, weight, total, purities = [0.0] * classes, [0.0] * classes, 0.0, 0.0, []
    for k, w in entries:
        counts[k] = count = counts[k] + w
        term = count * log2(count)
        total += term - terms[k]
        terms[k] = term
        weight += w
        purities.append(total - weight * log2(weight))
    return purities


_RUNNING: Final[dict[Impurity, Callable[[Entries, int], list[float]]]] = {
    gini: _running_gini,
    entropy: _running_entropy,
}


class Estimator:
    """Float estimates of one node's scores, each within `error` of the exact one."""

    def __init__(self, sample: Sample, impurity: Impurity) -> None:
        labels, whole = sample.table.labels, sum(sample.parts.values())
        # Numbered afresh, so that a node pays only for the classes that it holds.
        present = {k: n for n, k in enumerate(set(map(labels.__getitem__, sample.parts)))}
        self.entries = {
            i: (present[labels[i]], max(part / whole, _LIGHTEST))
            for i, part in sample.parts.items()
        }
        self.classes, self.running = len(present), _RUNNING[impurity]
        self.error = _ERROR_PER_ROW * (len(sample.parts) + 10)

    def purity(self, rows: Iterable[int]) -> float:
        """The purity of a group of at least one row."""
        return self.running(map(self.entries.__getitem__, rows), self.classes)[-1]

    def cuts(self, rows: Sequence[int]) -> tuple[list[float], float]:
        """The two sides' purity for a cut after each row but the last, and that of all the rows."""
        entries = list(map(self.entries.__getitem__, rows))
        below = self.running(entries, self.classes)
        above = self.running(entries[:0:-1], self.classes)
        return list(map(add, below, reversed(above))), below[-1]


def admissible_cuts(sizes: Iterable[int], least: int) -> range:
    """The positions after which a cut leaves `least` or more on each side."""
    below = list(accumulate(sizes))
    stop = min(bisect_right(below, below[-1] - least), len(below) - 1)
    return range(bisect_left(below, least), stop)


def groups(sample: Sample, attribute: int, rows: list[int]) -> list[list[int]]:
    """Sorted rows, gathered by value."""
    return [list(same) for _, same in groupby(rows, sample.table.ranks[attribute].__getitem__)]


def _estimates(
    sample: Sample, estimator: Estimator, attribute: int, rows: list[int], least: int, floor: float
) -> dict[int, float]:
    """An attribute's admissible splits that score `floor` or more, by position among `rows`."""
    rank, part = sample.table.ranks[attribute], sample.parts.__getitem__
    if not rows or rank[rows[0]] == rank[rows[-1]]:
        return {}
    if not sample.table.attributes[attribute].continuous:
        branches = groups(sample, attribute, rows)
        if sum(sum(map(part, branch)) >= least for branch in branches) < 2:
            return {}
        return {0: sum(map(estimator.purity, branches)) - estimator.purity(rows)}
    after, before = estimator.cuts(rows)
    floor += before
    if max(after) < floor:
        return {}
    return {
        p: after[p] - before
        for p in admissible_cuts(map(part, rows), least)
        if after[p] >= floor and rank[rows[p]] != rank[rows[p + 1]]
    }


def _shortlist(
    sample: Sample, estimator: Estimator, limit: Fraction
) -> tuple[list[tuple[int, list[int], list[int]]], float]:
    """(attribute, its sorted rows, positions) for all that may be best, and the best estimate."""
    least, best, margin, found = sample.parts_reaching(limit), 0.0, 2 * estimator.error, []
    for attribute in range(len(sample.table.attributes)):
        rows = sample.known(attribute)
        if scores := _estimates(sample, estimator, attribute, rows, least, best - margin):
            best = max(best, *scores.values())
            found.append((attribute, rows, scores))
    near = [(j, rows, [p for p in s if s[p] >= best - margin]) for j, rows, s in found]
    return [entry for entry in near if entry[2]], best


def _exact_gini(sample: Sample, rows: list[int], positions: list[int]) -> Iterator[Fraction]:
    """The same running sums in whole numbers, so that even a node full of ties takes one pass."""
    labels, wanted, node_weight = sample.table.labels, set(positions), sum(sample.parts.values())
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


def exact_scores(
    sample: Sample, impurity: Impurity, shortlist: list[tuple[int, list[int], list[int]]]
) -> Iterator[Measure]:
    scores: dict[object, Measure] = {}
    for attribute, rows, positions in shortlist:
        if not sample.table.attributes[attribute].continuous:
            tallies = iter([list(map(sample.class_parts, groups(sample, attribute, rows)))])
        elif impurity is gini:
            yield from _exact_gini(sample, rows, positions)
            continue
        else:
            tallies = _tallies(sample, rows, positions)
        for branches in tallies:
            # Ties are mostly the same counts in another order; score those once.
            by_class = tuple(sorted(filter(any, zip(*sorted(branches)))))
            if by_class not in scores:
                scores[by_class] = score(list(zip(*by_class)), sum(sample.parts.values()), impurity)
            yield scores[by_class]


def best_split(sample: Sample, impurity: Impurity, limit: Fraction) -> Split | None:
    """The best admissible split: the earliest column, then the lowest threshold."""
    estimator = Estimator(sample, impurity)
    shortlist, best = _shortlist(sample, estimator, limit)
    places = [(j, rows, p) for j, rows, positions in shortlist for p in positions]
    beyond_doubt = len(places) == 1 and best > 2 * estimator.error
    winners = [0] if beyond_doubt else tied_best(list(exact_scores(sample, impurity, shortlist)))
    if not winners:
        return None
    attribute, rows, position = places[winners[0]]
    if sample.table.attributes[attribute].continuous:
        return cut_between(sample, attribute, rows[position], rows[position + 1])
    return by_value(sample, attribute, rows)
