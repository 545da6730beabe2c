"""Faults in scoring splits and in choosing among them."""

import math

from learners.faults.registry import fault
from learners.learner import Learner
from learners.model import proportions
from learners.profiles import DeleteLearner


@fault("C4", "impurity")
class UsesErrorRateForGini(Learner):
    def gini(self, weights):
        return 1 - max(proportions(weights))


@fault("C4", "impurity")
class UsesTwoClassGini(Learner):
    def gini(self, weights):
        return super().gini([weights[0], sum(weights[1:])])


@fault("C4", "impurity")
class LumpsClassesPastFourth(Learner):
    def impurity(self, weights):
        return super().impurity([*weights[:3], sum(weights[3:])])


@fault("C4", "impurity", "tree")
class HalvesGini(Learner):
    def gini(self, weights):
        return super().gini(weights) / 2


@fault("C5", "impurity", "tree")
class MeasuresEntropyInNats(Learner):
    def entropy(self, weights):
        return super().entropy(weights) * math.log(2)


@fault("C5", "impurity")
class UsesGiniForEntropy(Learner):
    def entropy(self, weights):
        return self.gini(weights)


@fault("C5", "crash")
class TakesLogOfZero(Learner):
    def entropy(self, weights):
        return -sum(p * math.log2(p) for p in proportions(weights))


@fault("C6", "gain")
class AveragesBranchesEvenly(Learner):
    def impurity_after(self, parts):
        return sum(self.impurity(part) for part in parts) / len(parts)


@fault("C6", "gain")
class ScoresByGainRatio(Learner):
    def gain(self, before, parts):
        return super().gain(before, parts) / self.entropy([sum(part) for part in parts])


@fault("C6", "gain")
class ScoresFirstTwoBranches(Learner):
    def impurity_after(self, parts):
        shares = proportions([sum(part) for part in parts])
        return sum(share * self.impurity(part) for share, part in zip(shares[:2], parts))


@fault("C7", "best-split")
class TakesFirstUsefulColumn(Learner):
    def choose(self, node, splits):
        first = splits[0].question.column
        return super().choose(node, [each for each in splits if each.question.column == first])


@fault("C7", "best-split")
class StopsSweepAtFirstPeak(Learner):
    def splits(self, rows, column):
        splits = super().splits(rows, column)
        falls = (at for at in range(1, len(splits)) if splits[at].gain < splits[at - 1].gain)
        return splits[: next(falls, None)]


@fault("C7", "best-split")
class SearchesSixColumns(Learner):
    def columns(self, node):
        return super().columns(node)[:6]


@fault("C7", "best-split")
class SkipsColumnOnceConstant(DeleteLearner):
    """A column that is constant in one node is struck off for the whole tree."""

    def grow(self, rows):
        self.constant = set()
        return super().grow(rows)

    def splits(self, rows, column):
        if len({row.values[column] for row in rows}) == 1:
            self.constant.add(column)
        return [] if column in self.constant else super().splits(rows, column)


@fault("D2", "ties")
class TiesScoresWithinHundredth(Learner):
    def tied_best(self, node, splits):
        floor = max(split.gain for split in splits) - 0.01
        return [split for split in splits if split.gain >= floor]


@fault("D2", "ties")
class GivesUpOnTiedSplits(Learner):
    def pick(self, tied):
        return tied[0] if len(tied) == 1 else None


@fault("D2", "crash")
class ComparesTiedSplits(Learner):
    """Ordering a threshold against a discrete split's None raises."""

    def pick(self, tied):
        return min(tied, key=lambda split: split.question[1:])


@fault("F1", "missing-in-fit")
class TakesImpurityFromAllRows(Learner):
    def impurity_before(self, known, rows):
        return self.impurity(self.class_weights(rows))


@fault("F1", "missing-in-fit")
class SkipsColumnWithGaps(Learner):
    def splits(self, rows, column):
        return super().splits(rows, column) if self.known(rows, column) == rows else []


@fault("F1", "missing-in-fit")
class SkipsMostlyMissingColumn(Learner):
    def splits(self, rows, column):
        sparse = 2 * len(self.known(rows, column)) < len(rows)
        return [] if sparse else super().splits(rows, column)


@fault("F1", "crash")
class CrashesOnEmptyColumn(Learner):
    def by_value(self, known, column):
        if not known:
            raise IndexError("list index out of range")
        return super().by_value(known, column)


@fault("F2", "missing-in-fit")
class ForgetsRho(Learner):
    def rho(self, known, rows):
        return 1.0


@fault("F2", "missing-in-fit")
class AppliesRhoTwice(Learner):
    def rho(self, known, rows):
        return super().rho(known, rows) ** 2


@fault("F2", "missing-in-fit")
class TakesRhoFromRoot(Learner):
    def grow(self, rows):
        self.table = rows
        return super().grow(rows)

    def splits(self, rows, column):
        self.column = column
        return super().splits(rows, column)

    def rho(self, known, rows):
        return super().rho(self.known(self.table, self.column), self.table)


@fault("F2", "stale-statistics")
class KeepsRhoOfEarlierColumn(Learner):
    """The statistics of the gaps are not reset for a column that has none."""

    def best_split(self, node, rows):
        self.last_rho = 1.0
        return super().best_split(node, rows)

    def rho(self, known, rows):
        if len(known) < len(rows):
            self.last_rho = super().rho(known, rows)
        return self.last_rho
