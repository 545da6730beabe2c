"""Learners that stop or prune wrongly, each in one way."""

from learners.beyond.registry import wrong
from learners.beyond.stops import (
    Budget,
    ErrorPruner,
    ImpurityPruner,
    LeastGain,
    LeastWeight,
    PessimisticPruner,
    weight,
)
from learners.model import largest, total_weight

of_rules = wrong("stop-rules")


@of_rules
class NeedsMoreThanSplitLimit(LeastWeight):
    def is_too_light(self, node, rows):
        return total_weight(rows) <= 20


@of_rules
class SplitsOneRowShort(LeastWeight):
    def is_too_light(self, node, rows):
        return total_weight(rows) < 19


@of_rules
class CountsRowsForSplitLimit(LeastWeight):
    def is_too_light(self, node, rows):
        return len(rows) < 20


@of_rules
class SparesRootTheSplitLimit(LeastWeight):
    def is_too_light(self, node, rows):
        return node.depth > 0 and super().is_too_light(node, rows)


@of_rules
class ComparesPlainGain(LeastGain):
    def worth(self, node):
        return node.split.gain


@of_rules
class SharesGainByRows(LeastGain):
    def worth(self, node):
        return len(self.rows_at[node]) / len(self.rows_at[self.root]) * node.split.gain


@of_rules
class SharesGainOfParent(LeastGain):
    def worth(self, node):
        return weight(node) / weight(node.parent or node) * node.split.gain


@of_rules
class NeedsTenthMoreGain(LeastGain):
    def gains_enough(self, node):
        return self.worth(node) >= 1.1 * self.rules["min_gain"]


@of_rules
class GrowsOneLeafTooMany(Budget):
    def affords(self, leaves):
        return super().affords(leaves - 1)


@of_rules
class GrowsOneLeafTooFew(Budget):
    def affords(self, leaves):
        return super().affords(leaves + 1)


@of_rules
class SpendsBudgetLevelByLevel(Budget):
    def next_to_split(self, waiting):
        return 0


@of_rules
class SpendsBudgetByPlainGain(Budget):
    def next_to_split(self, waiting):
        return largest([node.split.gain for node in waiting])[0]


@of_rules
class NeverPrunes(ImpurityPruner):
    def pays(self, node, cost):
        return True


@of_rules
class NeverPrunesRoot(ImpurityPruner):
    def pays(self, node, cost):
        return node is self.root or super().pays(node, cost)


@of_rules
class PrunesBeforeLookingBelow(ImpurityPruner):
    def pays(self, node, cost):
        return super().pays(node, sum(map(self.cost, self.below[node])))


@of_rules
class PrunesOnlyTwigs(ImpurityPruner):
    def pays(self, node, cost):
        return any(child in self.below for child in self.below[node]) or super().pays(node, cost)


@of_rules
class ChargesTenthMore(ImpurityPruner):
    def charge(self, whole):
        return 1.1 * super().charge(whole)


@of_rules
class ChargesByRows(ImpurityPruner):
    def charge(self, whole):
        return super().charge(len(self.rows_at[self.root]))


@of_rules
class PrunesByGiniUnderEntropy(ImpurityPruner):
    def cost(self, node):
        return weight(node) * self.gini(node.weights) + self.charge(weight(self.root))


@of_rules
class ForgetsThatChildWasPruned(ImpurityPruner):
    def prune(self, node):
        if node not in self.below:
            return self.cost(node)
        cost = sum(self.prune(child) for child in self.below[node])
        if not self.pays(node, cost):
            del self.below[node]
        return cost


@of_rules
class ChargesByWeightForErrors(ErrorPruner):
    def charge(self, whole):
        return super().charge(weight(self.root))


@of_rules
class CountsOnlySecondClassAsErrors(ErrorPruner):
    def errors(self, node):
        return sum(sorted(node.weights)[-2:-1])


@of_rules
class ForgetsMargin(PessimisticPruner):
    margin = 0


@of_rules
class ForgetsContinuityCorrection(PessimisticPruner):
    def error_rate(self, n, e):
        return e / n


@of_rules
class TakesTwoSidedQuantile(PessimisticPruner):
    z = 1.1503493803760079


@of_rules
class AddsNothingToFlawlessLeaf(PessimisticPruner):
    def added_errors(self, n, e):
        return super().added_errors(n, e) if e else 0
