"""One node's rows under a profile, with the slack and the freedom that a learner has there."""

from bisect import bisect_left
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from itertools import compress

from reference_tree.thresholds import Cut, Split

from ...clauses import Clause
from ...dialects.discrete import MOST_GROUPED_VALUES
from ...dialects.losses import Span
from ...dialects.settings import Freedom
from ...engine import NodeRows, Sweep
from ...tolerances import epsilon_on_gain
from .problem import Problem


@dataclass(frozen=True, eq=False)
class Node:
    """Where a node stands: the rows that reached it, and how deep it is."""

    problem: Problem
    rows: NodeRows
    depth: int = 0
    fragments: bool = False
    """Whether some row is here only in part."""
    above: "Node | None" = field(default=None, repr=False)

    @classmethod
    def root(cls, problem: Problem) -> "Node":
        return cls(problem, problem.rows)

    @cached_property
    def weight(self) -> float:
        return self.rows.size / self.rows.denominator

    @property
    def class_weights(self) -> list[float]:
        return [part / self.rows.denominator for part in self.rows.class_parts]

    @property
    def errors(self) -> float:
        """The weight that a leaf here would get wrong. With targets, its whole loss."""
        if self.problem.loss:
            return self.weight * self.impurity
        return (self.rows.size - max(self.rows.class_parts)) / self.rows.denominator

    @cached_property
    def impurity(self) -> float:
        """What a split gains that gives each class a branch of its own."""
        if self.problem.loss:
            return self.problem.loss.impurity(self.rows.class_parts) if self.rows.size else 0.0
        totals = self.sweep.counts(self.rows.parts)
        held = [k for k, share in enumerate(totals) if share]
        pure = [[totals[k] if k == own else 0.0 for k in range(len(totals))] for own in held]
        return self.sweep.gain(pure)

    @property
    def share(self) -> float:
        """The node's share of the whole table's weight."""
        return float(self.rows.weight() / self.problem.weight)

    @cached_property
    def sweep(self) -> Sweep:
        return self.problem.criterion.sweep(self.rows)

    @cached_property
    def extremes(self) -> Span:
        """The least target here, and the greatest."""
        assert self.problem.loss
        held = list(compress(self.problem.loss.targets, self.rows.class_parts)) or [0.0]
        return held[0], held[-1]

    @cached_property
    def predictions(self) -> Span:
        """[R4] What a leaf here may answer, rounding and all."""
        problem, (low, high) = self.problem, self.extremes
        assert problem.loss
        least, most = problem.loss.answers(self.rows.class_parts, int(2 * self.slack))
        rounding = problem.profile.sums.subtracted_mean(problem.target_rounding, self.share)
        slack = problem.profile.tolerance * (high - low) + rounding
        return least - slack, most + slack

    @cached_property
    def rounding(self) -> float:
        """How far a learner's gain or impurity may be off here by rounding alone."""
        loss, tolerance = self.problem.loss, self.problem.profile.sums.tolerance
        if not loss:
            return tolerance
        # Relative to this node's own spread, or one outlier would excuse the rest of the tree.
        greatest = type(loss)(self.extremes).impurity([1, 1])
        return tolerance * greatest + loss.rounding(greatest, self.problem.target_rounding)

    @cached_property
    def tolerance(self) -> float:
        """How near two scores must be to count as tied."""
        slack = epsilon_on_gain(float(self.problem.epsilon), self.weight)
        return self.rounding + self.sweep.error + slack

    def tolerance_at(self, score: float) -> float:
        """How near another score must be to tie with this one."""
        return self.tolerance * (1 if self.problem.criterion.is_impurity else max(1, score))

    @cached_property
    def slack(self) -> Fraction:
        """How many parts a learner's sums of weights may be off here. Elsewhere they are exact."""
        exactly = self.problem.exact_sums and not self.fragments
        return self.problem.profile.sums.rounding * (0 if exactly else self.rows.size)

    @cached_property
    def has_gaps(self) -> bool:
        return any(gaps for gaps, _ in self.rows.orders)

    def _values(self, attribute: int) -> int:
        """How many values a discrete attribute has here. A continuous one counts as having none."""
        table = self.rows.table
        known = () if table.attributes[attribute].continuous else self.rows.known(attribute)
        return len({table.ranks[attribute][i] for i in known})

    def has_many_values(self, attribute: int) -> bool:
        """Whether an attribute has too many values here to try every two groups of them."""
        return self._values(attribute) > MOST_GROUPED_VALUES

    @property
    def has_groupings(self) -> bool:
        return any(self._values(j) > 2 for j in range(len(self.rows.orders)))

    @property
    def ranks_by_ratio(self) -> bool:
        return self.problem.criterion.ratio

    @cached_property
    def excuses(self) -> dict[Freedom, Clause]:
        """What is free here, each with the clause of a decision that frees it."""
        profile, found = self.problem.profile, dict[Freedom, Clause]()
        for setting in reversed(profile.freeing):
            freedom = setting.frees(self)
            found |= {f: setting.clauses[0] for f in (Freedom.CHOICE, Freedom.STOP) if f & freedom}
        if Freedom.CHOICE in found:
            # These rules ask for the score of the learner's own split, which is not known.
            if profile.min_gain.number:
                found[Freedom.STOP] = "T2"
            if profile.stopping.adds:
                found[Freedom.STOP] = "D4"
        return found

    def branches(self, split: Split) -> list[list[int]]:
        """The rows that each branch takes by the split alone, in order of value."""
        j, cells, known = split.attribute, self.rows.table.rows, self.rows.known(split.attribute)
        if isinstance(split, Cut):
            low = bisect_left(known, 1, key=lambda i: split.branch(cells[i][j]) or 0)
            return [known[:low], known[low:]]
        branches: list[list[int]] = [[] for _ in range(split.size)]
        for same in self.rows.grouped(j, known):
            if (branch := split.branch(cells[same[0]][j])) is not None:
                branches[branch] += same
        return branches
