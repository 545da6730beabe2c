"""Sending queries down a right tree, all together."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import Generic, TypeVar

from reference_tree.table import Row
from reference_tree.thresholds import Cut, Split

from ...clauses import Clause
from ...engine import QueryColumns, Travellers
from ...errors import Excused, Undecided
from ...protocol.splits import Groups, Threshold
from ..findings import Coverage
from ..table.problem import Problem
from .query_nodes import GapRoute, QueryNode

N = TypeVar("N")

Answer = list[float]
"""Each class's probability; or with targets, the least and the most that is right."""
Answers = dict[int, Answer | None]
"""By query. None where a free decision hides it."""


class Queries(QueryColumns):
    """A problem's queries, for splits of any dialect."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem.queries)
        self.problem = problem

    def is_low(self, value: Fraction, cut: Cut) -> bool:
        return cut.branch(value) == 0

    def divide(self, split: Split, here: Travellers) -> tuple[list[Travellers], Travellers]:
        if not isinstance(split, Groups):
            return super().divide(split, here)
        branches: list[Travellers] = [[] for _ in range(split.size + 1)]
        for one in here:
            branches[split.branches.get(self.rows[one[0]][split.attribute], -1)].append(one)
        return branches[:-1], branches[-1]


class Walk(Generic[N]):
    """Some queries' way down one tree.

    If `wary`, a step that a tie or a freedom could change raises `Excused`, and one that
    rounding could change raises `Undecided`.
    """

    def __init__(
        self, asked: Queries, meet: Callable[[N], QueryNode[N]], wary: bool = False
    ) -> None:
        self.asked, self.problem, self.meet, self.wary = asked, asked.problem, meet, wary
        self.coverage, self.doubt = Coverage(), ""
        self._sums: dict[int, list[float]] = {}
        """By query, the weighted sum of its leaves' answers, and last the sum of those weights."""
        self._hidden: set[int] = set()

    def answers(self, queries: Iterable[int], root: N) -> Answers:
        size = 2 if self.problem.loss else len(self.problem.table.classes)
        self._sums = {query: [0.0] * (size + 1) for query in queries}
        self._hidden, self.doubt = set(), ""
        first, epsilon = self.meet(root), self.problem.profile.epsilon.name
        waiting = [(first, first, [(query, 1.0) for query in self._sums])]
        while waiting:
            node, parent, here = waiting.pop()
            if self.wary and node is not first and 0 < node.weight <= epsilon:
                self.doubt = "a query reaches a node that is lighter than the profile's epsilon"
            if node.excuse:
                self._hide(here, node.excuse)
            elif node.rule is None:
                self._add(node if node.answer else parent, here)
            else:
                below = zip(node.children, self._route(node, here))
                waiting += [(self.meet(child), node, own) for child, own in below if own]
        if self.doubt:
            raise Undecided(self.doubt)
        return {q: None if q in self._hidden else _mean(sums) for q, sums in self._sums.items()}

    def _hide(self, here: Travellers, clause: Clause) -> None:
        if here:
            self._hidden.update([query for query, _ in here])
            self.coverage.free[clause] += len(here)

    def _add(self, node: QueryNode[N], here: Travellers) -> None:
        if self.problem.profile.gap_query.pools:
            here = [(query, node.weight or 1e-300) for query, _ in here]
        for query, weight in here:
            sums = self._sums[query]
            sums[-1] += weight
            for k, p in node.answer:
                sums[k] += weight * p

    def _route(self, node: QueryNode[N], here: Travellers) -> list[Travellers]:
        assert node.rule is not None
        split, rows = node.rule.split, self.asked.rows
        if self.wary:
            self._look_closely(node, rows[here[0][0]])
        if node.present is not None:
            known = node.present | {None}
            absent = [one for one in here if rows[one[0]][split.attribute] not in known]
            if self.problem.profile.absent_value.free:
                self._hide(absent, "D9")
            else:
                self.coverage.checked["D9"] += len(absent)
        children, unplaced = self.asked.route(node.rule, here)
        self.coverage.checked["C3" if isinstance(split, Cut) else "D8"] += len(here) - len(unplaced)
        if node.rule.surrogates:
            aided = [one for one in here if rows[one[0]][split.attribute] is None]
            self.coverage.checked["S1"] += max(len(aided) - len(unplaced), 0)
            if node.gap.free:
                self._hide(aided, node.gap.clause)
        if not unplaced:
            return children
        if isinstance(split, Groups):
            absent = [one for one in unplaced if rows[one[0]][split.attribute] is not None]
            unplaced = [one for one in unplaced if rows[one[0]][split.attribute] is None]
            self._send(node, node.absent, absent, children)
        self._send(node, node.gap, unplaced, children)
        return children

    def _send(
        self, node: QueryNode[N], way: GapRoute, here: Travellers, children: list[Travellers]
    ) -> None:
        if way.free or (way is node.absent and self.problem.profile.absent_value.free):
            self._hide(here, way.clause)
        elif here:
            if way.tied and self.wary:
                raise Excused("D2")
            self.coverage.checked[way.clause] += len(here)
            if way.shares is None:
                self._add(node, here)
            for own, share in zip(children, way.shares or ()):
                own += [(query, weight * share) for query, weight in here] if share else ()

    def _look_closely(self, node: QueryNode[N], query: Row) -> None:
        assert node.rule is not None
        partition, profile, primary = node.partition, self.problem.profile, node.rule.split
        if partition:
            aided = (
                profile.gap_query.follows_training
                and primary.branch(query[primary.attribute]) is None
            )
            if partition.training_is_unsure or (aided and partition.is_unsure(query)):
                raise Excused("D2")
        for split in (primary, *(surrogate.split for surrogate in node.rule.surrogates)):
            value = query[split.attribute]
            if isinstance(split, Threshold) and isinstance(value, Fraction):
                self._look_at_cut(split, value)
            if split.branch(value) is not None:
                return

    def _look_at_cut(self, split: Threshold, value: Fraction) -> None:
        profile = self.problem.profile
        if split.open and _within(value, split.open, split.between):
            raise Excused("C2")
        if value == split.threshold and profile.equality.free:
            raise Excused("C3")
        if self.problem.too_close(split, value):
            self.doubt = "a query lies within rounding of a threshold"


def _within(
    value: Fraction, span: tuple[Fraction, Fraction], between: tuple[Fraction, Fraction] | None
) -> bool:
    """Whether a value's side depends on where in the span a cut lies. Its two ends' never does."""
    return span[0] <= value <= span[1] and value not in (between or ())


def _mean(sums: list[float]) -> Answer:
    *weighted, whole = sums
    return [p / (whole or 1.0) for p in weighted]
