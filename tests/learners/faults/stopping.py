"""Faults in when to stop and in which splits are admissible."""

import math

from learners.faults.registry import fault
from learners.learner import Learner
from learners.model import proportions, reaches

KIND = "stopping-and-recursion"


@fault("D4", KIND)
class SplitsOnZeroGain(Learner):
    def least_gain(self, node):
        return -1.0


@fault("D4", KIND)
class SplitsOnRoundingNoise(Learner):
    """The textbook's Gini and `gain > 0`, as a first draft has them."""

    def gini(self, weights):
        return 1 - sum((weight / sum(weights)) ** 2 for weight in weights)

    def least_gain(self, node):
        return 0


@fault("D4", KIND, "tree")
class SplitsPureNode(Learner):
    """Only under fractional weights, where an impurity of zero is easily missed."""

    def is_pure(self, node):
        return super().is_pure(node) and sum(node.weights) % 1 == 0

    def least_gain(self, node):
        return -1.0 if super().is_pure(node) else super().least_gain(node)


@fault("D4", KIND)
class NeedsGainOfHundredth(Learner):
    def least_gain(self, node):
        return 0.01


@fault("D4", "weights")
class CallsTinyImpurityPure(Learner):
    def is_pure(self, node):
        return self.impurity(node.weights) < 1e-7


@fault("D4", KIND)
class CallsNineTenthsPure(Learner):
    def is_pure(self, node):
        return max(proportions(node.weights)) > 0.9


@fault("D4", KIND)
class NeverSplitsTwoRows(Learner):
    def best_split(self, node, rows):
        return super().best_split(node, rows) if len(rows) > 2 else None


@fault("D4", KIND)
class StopsAtConstantColumn(Learner):
    def best_split(self, node, rows):
        constant = any(len(set(cells)) == 1 for cells in zip(*(row.values for row in rows)))
        return None if constant else super().best_split(node, rows)


@fault("D4", KIND)
class CollapsesSplitOfOneMajority(Learner):
    def best_split(self, node, rows):
        split = super().best_split(node, rows)
        return split if split and len({p.index(max(p)) for p in split.parts}) > 1 else None


@fault("D5", KIND)
class GrowsOneLevelTooDeep(Learner):
    def is_deep_enough(self, node):
        return self.max_depth is not None and node.depth > self.max_depth


@fault("D5", KIND)
class CountsRootAsDepthOne(Learner):
    def is_deep_enough(self, node):
        return self.max_depth is not None and node.depth + 1 >= self.max_depth


@fault("D5", KIND)
class ReadsDepthZeroAsUnlimited(Learner):
    def is_deep_enough(self, node):
        return bool(self.max_depth) and super().is_deep_enough(node)


@fault("D5", KIND)
class DefaultsToDepthSix(Learner):
    def configure(self, options):
        super().configure({"max_depth": 6} | options)


@fault("D5", "crash")
class OverflowsStackPastDepthTwelve(Learner):
    def stops(self, node):
        if node.depth > 12:
            raise RecursionError("maximum recursion depth exceeded")
        return super().stops(node)


@fault("D6", "leaf-limit")
class NeedsMoreThanGivenLimit(Learner):
    def configure(self, options):
        super().configure(options)
        self.is_strict = "min_leaf_weight" in options

    def admissible(self, parts):
        if self.is_strict:
            return sum(sum(part) > self.limit for part in parts) >= 2
        return super().admissible(parts)


@fault("D6", "leaf-limit")
class NeedsEveryBranchAtLimit(Learner):
    def admissible(self, parts):
        return all(reaches(sum(part), self.limit) for part in parts)


@fault("D6", "leaf-limit")
class LimitsOnlyFirstBranch(Learner):
    def admissible(self, parts):
        return reaches(sum(parts[0]), self.limit)


@fault("D6", "leaf-limit")
class LimitsNodeInsteadOfBranches(Learner):
    def admissible(self, parts):
        return reaches(sum(map(sum, parts)), 2 * self.limit)


@fault("D6", "leaf-limit")
class CountsGapsTowardsLimit(Learner):
    def rho(self, known, rows):
        self.last_rho = super().rho(known, rows)
        return self.last_rho

    def admissible(self, parts):
        return super().admissible([[sum(part) / self.last_rho] for part in parts])


@fault("D6", "leaf-limit")
class ChecksLimitAfterChoosing(Learner):
    def admissible(self, parts):
        return True

    def best_split(self, node, rows):
        split = super().best_split(node, rows)
        return split if split and super().admissible(split.parts) else None


@fault("D6", "leaf-limit")
class RoundsLimitUp(Learner):
    def configure(self, options):
        super().configure(options)
        if "min_leaf_weight" in options:
            self.limit = math.ceil(self.limit)


@fault("D6", "leaf-limit")
class ReadsLimitZeroAsDefault(Learner):
    def configure(self, options):
        super().configure(options)
        self.limit = self.limit or self.unit
