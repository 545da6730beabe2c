"""Right learners that stop early, grow best first, or prune."""

import math

from learners.beyond.registry import right
from learners.learner import Learner
from learners.model import Node, largest, reaches, total_weight
from learners.profiles import SurrogateLearner


def weight(node):
    return sum(node.weights)


class Stops(Learner):
    """A subclass names its settings as its profile does. A fault overrides one step."""

    def __init_subclass__(cls, **rules):
        cls.rules = getattr(cls, "rules", {}) | rules

    @property
    def profile(self):
        return {"base": super().profile, **self.rules}

    def grow(self, rows):
        self.root = Node(self.class_weights(rows), depth=0)
        self.rows_at, self.below = {self.root: rows}, {}
        waiting, leaves = self.offered([self.root]), 1
        while waiting:
            node = waiting.pop(self.next_to_split(waiting))
            leaves += len(node.split.parts) - 1
            if not self.affords(leaves):
                break
            waiting += self.offered(self.divide(node))
        if "pruning" in self.rules:
            self.prune(self.root)
        return self.numbered()

    def divide(self, node):
        parts = self.partition(node, self.rows_at[node])
        self.below[node] = [Node(self.class_weights(p), node.depth + 1, node) for p in parts]
        self.rows_at.update(zip(self.below[node], parts))
        return self.below[node]

    def numbered(self):
        nodes = [self.root]
        for node in nodes:
            children = self.below.get(node, [])
            node.split = node.split if children else None
            node.children = list(range(len(nodes), len(nodes) + len(children)))
            nodes += children
        return nodes

    def offered(self, nodes):
        for node in nodes:
            if not (self.stops(node) or self.is_too_light(node, self.rows_at[node])):
                node.split = self.best_split(node, self.rows_at[node])
        return [node for node in nodes if node.split and self.gains_enough(node)]

    def is_too_light(self, node, rows):
        return not reaches(total_weight(rows), self.rules.get("min_split_weight", 0))

    def worth(self, node):
        return weight(node) / weight(self.root) * node.split.gain

    def gains_enough(self, node):
        return reaches(self.worth(node), self.rules.get("min_gain", 0))

    def next_to_split(self, waiting):
        return self.pick(largest([self.worth(node) for node in waiting]))

    def affords(self, leaves):
        return leaves <= self.rules.get("max_leaves", math.inf)

    def errors(self, node):
        return sum(sorted(node.weights)[:-1])

    def cost(self, node):
        if self.rules["pruning"] == "impurity":
            return weight(node) * self.impurity(node.weights) + self.charge(weight(self.root))
        if self.rules["pruning"] == "errors":
            return self.errors(node) + self.charge(self.errors(self.root))
        return self.errors(node) + self.added_errors(weight(node), self.errors(node))

    def charge(self, whole):
        return self.rules["leaf_cost"] * whole

    z, margin = 0.6744897501960817, 0.1

    def added_errors(self, n, e):
        if e < 1:
            none = n * (1 - 0.25 ** (1 / n))
            return none + e * (self.added_errors(n, 1) - none)
        if e + 0.5 >= n:
            return max(n - e, 0)
        f, z = self.error_rate(n, e), self.z
        root = math.sqrt(f / n - f * f / n + z * z / (4 * n * n))
        return n * (f + z * z / (2 * n) + z * root) / (1 + z * z / n) - e

    def error_rate(self, n, e):
        return (e + 0.5) / n

    def pays(self, node, cost):
        margin = self.margin if self.rules["pruning"] == "pessimistic" else 0
        return not reaches(cost + margin, self.cost(node))

    def prune(self, node):
        """What the node costs once it is pruned."""
        if node in self.below:
            cost = sum(self.prune(child) for child in self.below[node])
            if self.pays(node, cost):
                return cost
            del self.below[node]
        return self.cost(node)


@right
class LeastWeight(Stops, min_split_weight=20):
    pass


@right
class LeastGain(Stops, min_gain=0.015):
    pass


@right
class Budget(Stops, max_leaves=6):
    pass


@right
class ImpurityPruner(Stops, pruning="impurity", leaf_cost=0.02):
    pass


@right
class ErrorPruner(Stops, pruning="errors", leaf_cost=0.04):
    pass


@right
class PessimisticPruner(Stops, pruning="pessimistic"):
    pass


@right
class EveryRule(
    Stops,
    SurrogateLearner,
    pruning="impurity",
    leaf_cost=0.02,
    min_split_weight=6,
    min_gain=0.004,
    max_leaves=7,
):
    pass
