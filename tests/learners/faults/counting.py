"""Faults in weights, the unit and the rows left out."""

import math

from learners.faults.registry import fault
from learners.learner import Learner
from learners.model import proportions, total_weight
from learners.profiles import DeleteLearner


@fault("D1", "weights")
class CountsRowsForRho(Learner):
    def rho(self, known, rows):
        return len(known) / len(rows)


@fault("D1", "weights")
class CountsRowsForShares(Learner):
    def grow(self, rows):
        self.counts = {}
        return super().grow(rows)

    def partition(self, node, rows):
        branches = [self.branch(node.split.question, row.values) for row in rows]
        self.counts[node] = [branches.count(at) for at in range(len(node.split.parts))]
        return super().partition(node, rows)

    def shares(self, node):
        return proportions(self.counts[node])


@fault("D7", "weights")
class FixesUnitAtOne(Learner):
    def find_unit(self, rows):
        return 1.0


@fault("D7", "weights")
class TakesLightestRowAsUnit(Learner):
    def find_unit(self, rows):
        return min(1.0, *(row.weight for row in rows))


@fault("D7", "weights")
class LetsUnitExceedOne(Learner):
    def find_unit(self, rows):
        return total_weight(rows) / len(rows)


@fault("D7", "leaf-limit")
class HasNoDefaultLimit(Learner):
    def configure(self, options):
        super().configure({"min_leaf_weight": 0} | options)


@fault("D7", "weights")
class FindsUnitBeforeDeleting(DeleteLearner):
    def prepare(self, rows):
        self.undeleted = rows
        return super().prepare(rows)

    def find_unit(self, rows):
        return super().find_unit(self.undeleted)


@fault("D10", "weights")
class IgnoresWeights(Learner):
    def read_weight(self, weight):
        return float(weight > 0)


@fault("D10", "weights")
class RoundsWeightsUp(Learner):
    def read_weight(self, weight):
        return float(math.ceil(weight))


@fault("D10", "weights")
class DropsRepeatedRows(Learner):
    def prepare(self, rows):
        return list(dict.fromkeys(rows))


@fault("D10", "weights")
class RescalesWeightsButNotLimit(Learner):
    def prepare(self, rows):
        mean = total_weight(rows) / len(rows)
        return [row._replace(weight=row.weight / mean) for row in rows]


@fault("D10", "weights")
class NeedsWeightOfTwoToSplit(Learner):
    def stops(self, node):
        return sum(node.weights) < 2 or super().stops(node)


@fault("D10", "weights")
class CapsWeightsInByte(Learner):
    def read_weight(self, weight):
        return min(float(weight), 255.0)


@fault("D11", "weights")
class ReadsZeroWeightAsOne(Learner):
    def read_weight(self, weight):
        return float(weight or 1)


@fault("D11", "weights")
class DropsLightRows(Learner):
    def in_use(self, rows):
        return [row for row in rows if row.weight > 1e-3]


@fault("D11", "weights")
class CutsBesideZeroWeightRows(Learner):
    def in_use(self, rows):
        self.absent = [row for row in rows if row.weight == 0]
        return super().in_use(rows)

    def threshold(self, column, low, high):
        values = [row.values[column] for row in self.known(self.absent, column)]
        return super().threshold(column, low, min([high, *(v for v in values if v > low)]))


@fault("D11", "weights")
class CountsZeroWeightRowsInUnit(Learner):
    def in_use(self, rows):
        self.every_row = rows
        return super().in_use(rows)

    def find_unit(self, rows):
        return super().find_unit(self.every_row)
