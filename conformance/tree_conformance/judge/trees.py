"""All the trees that a right learner may finish with: grown, within a budget, and pruned.

Each node's options are listed by themselves. Where ties leave several trees, a mix of their parts
may therefore pass. Without ties there is one option at each node.
"""

from functools import cached_property

from .growth import Growth, Option
from .routing.query_nodes import QueryNode, hidden
from .stops import budget
from .stops.costs import Costs
from .table.node import Node
from .table.problem import Problem


class Trees(Growth):
    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.costs = [Costs(self, rule) for rule in problem.profile.cost_rules]
        self._budgeted = budget.may_bind(problem)
        self._options: dict[Node, list[Option]] = {}

    def options(self, node: Node) -> list[Option]:
        """What the finished tree may do at a node, the reference's choice first."""
        if not (self.costs or self._budgeted):
            return self.grown(node)
        if node not in self._options:
            self._options[node] = self._finished(node)
        return self._options[node]

    def first_query_node(self, node: Node) -> QueryNode[Node]:
        """A node as the reference's tie-breaking has it."""
        return self.query_node(node, self.options(node)[0])

    def pruned(self, node: Node) -> Option | None:
        """The leaf that pruning may make of a node, if it may."""
        allowed = (costs.leaf_at(node) for costs in self.costs)
        return min(filter(None, allowed), key=lambda option: option.excused, default=None)

    @cached_property
    def _best_first(self) -> dict[Node, set[Option | None]] | None:
        return budget.best_first(self)

    def _finished(self, node: Node) -> list[Option]:
        grown = self.grown(node)
        splits = [option for option in grown if not option.stops]
        stop = next((option for option in grown if option.stops), None)
        if not splits:
            return grown
        if any(costs.may_raise(node) for costs in self.costs):
            return [Option(query_node=hidden("T4"))]
        splits = [one for one in splits if all(costs.may_keep(node, one) for costs in self.costs)]
        stop = stop or self.pruned(node)
        if self._budgeted:
            splits, stop = self._within_budget(node, splits, stop)
        return [*splits, stop] if stop else splits or [Option()]

    def _within_budget(
        self, node: Node, splits: list[Option], stop: Option | None
    ) -> tuple[list[Option], Option | None]:
        # What was pruned away had its part of the budget, so the leaves that are left say little.
        if self.costs or self._best_first is None:
            return splits, stop or Option(rule="T3", excused=True)
        taken = self._best_first.get(node, {None})
        if stop is None and None in taken:
            stop = Option(rule="T3")
        return [option for option in splits if option in taken], stop
