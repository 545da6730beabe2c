"""Learners with a deliberate habit that no built-in value states, and the axes that free it."""

import math
from typing import NamedTuple

from learners.learner import Learner
from learners.model import Question, largest, proportions


class Habit(NamedTuple):
    learner: type
    free: tuple[str, ...]


HABITS: dict[str, Habit] = {}


def habit(name, *free):
    def register(learner):
        HABITS[name] = Habit(learner, free)
        return learner

    return register


@habit("own-score", "criterion")
class ScoresByRoots(Learner):
    def impurity(self, weights):
        return (
            sum(math.sqrt(p) for p in proportions(weights)) - 1
            if sum(map(bool, weights)) > 1
            else 0
        )


@habit("own-threshold", "threshold")
class CutsAtAQuarter(Learner):
    def middle(self, low, high):
        return max(low, super().middle(low, super().middle(low, high)))


@habit("own-gap-score", "gap_score")
class DiscountsByRootOfRho(Learner):
    def rho(self, known, rows):
        return math.sqrt(super().rho(known, rows))


@habit("own-gap-training", "gap_training")
class TrainsGapsDownLightestBranch(Learner):
    def gap_routes_of_rows(self, node):
        return [(node.split.sizes.index(min(node.split.sizes)), 1.0)]

    def row_routes(self, node, row):
        placed = self.branch(node.split.question, row.values) is not None
        return super().row_routes(node, row) if placed else self.gap_routes_of_rows(node)

    def shares(self, node):
        return proportions([sum(self.nodes[child].weights) for child in node.children])


@habit("own-gap-query", "gap_query")
class SharesQueriesBySquares(Learner):
    def query_routes(self, node, query):
        positions, shares = zip(*super().query_routes(node, query))
        return list(zip(positions, proportions([share**2 for share in shares])))


@habit("own-absent-value", "absent_value")
class SendsAbsentValueLast(Learner):
    def gap_routes(self, node, values):
        known = values[node.split.question.column] is not None
        return [(len(node.split.parts) - 1, 1.0)] if known else super().gap_routes(node, values)


@habit("early-stop", "stopping")
class NeedsFiveRowsAndSomeGain(Learner):
    def best_split(self, node, rows):
        split = super().best_split(node, rows) if len(rows) >= 5 else None
        return split if split and split.gain >= 0.05 else None


@habit("pruned", "stopping")
class PrunesPessimistically(Learner):
    def grow(self, rows):
        nodes, errors = super().grow(rows), {}
        for node in reversed(nodes):
            own = sum(node.weights) - max(node.weights) + 0.5
            errors[node] = min(own, sum(errors[nodes[child]] for child in node.children) or own)
            if errors[node] == own:
                node.split, node.children = None, []
        kept = nodes[:1]
        for node in kept:
            below, first = [nodes[child] for child in node.children], len(kept)
            kept += below
            node.children = list(range(first, len(kept)))
        return kept


@habit("leaf-limit", "min_leaf_weight")
class NeedsSevenPerLeaf(Learner):
    def configure(self, options):
        super().configure(options | {"min_leaf_weight": 7})


@habit("depth-limit", "max_depth")
class GrowsTwoLevels(Learner):
    def configure(self, options):
        super().configure(options | {"max_depth": 2})


@habit("smoothed", "leaf")
class AddsAHalfToEachClass(Learner):
    def leaf_probabilities(self, leaf):
        return proportions([weight + sum(leaf.weights) / 8 for weight in leaf.weights])


@habit("binned", "candidates")
class CutsOnAGrid(Learner):
    """Of a column's cuts it tries at most four, fixed for the whole table."""

    def grow(self, rows):
        self.grid = {}
        for column in range(len(self.attributes)):
            values = sorted({row.values[column] for row in self.known(rows, column)})
            self.grid[column] = values[:-1][:: 1 + len(values) // 5]
        return super().grow(rows)

    def cuts(self, column, values, tallies):
        cuts = zip(super().cuts(column, values, tallies), values, values[1:])
        return [
            (Question(column, edges[0]), parts)
            for (_, parts), low, high in cuts
            if (edges := [edge for edge in self.grid[column] if low <= edge < high])
        ]


@habit("own-groups", "discrete")
class SplitsCommonestValueOff(Learner):
    def groupings(self, column, values, tallies):
        at = largest(list(map(sum, tallies)))[0]
        rest = [sum(weights) for weights in zip(*tallies[:at], *tallies[at + 1 :])]
        groups = (values[at],), tuple(values[:at] + values[at + 1 :])
        return [(Question(column, groups=groups), [tallies[at], rest])]
