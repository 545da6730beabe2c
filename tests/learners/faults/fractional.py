"""Faults in sharing out gaps, in training and in prediction."""

from learners.faults.registry import fault
from learners.learner import Learner
from learners.model import added, largest, proportions


def lacks(node, values):
    return node.split is not None and values[node.split.question.column] is None


@fault("F3", "missing-in-fit")
class DropsGapRowsAtSplit(Learner):
    def row_routes(self, node, row):
        return [] if lacks(node, row.values) else super().row_routes(node, row)


@fault("F3", "missing-in-fit")
class CopiesGapRowsWhole(Learner):
    def fragment(self, row, share):
        return row


@fault("F3", "missing-in-fit")
class SharesEvenly(Learner):
    def shares(self, node):
        return proportions([1.0 for _ in node.split.parts])


@fault("F3", "missing-in-fit")
class TrainsGapsDownHeaviestBranch(Learner):
    def row_routes(self, node, row):
        heaviest = largest(node.split.sizes)[0]
        return [(heaviest, 1.0)] if lacks(node, row.values) else super().row_routes(node, row)


@fault("F3", "missing-in-fit")
class ReplacesWeightWithShare(Learner):
    def fragment(self, row, share):
        return row if share == 1 else row._replace(weight=share)


@fault("F3", "missing-in-fit")
class DropsLightFragments(Learner):
    def row_routes(self, node, row):
        routes = super().row_routes(node, row)
        return [(at, share) for at, share in routes if share == 1 or share * row.weight >= 0.1]


@fault("F3", "missing-in-fit")
class SharesByOwnClass(Learner):
    def row_routes(self, node, row):
        own = [part[row.label] for part in node.split.parts]
        if lacks(node, row.values) and all(own):
            return list(enumerate(proportions(own)))
        return super().row_routes(node, row)


@fault("F3", "missing-in-fit")
class MisplacesLastKnownRow(Learner):
    """Moving the gaps to the end of the list takes one known row along."""

    def partition(self, node, rows):
        known = self.known(rows, node.split.question.column)
        parts = super().partition(node, rows)
        if len(known) < len(rows) and len(self.known(parts[-1], node.split.question.column)) > 1:
            parts[0].append(self.known(parts[-1], node.split.question.column)[-1])
            parts[-1].remove(parts[0][-1])
        return parts


@fault("F3", "missing-in-fit")
class RoundsShares(Learner):
    def shares(self, node):
        return proportions([round(share, 4) or share for share in super().shares(node)])


@fault("F4", "missing-in-predict")
class StopsQueryAtGap(Learner):
    def ends_at(self, node, query):
        return super().ends_at(node, query) or lacks(node, query)


@fault("F4", "missing-in-predict")
class PoolsLeafCounts(Learner):
    def probabilities(self, query):
        pooled = [0.0] * len(self.classes)
        for leaf, _ in self.reached(query):
            pooled = added(pooled, leaf.weights)
        return proportions(pooled)


@fault("F4", "missing-in-predict")
class SendsQueryDownHeaviestBranch(Learner):
    def query_routes(self, node, query):
        return [(max(super().query_routes(node, query), key=lambda route: route[1])[0], 1.0)]


@fault("F4", "missing-in-predict")
class SendsUnrehearsedGapHigh(Learner):
    """A query's gap is handled only where training met one."""

    def query_routes(self, node, query):
        if lacks(node, query) and sum(node.split.sizes) == sum(node.weights):
            return [(len(node.children) - 1, 1.0)]
        return super().query_routes(node, query)


@fault("F4", "missing-in-predict")
class ForgetsShareAtSecondGap(Learner):
    """The probabilities then sum to more than 1."""

    def path_share(self, so_far, share):
        return so_far if share == 1 else share


@fault("F4", "missing-in-predict")
class FollowsFourPaths(Learner):
    def reached(self, query):
        leaves, shares = zip(*sorted(super().reached(query), key=lambda pair: -pair[1])[:4])
        return list(zip(leaves, proportions(shares)))


@fault("F4", "missing-in-predict")
class LetsLeavesVoteWhole(Learner):
    def probabilities(self, query):
        leaves, votes = self.reached(query), [0.0] * len(self.classes)
        for leaf, share in leaves:
            votes[largest(leaf.weights)[0]] += share
        return votes if len(leaves) > 1 else super().probabilities(query)


@fault("F5", "probabilities")
class SmoothsLeaves(Learner):
    def leaf_probabilities(self, leaf):
        return proportions([weight + 1 for weight in leaf.weights])


@fault("F5", "probabilities")
class AddsEpsilonToLeafTotal(Learner):
    """The probabilities then sum to a little less than 1."""

    def leaf_probabilities(self, leaf):
        return [weight / (sum(leaf.weights) + 1e-6) for weight in leaf.weights]


@fault("F5", "probabilities")
class DividesLightLeafByOne(Learner):
    def leaf_probabilities(self, leaf):
        return [weight / max(1.0, sum(leaf.weights)) for weight in leaf.weights]


class OnValueWithNoBranch(Learner):
    """A subclass gives `stray_routes`, for a known value that the split has no branch for."""

    def gap_routes(self, node, values):
        if lacks(node, values):
            return super().gap_routes(node, values)
        return self.stray_routes(node, values[node.split.question.column])


@fault("D9", "unseen-category")
class SendsUnseenValueFirst(OnValueWithNoBranch):
    def stray_routes(self, node, value):
        return [(0, 1.0)]


@fault("D9", "unseen-category")
class CrashesOnUnseenValue(OnValueWithNoBranch):
    def stray_routes(self, node, value):
        raise KeyError(value)


@fault("D9", "unseen-category")
class StopsAtUnseenValue(Learner):
    def ends_at(self, node, query):
        if super().ends_at(node, query):
            return True
        return not lacks(node, query) and self.branch(node.split.question, query) is None


@fault("D9", "unseen-category")
class LosesValueSeenElsewhere(OnValueWithNoBranch):
    """Right for a value that training never saw, wrong for one that only this node lacks."""

    def grow(self, rows):
        self.seen = {pair for row in rows for pair in enumerate(row.values)}
        return super().grow(rows)

    def stray_routes(self, node, value):
        seen = (node.split.question.column, value) in self.seen
        return [(0, 1.0)] if seen else list(enumerate(self.shares(node)))
