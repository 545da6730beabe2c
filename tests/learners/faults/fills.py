"""Faults in deleting rows and in filling gaps."""

from learners.faults.registry import fault
from learners.model import largest, total_weight
from learners.profiles import DeleteLearner, MeanLearner, MedianLearner

FIT, PREDICT = "missing-in-fit", "missing-in-predict"


def unweighted(rows):
    return [row._replace(weight=1.0) for row in rows]


@fault("M2", FIT)
class DeletesOnlyEmptyRows(DeleteLearner):
    def is_complete(self, row):
        return any(value is not None for value in row.values)


@fault("M2", FIT)
class KeepsRowsWithDiscreteGaps(DeleteLearner):
    def is_complete(self, row):
        return all(self.is_discrete(at) for at, value in enumerate(row.values) if value is None)


@fault("M2", FIT)
class DeletesRowsHoldingZero(DeleteLearner):
    def is_complete(self, row):
        return all(row.values)


@fault("M2", FIT)
class MisalignsWeightsAfterDeleting(DeleteLearner):
    def prepare(self, rows):
        kept = super().prepare(rows)
        return [row._replace(weight=old.weight) for row, old in zip(kept, rows)]


@fault("F4", PREDICT)
class SendsGapFirstAfterDeleting(DeleteLearner):
    def gap_routes(self, node, values):
        return [(0, 1.0)]


@fault("M3", FIT)
class CountsRowsForMode(MeanLearner):
    def mode(self, known, column):
        return super().mode(unweighted(known), column)


class WithoutTiedMode:
    def mode(self, known, column):
        _, weights = self.value_weights(known, column)
        return super().mode(known, column) if len(largest(weights)) == 1 else None


@fault("M3", "ties")
class LeavesTiedModeUnfilled(WithoutTiedMode, MedianLearner):
    pass


@fault("M3", "ties")
class LeavesTiedModeUnfilledUnderMean(WithoutTiedMode, MeanLearner):
    pass


@fault("M4", FIT)
class CountsRowsForMean(MeanLearner):
    def centre(self, known, column):
        return super().centre(unweighted(known), column)


@fault("M4", FIT)
class DividesMeanByAllRows(MeanLearner):
    def find_fill(self, rows, column):
        fill = super().find_fill(rows, column)
        if fill is None or self.is_discrete(column):
            return fill
        return fill * (total_weight(self.known(rows, column)) / total_weight(rows))


@fault("M4", FIT)
class RoundsMeanOfWholeNumbers(MeanLearner):
    def centre(self, known, column):
        mean = super().centre(known, column)
        return mean if any(row.values[column] % 1 for row in known) else float(round(mean))


@fault("M5", FIT)
class CountsRowsForMedian(MedianLearner):
    def centre(self, known, column):
        return super().centre(unweighted(known), column)


@fault("M5", FIT)
class TakesLowerMedian(MedianLearner):
    def even_median(self, low, high):
        return low


@fault("M5", FIT)
class TakesUpperMedian(MedianLearner):
    def even_median(self, low, high):
        return high


@fault("M5", FIT)
class TakesMedianOfDistinctValues(MedianLearner):
    def centre(self, known, column):
        return super().centre(list({row.values[column]: row for row in known}.values()), column)


@fault("M6", PREDICT)
class LeavesQueriesUnfilled(MeanLearner):
    def read_query(self, cells):
        return self.read_values(cells)


@fault("M6", PREDICT)
class KeepsFillsOnlyForColumnsWithGaps(MedianLearner):
    def find_fill(self, rows, column):
        return None if self.known(rows, column) == rows else super().find_fill(rows, column)


@fault("M6", PREDICT)
class FillsQueriesFromQueries(MeanLearner):
    def fit(self, request):
        super().fit(request)
        queries = request["queries"]
        batch = {"rows": queries, "labels": [self.classes[0]] * len(queries)}
        self.batch_fills = self.find_fills(self.read_rows(batch))

    def read_query(self, cells):
        values = zip(self.read_values(cells), self.batch_fills)
        return self.filled([fill if value is None else value for value, fill in values])


@fault("M6", "unseen-category")
class FillsUnseenValue(MedianLearner):
    def query_routes(self, node, query):
        has_branch = self.branch(node.split.question, query) is not None
        return super().query_routes(node, query if has_branch else self.fills)


@fault("M6", FIT)
class FillsZeros(MeanLearner):
    def filled(self, values):
        return super().filled([value or None for value in values])


@fault("M6", FIT, "tree")
class FillsEmptyColumnWithZero(MeanLearner):
    def find_fill(self, rows, column):
        fill = super().find_fill(rows, column)
        return 0.0 if fill is None and not self.is_discrete(column) else fill


@fault("M6", FIT)
class FillsTrainingRowsByClass(MedianLearner):
    def prepare(self, rows):
        filled = []
        for label in range(len(self.classes)):
            filled += super().prepare([row for row in rows if row.label == label])
        self.fills = self.find_fills(rows)
        return filled
