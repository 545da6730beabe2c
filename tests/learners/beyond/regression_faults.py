"""Regressors that are wrong, each in one way."""

import math
import struct

from learners.beyond.registry import wrong
from learners.beyond.regressors import (
    BudgetRegressor,
    PruningRegressor,
    Regressor,
    RelativePruningRegressor,
)
from learners.beyond.stops import weight


def evenly(weights):
    return [float(bool(one)) for one in weights]


@wrong("squared-error")
class ScoresByStandardDeviation(Regressor):
    def variance(self, weights):
        return math.sqrt(super().variance(weights))


@wrong("squared-error")
class ScoresBySampleVariance(Regressor):
    def variance(self, weights):
        return super().variance(weights) * sum(weights) / max(sum(weights) - 1, 1)


@wrong("squared-error")
class ScoresByGini(Regressor):
    def variance(self, weights):
        return self.gini(weights)


@wrong("squared-error")
class AnswersMedianForMean(Regressor):
    def leaf_value(self, node):
        return self.medians(node.weights)[0]


@wrong("squared-error")
class AveragesDistinctTargets(Regressor):
    def leaf_value(self, node):
        return self.mean(evenly(node.weights))


@wrong("squared-error")
class TruncatesTargets(Regressor):
    def read_target(self, target):
        return float(int(target))


@wrong("squared-error")
class LosesSignOfTargets(Regressor):
    def read_target(self, target):
        return abs(float(target))


@wrong("squared-error")
class RoundsPredictions(Regressor):
    def predict(self, query):
        return round(super().predict(query), 6)


@wrong("squared-error", hidden=True)
class WritesSumForPrediction(Regressor):
    def write_node(self, node):
        return super().write_node(node) | {"prediction": weight(node) * self.leaf_value(node)}


@wrong("squared-error", hidden=True)
class WritesDistinctTargetsForWeight(Regressor):
    def write_node(self, node):
        return super().write_node(node) | {"weight": sum(evenly(node.weights))}


@wrong("absolute-error")
class MeasuresDistanceFromMean(Regressor):
    def deviation(self, weights):
        return sum(share * abs(y - self.mean(weights)) for y, share in self.held(weights))


@wrong("absolute-error")
class AnswersMeanForMedian(Regressor):
    def leaf_value(self, node):
        return self.mean(node.weights)


@wrong("absolute-error")
class TakesMedianOfDistinctTargets(Regressor):
    def medians(self, weights):
        return super().medians(evenly(weights))


@wrong("absolute-error")
class AlwaysAveragesTwoForMedian(Regressor):
    def leaf_value(self, node):
        value = super().leaf_value(node)
        above = [y for y, _ in self.held(node.weights) if y > value] or [value]
        return (value + above[0]) / 2 if self.criterion == "absolute_error" else value


@wrong("poisson")
class ScoresPoissonByVariance(Regressor):
    def half_deviance(self, weights):
        return self.variance(weights)


@wrong("poisson")
class LetsPoissonLeafAnswerZero(Regressor):
    def has_finite_logarithms(self, parts):
        return True


@wrong("poisson")
class SkipsZerosInDeviance(Regressor):
    def poisson_loss(self, y, mean):
        return super().poisson_loss(y, mean) if y else 0


@wrong("target-offset")
class SubtractsSquaredMean(Regressor):
    def variance(self, weights):
        return sum(share * y * y for y, share in self.held(weights)) - self.mean(weights) ** 2

    def rounding(self, node):
        return 1e-13 * sum(share * y * y for y, share in self.held(node.weights))


@wrong("target-offset")
class HoldsTargetsInFloat32(Regressor):
    def read_target(self, target):
        return struct.unpack("f", struct.pack("f", min(target, 1e38)))[0]


@wrong("generated/target-scale")
class TakesTinyImpurityForNone(Regressor):
    def is_pure(self, node):
        return self.impurity(node.weights) <= 2**-52 or super().is_pure(node)


@wrong("outlier")
class TiesWithinRootsRounding(Regressor):
    def rounding(self, node):
        return self.rounding(node.parent) if node.parent else super().rounding(node)


@wrong("inexact-targets", hidden=True)
class SplitsOneTargetOnNoise(Regressor):
    def is_pure(self, node):
        return super().is_pure(node) and not self.mean(node.weights) % 2**-20

    def least_gain(self, node):
        return -1 if super().is_pure(node) else super().least_gain(node)


@wrong("generated/gaps")
class AveragesPathsEvenly(Regressor):
    def predict(self, query):
        values = [self.leaf_value(leaf) for leaf, _ in self.reached(query)]
        return sum(values) / len(values)


@wrong("generated/gaps")
class ForgetsRhoForTargets(Regressor):
    def rho(self, known, rows):
        return 1


@wrong("generated/gaps")
class CopiesRowWithGapForTargets(Regressor):
    def fragment(self, row, share):
        return row


@wrong("generated/weights")
class IgnoresWeightsOfTargets(Regressor):
    def read_weight(self, weight):
        return float(bool(weight))


@wrong("target-shift")
class ShrinksLeavesTowardZero(Regressor):
    def leaf_value(self, node):
        return super().leaf_value(node) * weight(node) / (weight(node) + 0.01)


@wrong("invariant/target-scale")
class NeedsFixedGain(Regressor):
    def least_gain(self, node):
        return 1e-4


@wrong("stop-rules")
class PrunesBySquaresUnderAnyLoss(PruningRegressor):
    def cost(self, node):
        return weight(node) * self.variance(node.weights) + self.charge(weight(self.root))


@wrong("stop-rules")
class PrunesByMeanLoss(PruningRegressor):
    def cost(self, node):
        return self.impurity(node.weights) + self.rules["leaf_cost"]


@wrong("stop-rules")
class ChargesByRootsMeanLoss(RelativePruningRegressor):
    def charge(self, whole):
        return super().charge(whole / weight(self.root))


@wrong("stop-rules")
class SpendsBudgetByImpurity(BudgetRegressor):
    def next_to_split(self, waiting):
        return max(range(len(waiting)), key=lambda at: self.impurity(waiting[at].weights))
