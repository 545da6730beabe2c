"""Faults in reading values and in the questions asked about them."""

import math
import struct

from learners.faults.registry import fault
from learners.learner import Learner
from learners.model import Question


def single(number):
    return struct.unpack("f", struct.pack("f", number))[0] if abs(number) < 1e38 else float(number)


class Overflowing(Learner):
    """Where a wrong threshold separates nothing, fail as a recursive grower would."""

    def partition(self, node, rows):
        question = node.split.question
        if len({self.branch(question, row.values) for row in rows} - {None}) < 2:
            raise RecursionError("maximum recursion depth exceeded")
        return super().partition(node, rows)


@fault("C1", "attribute-kind")
class CutsCategoryCodes(Learner):
    def groupings(self, column, values, tallies):
        cuts = self.cuts(column, range(len(values)), tallies)
        return [
            (Question(column, groups=(tuple(values[:at]), tuple(values[at:]))), parts)
            for at, (_, parts) in enumerate(cuts, 1)
        ]


@fault("C1", "attribute-kind")
class UsesNumberOncePerPath(Learner):
    def columns(self, node):
        used = set()
        while node := node.parent:
            used.add(node.split.question.column)
        return [column for column in range(len(self.attributes)) if column not in used]


@fault("C2", "candidate-thresholds")
class CutsAtLowerValue(Learner):
    def threshold(self, column, low, high):
        return low


@fault("C2", "candidate-thresholds")
class DividesWholeNumbersDown(Learner):
    def middle(self, low, high):
        middle = super().middle(low, high)
        return float(math.floor(middle)) if low % 1 == high % 1 == 0 else middle


@fault("C2", "candidate-thresholds")
class TakesMidpointsFromRoot(Learner):
    def grow(self, rows):
        self.table = rows
        return super().grow(rows)

    def threshold(self, column, low, high):
        values = [row.values[column] for row in self.known(self.table, column)]
        return super().threshold(column, low, min(value for value in values if value > low))


@fault("C2", "candidate-thresholds")
class SkipsLastCut(Learner):
    def cuts(self, column, values, tallies):
        cuts = super().cuts(column, values, tallies)
        return cuts[:-1] or cuts


@fault("C2", "candidate-thresholds")
class ThinsCutsPastTwentyValues(Learner):
    def cuts(self, column, values, tallies):
        return super().cuts(column, values, tallies)[:: 2 if len(values) > 20 else 1]


@fault("C2", "candidate-thresholds")
class SkipsCutsBetweenLikeMajorities(Learner):
    def cuts(self, column, values, tallies):
        majority = [tally.index(max(tally)) for tally in tallies]
        cuts = super().cuts(column, values, tallies)
        return [cut for cut, low, high in zip(cuts, majority, majority[1:]) if low != high]


@fault("C2", "candidate-thresholds")
class SkipsCutAtZero(Learner):
    def cuts(self, column, values, tallies):
        return [cut for cut in super().cuts(column, values, tallies) if cut[0].threshold]


@fault("C3", "candidate-thresholds")
class SendsEqualityHigh(Overflowing):
    def is_low(self, value, threshold):
        return value < threshold


@fault("C3", "float-threshold")
class SendsNearEqualityLow(Overflowing):
    def is_low(self, value, threshold):
        return value <= threshold or math.isclose(value, threshold, rel_tol=1e-6)


@fault("D12", "float-threshold")
class RoundsMidpointUp(Overflowing):
    def threshold(self, column, low, high):
        return self.middle(low, high)


@fault("D12", "float-threshold")
class OverflowsMidpoint(Overflowing):
    def threshold(self, column, low, high):
        middle = (low + high) / 2
        return low if middle == high else middle


@fault("D12", "float-threshold")
class ReadsSinglePrecision(Learner):
    def read_number(self, cell):
        return single(cell)


@fault("D12", "float-threshold")
class StoresSinglePrecisionThreshold(Overflowing):
    def threshold(self, column, low, high):
        return single(super().threshold(column, low, high))


@fault("D12", "float-threshold")
class ReadsQueriesInSinglePrecision(Learner):
    def read_query(self, cells):
        return tuple(single(v) if isinstance(v, float) else v for v in self.read_values(cells))


@fault("D12", "float-threshold")
class MergesCloseValues(Learner):
    def cuts(self, column, values, tallies):
        cuts = super().cuts(column, values, tallies)
        return [cut for cut, low, high in zip(cuts, values, values[1:]) if high - low > 1e-7]


@fault("D12", "numbers")
class ReadsTwoDecimals(Learner):
    def read_number(self, cell):
        return round(float(cell), 2)


@fault("D12", "numbers")
class DropsSign(Learner):
    def read_number(self, cell):
        return abs(float(cell))


@fault("D12", "numbers")
class SortsNumbersAsText(Overflowing):
    def in_order(self, values, column):
        return (
            super().in_order(values, column)
            if self.is_discrete(column)
            else sorted(values, key=str)
        )


@fault("M1", "missing-in-fit")
class ReadsZeroAsGap(Learner):
    def read_number(self, cell):
        return float(cell) or None


@fault("M1", "missing-in-fit")
class ReadsMinusOneAsGap(Learner):
    def read_number(self, cell):
        return None if cell == -1 else float(cell)


@fault("M1", "missing-in-fit")
class ReadsGapAsZero(Learner):
    def read_values(self, cells):
        return tuple(
            0.0 if value is None and not self.is_discrete(column) else value
            for column, value in enumerate(super().read_values(cells))
        )


@fault("D8", "discrete-splits")
class SplitsOneValueFromRest(Learner):
    def groupings(self, column, values, tallies):
        return [self.one_from_rest(column, values, tallies, at) for at in range(len(values))]

    def one_from_rest(self, column, values, tallies, at):
        groups = (values[at],), tuple(values[:at] + values[at + 1 :])
        rest = [sum(weights) for weights in zip(*tallies[:at], *tallies[at + 1 :])]
        return Question(column, groups=groups), [tallies[at], rest]


@fault("D8", "discrete-splits")
class SkipsColumnOfManyValues(Learner):
    def groupings(self, column, values, tallies):
        return super().groupings(column, values, tallies) if len(values) <= 4 else []


@fault("D8", "discrete-splits")
class KeepsBranchesInByte(Learner):
    def groupings(self, column, values, tallies):
        return super().groupings(column, values[:255], tallies[:255])


@fault("D8", "discrete-splits")
class SkipsColumnOfUniqueValues(Learner):
    def splits(self, rows, column):
        unique = len({row.values[column] for row in rows}) == len(rows) > 2
        return [] if unique and self.is_discrete(column) else super().splits(rows, column)
