"""One node's rows under a profile, with the slack that a learner has there."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from reference_tree.estimates import Estimator
from reference_tree.sample import Sample
from reference_tree.thresholds import Split, divide

from .problem import SUM_ROUNDING, TOLERANCE, Problem


@dataclass(frozen=True, eq=False)
class Place:
    """Where a node stands: the rows that reached it, and how deep it is."""

    problem: Problem
    sample: Sample
    depth: int = 0
    shared: frozenset[int] = frozenset()
    """The rows that are here only in part."""

    @classmethod
    def root(cls, problem: Problem) -> "Place":
        return cls(problem, problem.sample)

    @cached_property
    def weight(self) -> Fraction:
        return self.sample.weight()

    @cached_property
    def class_parts(self) -> list[int]:
        return self.sample.class_parts()

    @property
    def training_errors(self) -> Fraction:
        """The weight that a leaf here would get wrong."""
        return Fraction(sum(self.class_parts) - max(self.class_parts), self.sample.denominator)

    @cached_property
    def estimator(self) -> Estimator:
        return Estimator(self.sample, self.problem.impurity)

    @cached_property
    def tolerance(self) -> float:
        """How near two scores must be to count as tied."""
        # Some learners apply their epsilon to gain x weight, so it counts for more in a light node.
        epsilon = self.problem.profile.epsilon
        slack = epsilon and epsilon / min(1.0, max(float(self.weight), epsilon / 1000))
        return TOLERANCE + self.estimator.error + slack

    @cached_property
    def weight_slack(self) -> Fraction:
        """How far a learner's sums of weights may be off here. Elsewhere they are exact."""
        exactly = self.problem.exact_sums and not self.shared
        return Fraction(0) if exactly else self.weight * SUM_ROUNDING

    def gaps(self, attribute: int) -> list[int]:
        """The rows that lack an attribute."""
        return self.sample.gaps_and_known(attribute)[0]

    def branches(self, split: Split) -> list[list[int]]:
        """The rows that each branch takes by the split alone, in order of value."""
        return divide(self.sample, split)[0]

    def purity(self, counts: list[float]) -> float:
        """A group's purity, from its `Estimator.counts`."""
        entries = [(k, count) for k, count in enumerate(counts) if count]
        return self.estimator.running(entries, len(counts))[-1] if entries else 0.0
