"""Right regressors. A node's `weights` has an entry for each distinct target."""

import math
from itertools import accumulate

from learners.beyond.registry import right
from learners.beyond.stops import Stops, weight
from learners.learner import INPUTS, Learner
from learners.model import proportions, reaches
from learners.profiles import MedianLearner, SurrogateLearner

LOSSES = ["squared_error", "absolute_error", "poisson"]


@right
class Regressor(Learner):
    def hello(self, message):
        shows = ["tree"] if "tree" in self.shows else []
        supports = [*LOSSES, "regression-only", *INPUTS[2:], *shows]
        return super().hello(message) | {"supports": supports}

    def answer(self, request):
        targets = [self.read_target(target) for target in request["targets"]]
        self.fit(request | {"classes": sorted(set(targets)), "labels": targets})
        reply = {"predictions": [self.predict(self.read_query(q)) for q in request["queries"]]}
        return reply | self.write_tree() if "tree" in self.shows else reply

    def read_target(self, target):
        return float(target)

    def held(self, weights):
        """The targets that have any weight, each with its share."""
        return [(y, share) for y, share in zip(self.classes, proportions(weights)) if share]

    def mean(self, weights):
        return sum(y * share for y, share in self.held(weights))

    def medians(self, weights):
        targets, shares = zip(*self.held(weights))
        running = list(accumulate(shares))
        at = next(at for at, share in enumerate(running) if reaches(share, 0.5))
        if not reaches(0.5, running[at]):
            return [targets[at]]
        return [targets[at], (targets[at] + targets[at + 1]) / 2, targets[at + 1]]

    def variance(self, weights):
        """Half the mean square of the differences, which needs no mean."""
        held = self.held(weights)
        return sum(p * q * (y - z) ** 2 for at, (y, p) in enumerate(held) for z, q in held[:at])

    def deviation(self, weights):
        median = self.medians(weights)[0]
        return sum(share * abs(y - median) for y, share in self.held(weights))

    def half_deviance(self, weights):
        mean = self.mean(weights)
        return sum(share * self.poisson_loss(y, mean) for y, share in self.held(weights))

    def poisson_loss(self, y, mean):
        if not y:
            return mean
        d = (y - mean) / mean
        if abs(d) < 1e-4:  # The series, since the two terms below would cancel.
            return mean * d * d * (1 / 2 - d / 6 + d * d / 12)
        return y * math.log(y / mean) - (y - mean)

    def impurity(self, weights):
        measures = [self.variance, self.deviation, self.half_deviance]
        return measures[LOSSES.index(self.criterion)](weights)

    def rounding(self, node):
        """Poisson's logarithms lose a few more digits."""
        return super().rounding(node) * (100 if self.criterion == "poisson" else 1)

    def has_finite_logarithms(self, parts):
        return all(self.mean(part) for part in parts)

    def splits(self, rows, column):
        found = super().splits(rows, column)
        if self.criterion == "poisson":
            return [split for split in found if self.has_finite_logarithms(split.parts)]
        return found

    def leaf_value(self, node):
        if self.criterion != "absolute_error":
            return self.mean(node.weights)
        if not hasattr(node, "median"):
            node.median = self.pick(self.medians(node.weights))
        return node.median

    def predict(self, query):
        return sum(share * self.leaf_value(leaf) for leaf, share in self.reached(query))

    def write_node(self, node):
        split = self.write_split(node) if node.split else {}
        return {"weight": weight(node), "prediction": self.leaf_value(node), **split}


@right
class SurrogateRegressor(Regressor, SurrogateLearner):
    pass


@right
class FillingRegressor(Regressor, MedianLearner):
    pass


@right
class PruningRegressor(Regressor, Stops, pruning="impurity", leaf_cost=0.05, min_split_weight=4):
    pass


@right
class RelativePruningRegressor(Regressor, Stops, pruning="errors", leaf_cost=0.02):
    def errors(self, node):
        return weight(node) * self.impurity(node.weights)


@right
class BudgetRegressor(Regressor, Stops, max_leaves=5, min_gain=0.05):
    pass
