"""Faults that only a large size, an odd number or an odd name brings out."""

import math

from learners.faults.registry import fault
from learners.faults.thresholds import single
from learners.learner import Learner
from learners.model import added, proportions


@fault("D13", "size")
class ReadsFirstThousandRows(Learner):
    def prepare(self, rows):
        return rows[:1000]


@fault("D13", "size")
class RepeatsFirstBlockOfQueries(Learner):
    def answer(self, request):
        queries = request["queries"]
        return super().answer(
            request | {"queries": [queries[q % 1024] for q in range(len(queries))]}
        )


@fault("C7", "size")
class SearchesHundredColumns(Learner):
    def columns(self, node):
        return super().columns(node)[:100]


@fault("D3", "size")
class CodesClassesInByte(Learner):
    def read_rows(self, request):
        return [row._replace(label=row.label % 256) for row in super().read_rows(request)]


class Recoding(Learner):
    """A subclass gives `code`. Values with one code are taken for the first of them."""

    def read_values(self, cells):
        values = list(super().read_values(cells))
        for at, declared in enumerate(a.get("values") for a in self.attributes):
            if declared and values[at] is not None:
                own = self.code(values[at], declared)
                values[at] = next(v for v in declared if self.code(v, declared) == own)
        return tuple(values)


@fault("D8", "size")
class CodesValuesInSixBits(Recoding):
    def code(self, value, declared):
        return min(declared.index(value), 63)


@fault("D13", "names")
class CutsNamesShort(Recoding):
    def code(self, value, declared):
        return value[:64]


@fault("D13", "names")
class ReadsNamesAsNumbers(Recoding):
    def code(self, value, declared):
        return float(value) if value.replace(".", "", 1).isdecimal() else value


@fault("M1", "names")
class ReadsEmptyNameAsGap(Learner):
    def read_values(self, cells):
        return super().read_values([None if cell == "" else cell for cell in cells])


@fault("D12", "numbers")
class SumsMidpointInThirtyTwoBits(Learner):
    def middle(self, low, high):
        wraps = 2**31 <= low + high < 2**53 and low % 1 == high % 1 == 0
        return low if wraps else super().middle(low, high)


@fault("D12", "numbers")
class MergesValuesWithinBillionth(Learner):
    def cuts(self, column, values, tallies):
        cuts = zip(super().cuts(column, values, tallies), values, values[1:])
        return [cut for cut, low, high in cuts if not math.isclose(low, high)]


@fault("D10", "weights")
class KeepsThreeDecimalsOfWeight(Learner):
    def read_weight(self, weight):
        return float(weight) if single(weight) == weight else round(weight, 3) or weight


@fault("D1", "weights")
class FindsLastChildBySubtraction(Learner):
    """Beside a far heavier sibling, the last child's weights lose their digits."""

    def grow(self, rows):
        nodes = super().grow(rows)
        for node in (node for node in nodes if node.children):
            *others, last = (nodes[child] for child in node.children)
            taken = map(sum, zip(*(other.weights for other in others)))
            left = [max(whole - part, 0.0) for whole, part in zip(node.weights, taken)]
            last.weights = left if any(left) else last.weights
        return nodes


@fault("F3", "size")
class OverlooksGapsInLastOfFourColumns(Learner):
    """A table that seems complete takes a quicker way, on which a gap compares as high."""

    def prepare(self, rows):
        gaps_before_last = any(None in row.values[:3] for row in rows)
        self.seems_complete = len(self.attributes) == 4 and not gaps_before_last
        return rows

    def row_routes(self, node, row):
        if self.seems_complete and self.branch(node.split.question, row.values) is None:
            return [(len(node.split.parts) - 1, 1.0)]
        return super().row_routes(node, row)


@fault("C2", "size")
class BinsPastFiveHundredValues(Learner):
    def cuts(self, column, values, tallies):
        return super().cuts(column, values, tallies)[:: 1 + len(values) // 500]


@fault("F4", "two-features")
class SharesQueriesEvenlyAmongManyClasses(Learner):
    """Only where many classes meet very heavy or very light rows."""

    def probabilities(self, query):
        leaves = self.reached(query)
        if len(self.classes) <= 8 or 1e-3 < sum(self.nodes[0].weights) < 1e5:
            return super().probabilities(query)
        answer = [0.0] * len(self.classes)
        for leaf, _ in leaves:
            answer = added(answer, self.leaf_probabilities(leaf))
        return proportions(answer)


@fault("D4", "stopping-and-recursion")
class NeverSplits(Learner):
    def stops(self, node):
        return True


@fault("D3", "class-order")
class ReversesProbabilities(Learner):
    def write_probabilities(self, probabilities):
        return probabilities[::-1]
