"""Faults in finding, ranking and following surrogates."""

from learners.faults.registry import fault
from learners.learner import Learner
from learners.model import largest, reaches
from learners.profiles import SurrogateLearner

KIND = "surrogates"


@fault("S1", KIND)
class FindsNoSurrogates(SurrogateLearner):
    most_surrogates = 0


@fault("S1", KIND)
class FindsSurrogatesOnlyForTrainingGaps(SurrogateLearner):
    def find_surrogates(self, node, rows):
        complete = self.known(rows, node.split.question.column) == rows
        return [] if complete else super().find_surrogates(node, rows)


@fault("S1", KIND)
class FindsSurrogatesOnlyAtRoot(SurrogateLearner):
    def find_surrogates(self, node, rows):
        return [] if node.depth else super().find_surrogates(node, rows)


@fault("S2", KIND)
class CutsSurrogatesOnSharedRows(SurrogateLearner):
    def candidate_rows(self, node, rows, column):
        return self.known(self.known(rows, column), node.split.question.column)


@fault("S2", KIND)
class BranchesOnUnsharedValues(SurrogateLearner):
    def candidate_rows(self, node, rows, column):
        return self.known(rows, column)


@fault("S2", KIND)
class NeedsOneUnitPerSide(SurrogateLearner):
    def least_side(self):
        return self.unit


@fault("S2", KIND)
class SizesSurrogatesByLeafLimit(SurrogateLearner):
    def least_side(self):
        return 2 * self.limit


@fault("S2", "weights")
class NeedsWeightOfTwoPerSide(SurrogateLearner):
    def least_side(self):
        return 2.0


@fault("S2", KIND)
class SizesDiscreteSurrogates(SurrogateLearner):
    def is_big_enough(self, question, parts):
        return all(reaches(sum(part), self.least_side()) for part in parts)


@fault("S2", KIND)
class SkipsDiscreteSurrogates(SurrogateLearner):
    def candidate_columns(self, node):
        return [at for at in super().candidate_columns(node) if not self.is_discrete(at)]


@fault("S2", KIND)
class SkipsEarlierColumnsAsSurrogates(SurrogateLearner):
    def candidate_columns(self, node):
        return range(node.split.question.column + 1, len(self.attributes))


@fault("S3", KIND)
class SkipsReversedSurrogates(SurrogateLearner):
    def offers(self, node, rows, column):
        offers = super().offers(node, rows, column)
        return [each for each in offers if each.question.groups or each.to == sorted(each.to)]


@fault("S3", "ties")
class DropsSurrogateWithTiedBranch(SurrogateLearner):
    def is_big_enough(self, question, parts):
        untied = all(len(largest(part)) == 1 for part in parts)
        return untied and super().is_big_enough(question, parts)


@fault("S3", "ties")
class OffersNoTiedCut(SurrogateLearner):
    def best_offers(self, offers):
        tied = offers and len(largest([each.agreement for each in offers])) > 1
        return [] if tied else super().best_offers(offers)


@fault("S3", KIND)
class ScalesAgreementToSharedRows(SurrogateLearner):
    def surrogate(self, node, question, parts):
        surrogate, shared = super().surrogate(node, question, parts), sum(map(sum, parts))
        scale = sum(node.split.sizes) / shared if shared else 0
        return surrogate._replace(agreement=surrogate.agreement * scale)


@fault("S3", "weights")
class CountsRowsForAgreement(SurrogateLearner):
    def child_weights(self, node, rows):
        return super().child_weights(node, [row._replace(weight=1.0) for row in rows])


@fault("S4", KIND)
class KeepsSurrogateEqualToHeaviest(SurrogateLearner):
    def is_kept(self, node, surrogate):
        return reaches(surrogate.agreement, max(node.split.sizes))


@fault("S4", KIND)
class KeepsSixthSurrogate(SurrogateLearner):
    most_surrogates = 6


@fault("S4", KIND)
class KeepsFourSurrogates(SurrogateLearner):
    most_surrogates = 4


@fault("S4", KIND)
class RanksSurrogatesByColumn(SurrogateLearner):
    def ranked(self, surrogates):
        return surrogates


@fault("S4", "ties")
class PollsTiedSurrogates(SurrogateLearner):
    """A query is shared between the best surrogates, if they agree equally."""

    def query_routes(self, node, query):
        if self.branch(node.split.question, query) is None and node.surrogates:
            best = largest([each.agreement for each in node.surrogates])
            children = [self.surrogate_child(node.surrogates[at], query) for at in best]
            if None not in children:
                return [(child, 1 / len(children)) for child in children]
        return super().query_routes(node, query)


@fault("S5", KIND)
class TriesOnlyFirstSurrogate(SurrogateLearner):
    def surrogate_child(self, surrogate, values):
        return super().surrogate_child(surrogate, values) if surrogate is self.first else None

    def gap_routes(self, node, values):
        self.first = next(iter(node.surrogates), None)
        return super().gap_routes(node, values)


@fault("S5", "unseen-category")
class ReadsUnseenSurrogateValueAsLast(SurrogateLearner):
    def surrogate_child(self, surrogate, values):
        child = super().surrogate_child(surrogate, values)
        unseen = child is None and values[surrogate.question.column] is not None
        return surrogate.to[-1] if unseen else child


@fault("S5", "missing-in-predict")
class WeighsBranchesAfterRouting(SurrogateLearner):
    def partition(self, node, rows):
        parts = super().partition(node, rows)
        node.heaviest = largest([sum(self.class_weights(part)) for part in parts])[0]
        return parts


@fault("S5", KIND)
class SharesRowWithNoSurrogate(SurrogateLearner):
    def last_resort(self, node):
        return Learner.gap_routes(self, node, None)


@fault("S5", "missing-in-fit")
class TrainsWithoutSurrogates(SurrogateLearner):
    def row_routes(self, node, row):
        known = self.branch(node.split.question, row.values) is not None
        return super().row_routes(node, row) if known else self.last_resort(node)


@fault("D9", "unseen-category")
class SkipsSurrogatesForUnseenValue(SurrogateLearner):
    def gap_routes(self, node, values):
        gap = values[node.split.question.column] is None
        return super().gap_routes(node, values) if gap else self.last_resort(node)


@fault("F2", "missing-in-fit")
class ForgetsRhoWithSurrogates(SurrogateLearner):
    def rho(self, known, rows):
        return 1.0
