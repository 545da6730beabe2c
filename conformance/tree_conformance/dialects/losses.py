"""The criteria of regression. A request names one, so they are no values of a profile.

Each distinct target is a class, so a group of rows is known by its weight in each class, and an
impurity is a function of those weights, as Gini is.
"""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import accumulate, compress
from math import fsum, log, log1p, sqrt
from operator import mul
from typing import Final

from ..engine import NodeRows, Sweep
from .score import Branches, Score

Span = tuple[float, float]
"""The least and the most that is right."""


class Loss(Score):
    """`targets` has the number of each class, in rising order."""

    is_impurity = True
    measure = "gain"

    def __init__(self, targets: Sequence[float]) -> None:
        self.targets = targets

    def loss(self, target: float, answer: float) -> float:
        raise NotImplementedError

    def answers(self, weights: Sequence[float], slack: float = 0) -> Span:
        """[R4] What a leaf may answer, if its sums of weights may be off by `slack`."""
        # About the heaviest target, so that an offset costs no digits.
        whole, centre = sum(weights), self.targets[weights.index(max(weights))]
        held = compress(zip(weights, self.targets), weights)
        mean = centre + fsum(weight / whole * (target - centre) for weight, target in held)
        return mean, mean

    def impurity(self, weights: Sequence[float]) -> float:
        """The mean loss of the best answer."""
        whole, answer = sum(weights), self.answers(weights)[0]
        held = compress(zip(weights, self.targets), weights)
        return sum(weight / whole * self.loss(target, answer) for weight, target in held)

    def score(self, branches: Branches) -> float:
        together = list(map(sum, zip(*branches)))
        after = sum(sum(branch) * self.impurity(branch) for branch in branches)
        return self.impurity(together) - after / sum(together)

    def gains_nothing(self, branches: Sequence[Sequence[int]]) -> bool:
        """Decided exactly: whether one answer is best for every branch."""
        targets = list(map(Fraction, self.targets))
        return len({Fraction(sum(map(mul, parts, targets)), sum(parts)) for parts in branches}) < 2

    def rounding(self, impurity: float, off: float) -> float:
        """How far a gain may be off, if each mean or target may be off by so much."""
        return off

    def purity(self, weight: float, excess: float, mean: float) -> float:
        """A group's, from the sum by which its targets exceed the node's mean. See `Sweep`."""
        raise NotImplementedError

    def sweep(self, rows: NodeRows) -> Sweep:
        return _MeanSweep(rows, self)


class _TargetSweep(Sweep):
    """A sweep for regression, which numbers only the targets that the node holds."""

    def __init__(self, node: NodeRows, loss: Loss) -> None:
        super().__init__(node)
        held = [k for k, part in enumerate(node.class_parts) if part]
        number = {k: n for n, k in enumerate(held)}
        self.labels = {i: number[node.table.labels[i]] for i in node.parts}
        self.totals = [node.class_parts[k] / node.size for k in held]
        self.loss = type(loss)([loss.targets[k] for k in held])
        self.error *= self.loss.impurity(self.totals)


class _MeanSweep(_TargetSweep):
    def __init__(self, node: NodeRows, loss: Loss) -> None:
        super().__init__(node, loss)
        self.mean = self.loss.answers(self.totals)[0]
        self.excesses = [target - self.mean for target in self.loss.targets]

    def purity(self, counts: Sequence[float]) -> float:
        weight, excess = sum(counts), sum(map(mul, counts, self.excesses))
        return weight and self.loss.purity(weight, excess, self.mean)

    def running(self, rows: Iterable[int]) -> list[float]:
        weights, weight, excess, purities = self.node.floats(), 0.0, 0.0, []
        for i in rows:
            weight += weights[i]
            excess += weights[i] * self.excesses[self.labels[i]]
            purities.append(self.loss.purity(weight, excess, self.mean))
        return purities


class _MedianSweep(_TargetSweep):
    def purity(self, counts: Sequence[float]) -> float:
        weight = sum(counts)
        return weight and -weight * self.loss.impurity(counts)

    def running(self, rows: Iterable[int]) -> list[float]:
        """The median moves a step at a time, and the error changes by what each step costs."""
        weights, targets, counts = self.node.floats(), self.loss.targets, [0.0] * len(self.totals)
        median, below, whole, error, purities = 0, 0.0, 0.0, 0.0, list[float]()
        for i in rows:
            k, weight = self.labels[i], weights[i]
            median = median if purities else k
            counts[k] += weight
            whole += weight
            below += weight if k < median else 0
            error += weight * abs(targets[k] - targets[median])
            while median > 0 and 2 * below > whole:
                error -= (2 * below - whole) * (targets[median] - targets[median - 1])
                median -= 1
                below -= counts[median]
            while median + 1 < len(counts) and 2 * (below + counts[median]) < whole:
                below += counts[median]
                median += 1
                error -= (whole - 2 * below) * (targets[median] - targets[median - 1])
            purities.append(-error)
        return purities


class SquaredError(Loss):
    departs = ("R1",)

    def loss(self, target: float, answer: float) -> float:
        return (target - answer) ** 2

    def purity(self, weight: float, excess: float, mean: float) -> float:
        return excess / weight * excess

    def rounding(self, impurity: float, off: float) -> float:
        return off * (2 * sqrt(impurity) + off)


class AbsoluteError(Loss):
    departs = ("R2",)

    def loss(self, target: float, answer: float) -> float:
        return abs(target - answer)

    def answers(self, weights: Sequence[float], slack: float = 0) -> Span:
        """A median has no more than half the weight on either side of it."""
        targets, below = list(compress(self.targets, weights)), [*accumulate(filter(None, weights))]
        least = next(t for t, w in zip(targets, below) if 2 * w - below[-1] >= -slack)
        most = (t for t, w in zip(targets, below) if 2 * w - below[-1] > slack)
        return least, next(most, targets[-1])

    def gains_nothing(self, branches: Sequence[Sequence[int]]) -> bool:
        least, most = zip(*map(self.answers, branches))
        return bool(max(least) <= min(most))

    def sweep(self, rows: NodeRows) -> Sweep:
        return _MedianSweep(rows, self)


class Poisson(Loss):
    departs = ("R3",)

    def loss(self, target: float, answer: float) -> float:
        if target <= 0 or answer <= 0:
            return answer
        excess = target - answer
        growth = log1p(excess / answer) if abs(excess) < answer / 2 else log(target / answer)
        return max(target * growth - excess, 0.0)

    def purity(self, weight: float, excess: float, mean: float) -> float:
        return weight * self.loss(mean + excess / weight, mean)

    def admits(self, rows: NodeRows, branches: Iterable[list[int]]) -> bool:
        """A branch whose targets are all zero would have no finite logarithm."""
        return all(any(self.targets[rows.table.labels[i]] for i in own) for own in branches)


LOSSES: Final[dict[str, type[Loss]]] = {
    "squared_error": SquaredError,
    "absolute_error": AbsoluteError,
    "poisson": Poisson,
}
