"""Scores in floats, with a bound on their error. They shortlist splits, and never decide.

Call a group's *purity* minus its weight x its impurity, plus any term that is linear in the weight.
A split's score is then (purity of its branches - purity of its known rows) / the node's weight.
One pass up an attribute's sorted rows and one pass down give every cut's score. The passes only
add, so a very light branch is never lost in a subtraction.
"""

from collections.abc import Iterable, Sequence
from math import hypot, inf, log2
from operator import add
from typing import Any, Final

from .limits import admissible_cuts
from .rows import NodeRows

Scored = list[tuple[int, float]]
"""Cuts as (position of the last row below, score)."""

# Rounding moves a score by a few times 1e-16 x log2(classes) per row; this is well above that.
_ERROR_PER_ROW: Final = 1e-13
_FEW_CLASSES: Final = 6


class Sweep:
    """One node's scores. Weights are shares of the node's."""

    def __init__(self, node: NodeRows) -> None:
        self.node, self.error = node, _ERROR_PER_ROW * (len(node.parts) + 10)
        self.labels: Any = node.table.labels
        held = node.class_parts
        if len(held) > _FEW_CLASSES and not all(held):
            # Numbered afresh, so that a node pays only for the classes that it holds.
            number = {k: n for n, k in enumerate(k for k, part in enumerate(held) if part)}
            self.labels = {i: number[self.labels[i]] for i in node.parts}
            held = list(filter(None, held))
        self.totals = [part / node.size for part in held]

    def purity(self, counts: Sequence[float]) -> float:
        """A group's purity, from its `counts`."""
        raise NotImplementedError

    def running(self, rows: Iterable[int]) -> list[float]:
        """The purity of the first row, of the first two, and so on."""
        raise NotImplementedError

    def counts(self, rows: Iterable[int]) -> list[float]:
        """These rows' weight in each class."""
        counts, labels, weights = [0.0] * len(self.totals), self.labels, self.node.floats()
        for i in rows:
            counts[labels[i]] += weights[i]
        return counts

    def gain(self, branches: Sequence[Sequence[float]]) -> float:
        """The score of a split, from its branches' `counts`."""
        return sum(map(self.purity, branches)) - self.purity(list(map(sum, zip(*branches))))

    def by_value(self, j: int) -> float:
        """The score of a branch for each value of an attribute."""
        rank, labels, weights = self.node.table.ranks[j], self.labels, self.node.floats()
        branches: list[list[float]] = []
        value, counts, classes = -1, [], len(self.totals)
        for i in self.node.known(j):
            if rank[i] != value:
                value, counts = rank[i], [0.0] * classes
                branches.append(counts)
            counts[labels[i]] += weights[i]
        return self.gain(branches)

    def attribute_cuts(self, j: int, least: int, floor: float, margin: float = inf) -> Scored:
        """The `cuts` of the rows that know an attribute."""
        return self.cuts(self.node.known(j), self.node.table.ranks[j], least, floor, margin)

    def cuts(
        self, rows: list[int], rank: list[int], least: int, floor: float, margin: float = inf
    ) -> Scored:
        """The cuts of sorted rows that leave `least` parts each side and score `floor` or more.

        Those that fall short of the best by more than `margin` may be left out.
        """
        if not (allowed := admissible_cuts(self.node.parts.__getitem__, rows, least)):
            return []
        below, above = self.running(rows), self.running(rows[: allowed.start : -1])
        after = list(map(add, below[allowed.start : allowed.stop], reversed(above)))
        bar, found = floor + below[-1], []
        if max(after) >= bar:
            for p, purity in zip(allowed, after):
                if purity >= bar and rank[rows[p]] != rank[rows[p + 1]]:
                    found.append((p, purity - below[-1]))
                    bar = max(bar, purity - margin)
        return found


class GiniSweep(Sweep):
    def purity(self, counts: Sequence[float]) -> float:
        length = hypot(*counts)
        return length and length * length / sum(counts)

    def running(self, rows: Iterable[int]) -> list[float]:
        labels, weights = self.labels, self.node.floats()
        counts, weight, squares, purities = [0.0] * len(self.totals), 0.0, 0.0, []
        for i in rows:
            k, w = labels[i], weights[i]
            before = counts[k]
            counts[k] = after = before + w
            squares += w * (before + after)
            weight += w
            purities.append(squares / weight)
        return purities


class EntropySweep(Sweep):
    def purity(self, counts: Sequence[float]) -> float:
        weight = sum(counts)
        return sum([count * log2(count / weight) for count in counts if count])

    def running(self, rows: Iterable[int]) -> list[float]:
        labels, weights, classes = self.labels, self.node.floats(), len(self.totals)
        counts, terms, weight, total, purities = [0.0] * classes, [0.0] * classes, 0.0, 0.0, []
        for i in rows:
            k, w = labels[i], weights[i]
            counts[k] = count = counts[k] + w
            term = count * log2(count)
            total += term - terms[k]
            terms[k] = term
            weight += w
            purities.append(total - weight * log2(weight))
        return purities
