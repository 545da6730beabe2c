"""[T4] What one rule of pruning may do to the subtrees that a right learner grows.

Tied splits give subtrees of different cost. A node may be pruned if the dearest of them does not
pay, and a split may be kept if the cheapest does. The reference's own subtree is asked first, since
it usually gives the answer and the others are many.
"""

from math import inf
from typing import Final, NamedTuple

from ...dialects.pruning import CostRule, Terms
from ..growth import Growth, Option
from ..table.node import Node


class _Bound(NamedTuple):
    """Which subtree to cost."""

    dearest: bool
    every_tie: bool


_DEAR: Final = (_Bound(dearest=True, every_tie=False), _Bound(dearest=True, every_tie=True))
_CHEAP: Final = (_Bound(dearest=False, every_tie=False), _Bound(dearest=False, every_tie=True))
_MARGINS_PER_RAISING: Final = 2
"""Raising a subtree may cost the margin, and so may pruning it again in its new place."""


class Costs:
    def __init__(self, growth: Growth, rule: CostRule) -> None:
        profile = growth.problem.profile
        self.growth, self.rule = growth, rule
        self.known = not (rule.by_impurity and profile.criterion.free)
        """Whether a leaf's cost can be told."""
        self._terms = Terms(growth.root, profile.leaf_cost.name, profile.confidence.name)
        self._of_leaves: dict[Node, float] = {}
        self._of_subtrees: dict[tuple[Node, _Bound], float] = {}
        self._partly_hidden: set[Node] = set()

    def of_leaf(self, node: Node) -> float:
        if node not in self._of_leaves:
            self._of_leaves[node] = float(self.rule.cost(node, self._terms))
        return self._of_leaves[node]

    def pays(self, node: Node, cost: float) -> bool | None:
        """Whether a subtree of this cost is kept. None if rounding decides."""
        own = self.of_leaf(node)
        saved = own - cost - self.rule.margin
        profile = node.problem.profile
        slack = (
            node.rounding * node.weight + profile.sums.tolerance * abs(own) + profile.epsilon.name
        )
        return None if abs(saved) <= slack else saved > 0

    def leaf_at(self, node: Node) -> Option | None:
        """The leaf that this rule may make of a node, if it may."""
        clause = self.rule.clauses[0]
        if node.excuses or not self.known:
            return Option(rule=clause, excused=True)
        if self._cannot_pay(node):
            return Option(rule=clause)
        if self._pays_by_itself(node):
            allowed = self.rule.prunes_more and node.depth > 0
            return Option(rule=clause, excused=True) if allowed else None
        for bound in _DEAR:
            ways = self._ways(node, bound)
            if not all(below and self.pays(node, self._total(below, bound)) for below in ways):
                return Option(rule=clause, excused=self._hides_some(ways))
        return Option(rule=clause, excused=True) if self.rule.prunes_more else None

    def may_keep(self, node: Node, option: Option) -> bool:
        """Whether some right subtree below a split pays."""
        if node.excuses or not self.known or (below := self.growth.children(node, option)) is None:
            return True
        if self._cannot_pay(node):
            return False
        costs = (self._total(below, bound) for bound in _CHEAP)
        return any(self.pays(node, cost) is not False for cost in costs)

    def may_raise(self, node: Node) -> bool:
        """Whether a split that was grown below a node may have taken its place."""
        if not self.rule.raises:
            return False
        for option in self.growth.grown(node):
            below = self.growth.children(node, option)
            if below is None or any(not o.stops for c in below for o in self.growth.grown(c)):
                return True
        return False

    def _cannot_pay(self, node: Node) -> bool:
        return self.pays(node, 2 * self.rule.least_cost(self._terms)) is False

    def _pays_by_itself(self, node: Node) -> bool:
        """Whether every right split pays even with leaves for children."""
        ways = [self.growth.children(node, option) for option in self.growth.grown(node)]
        return all(
            below and self.pays(node, sum(map(self.of_leaf, below)) + self._raising(_DEAR[0]))
            for below in ways
        )

    def _hides_some(self, ways: list[list[Node] | None]) -> bool:
        return any(below is None or not self._partly_hidden.isdisjoint(below) for below in ways)

    def _ways(self, node: Node, bound: _Bound) -> list[list[Node] | None]:
        """The children of each option that a bound looks at."""
        options = self.growth.grown(node)[: None if bound.every_tie else 1]
        return [self.growth.children(node, option) for option in options]

    def _raising(self, bound: _Bound) -> float:
        return _MARGINS_PER_RAISING * self.rule.margin if self.rule.raises and bound.dearest else 0

    def _total(self, children: list[Node], bound: _Bound) -> float:
        return sum(self._of_subtree(child, bound) for child in children) + self._raising(bound)

    def _of_subtree(self, top: Node, bound: _Bound) -> float:
        """Children first, and without recursion, since a tree may be a long chain."""
        waiting, done = [top], self._of_subtrees
        while waiting:
            if (node := waiting[-1], bound) in done:
                waiting.pop()
                continue
            ways: list[list[Node] | None] = [None]
            if not node.excuses:
                ways = [[]] if self._cannot_pay(node) else self._ways(node, bound)
            if todo := [c for below in ways for c in below or () if (c, bound) not in done]:
                waiting += todo
            else:
                costs = [self._once_pruned(node, below, bound) for below in ways]
                done[node, bound] = max(costs) if bound.dearest else min(costs)
                if self._hides_some(ways):
                    self._partly_hidden.add(node)
        return done[top, bound]

    def _once_pruned(self, node: Node, below: list[Node] | None, bound: _Bound) -> float:
        if below is None:
            return self.of_leaf(node) if bound.dearest else -inf
        if not below:
            return self.of_leaf(node)
        cost = self._total(below, bound)
        pays = self.rule.top_down or self.pays(node, cost)
        kept = not bound.dearest if pays is None else pays
        return cost if kept else self.of_leaf(node)
