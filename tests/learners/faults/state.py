"""Faults that make something other than the table matter: order, names, earlier requests."""

from learners.faults.registry import fault
from learners.learner import Learner
from learners.profiles import MeanLearner


def shape(attributes, rows):
    return len(rows), [attribute["kind"] for attribute in attributes]


@fault("D13", "state")
class ReusesTreeOfSameShape(Learner):
    last_shape = None

    def grow(self, rows):
        previous = self.last_shape
        self.last_shape = shape(self.attributes, rows), self.classes
        return self.nodes if previous == self.last_shape else super().grow(rows)


@fault("D13", "state")
class ReusesFillsOfSameShape(MeanLearner):
    last_shape = None

    def find_fills(self, rows):
        previous, self.last_shape = self.last_shape, shape(self.attributes, rows)
        return self.fills if previous == self.last_shape else super().find_fills(rows)


@fault("D13", "state")
class KeepsEarlierDepthLimit(Learner):
    max_depth = None

    def configure(self, options):
        super().configure({"max_depth": self.max_depth} | options)


@fault("D13", "state")
class KeepsEarlierWeights(Learner):
    """A request with no weights gets those of the one before, if there are as many."""

    last_weights = ()

    def read_rows(self, request):
        previous, self.last_weights = self.last_weights, request.get("weights") or ()
        if not self.last_weights and len(previous) == len(request["rows"]):
            request = request | {"weights": previous}
        return super().read_rows(request)


@fault("D13", "state")
class FillsGapFromPreviousQuery(Learner):
    def fit(self, request):
        super().fit(request)
        self.buffer = [None] * len(self.attributes)

    def read_query(self, cells):
        values = zip(super().read_query(cells), self.buffer)
        self.buffer = [old if new is None else new for new, old in values]
        return tuple(self.buffer)


@fault("D13", "row-order")
class SkipsColumnStartingWithGap(Learner):
    def splits(self, rows, column):
        return [] if rows[0].values[column] is None else super().splits(rows, column)


@fault("D13", "row-order")
class CutsOnlyWhereSortedLabelsChange(Learner):
    """When values repeat, the rows on either side of a cut depend on the order given."""

    def by_value(self, known, column):
        self.groups = super().by_value(known, column)
        return self.groups

    def cuts(self, column, values, tallies):
        cuts = zip(super().cuts(column, values, tallies), self.groups, self.groups[1:])
        return [cut for cut, (_, low), (_, high) in cuts if low[-1].label != high[0].label]


@fault("D13", "row-order")
class ReadsFirstThirtyTwoRows(Learner):
    def prepare(self, rows):
        return rows[:32]


@fault("D13", "column-order")
class NeverReturnsToEarlierColumn(Learner):
    def columns(self, node):
        return super().columns(node)[node.parent.split.question.column if node.parent else 0 :]


@fault("D13", "column-order")
class ReadsQueryColumnsSortedByName(Learner):
    def read_query(self, cells):
        values = list(super().read_query(cells))
        numeric = [at for at in range(len(values)) if not self.is_discrete(at)]
        by_name = sorted(numeric, key=lambda at: self.attributes[at]["name"])
        source = dict(zip(numeric, by_name))
        return tuple(values[source.get(at, at)] for at in range(len(values)))


@fault("D13", "class-names")
class CodesLabelsBySortedName(Learner):
    def read_rows(self, request):
        codes = [sorted(self.classes).index(name) for name in self.classes]
        return [row._replace(label=codes[row.label]) for row in super().read_rows(request)]


@fault("D13", "class-names")
class MergesClassesDifferingInCase(Learner):
    def read_rows(self, request):
        names = [name.lower() for name in self.classes]
        rows = super().read_rows(request)
        return [row._replace(label=names.index(names[row.label])) for row in rows]
