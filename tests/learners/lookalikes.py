"""Learners with the deliberate habits of real libraries, for `probe` to find by itself."""

import random
import struct
from itertools import pairwise

from learners.learner import Learner
from learners.model import Question, largest

LOOKALIKES = {}


def like(name):
    def register(learner):
        LOOKALIKES[name] = learner
        return learner

    return register


class Lookalike(Learner):
    """It reports no gain, as few libraries do."""

    def write_split(self, node):
        return {**self.write_question(node.split.question), "children": node.children}


@like("bins-past-128-values")
class Binned(Lookalike):
    def grow(self, rows):
        self.edges = {}
        for column in range(len(self.attributes)):
            values = sorted({row.values[column] for row in self.known(rows, column)})
            if len(values) > 128 and not self.is_discrete(column):
                self.edges[column] = [self.middle(*pair) for pair in pairwise(values)][::4]
        return super().grow(rows)

    def cuts(self, column, values, tallies):
        cuts = super().cuts(column, values, tallies)
        if column not in self.edges:
            return cuts
        within = ([e for e in self.edges[column] if a <= e < b] for a, b in pairwise(values))
        return [(Question(column, e[0]), parts) for (_, parts), e in zip(cuts, within) if e]


@like("least-gain")
class NeedsSomeGain(Lookalike):
    def least_gain(self, node):
        return 0.001


@like("attribute-once-per-path")
class UsesAColumnOnce(Lookalike):
    def columns(self, node):
        used = set()
        while node := node.parent:
            used.add(node.split.question.column)
        return [column for column in range(len(self.attributes)) if column not in used]


@like("merges-like-leaves")
class MergesSiblings(Lookalike):
    def grow(self, rows):
        nodes = super().grow(rows)
        for node in reversed(nodes):
            below = [nodes[child] for child in node.children]
            labels = [set(largest(child.weights)) for child in below if not child.split]
            if below and len(labels) == len(below) and set.intersection(*labels):
                node.split, node.children = None, []
        kept = nodes[:1]
        for node in kept:
            first = len(kept)
            kept += [nodes[child] for child in node.children]
            node.children = list(range(first, len(kept)))
        return kept


@like("split-must-mend-an-error")
class MendsErrors(Lookalike):
    def best_split(self, node, rows):
        split = super().best_split(node, rows)
        mends = split and sum(map(max, split.parts)) > max(map(sum, zip(*split.parts))) * 1.000001
        return split if mends else None


@like("root-is-never-a-leaf")
class SplitsTheRoot(Lookalike):
    def stops(self, node):
        return self.is_deep_enough(node) or (node.depth > 0 and self.is_pure(node))

    def least_gain(self, node):
        return super().least_gain(node) if node.depth else -1

    def tied_best(self, node, splits):
        return [split for split in splits if split.gain >= max(s.gain for s in splits) - 1e-12]


@like("rho-for-names-only")
class DiscountsNamesOnly(Lookalike):
    def splits(self, rows, column):
        found = super().splits(rows, column)
        rho = 1 if self.is_discrete(column) else self.rho(self.known(rows, column), rows)
        return [split._replace(gain=split.gain / rho) for split in found]


@like("fills-below-the-least")
class FillsBelow(Lookalike):
    def prepare(self, rows):
        self.fills = [
            None
            if self.is_discrete(column)
            else min((row.values[column] for row in self.known(rows, column)), default=0) - 1
            for column in range(len(self.attributes))
        ]
        return [row._replace(values=self.filled(row.values)) for row in rows]

    def filled(self, values):
        return tuple(fill if value is None else value for value, fill in zip(values, self.fills))

    def read_query(self, cells):
        return self.filled(super().read_query(cells))


@like("ordered-groups-past-five-values")
class GroupsInOrder(Lookalike):
    def groupings(self, column, values, tallies):
        count, found = len(values), []
        masks = range(2, 2**count, 2) if count <= 5 else (2**n - 1 for n in range(1, count))
        for mask in masks:
            sides = [[v for v in range(count) if mask >> v & 1 == side] for side in (0, 1)]
            groups = tuple(tuple(values[v] for v in side) for side in sides)
            parts = [[sum(w) for w in zip(*(tallies[v] for v in side))] for side in sides]
            found.append((Question(column, groups=groups), parts))
        return found


@like("limit-after-the-best-split")
class ChecksTheLimitLast(Lookalike):
    def admissible(self, parts):
        return True

    def best_split(self, node, rows):
        split = super().best_split(node, rows)
        return split if split and super().admissible(split.parts) else None


@like("stops-when-nearly-pure")
class NeedsImpurity(Lookalike):
    def is_pure(self, node):
        return max(node.weights) >= 0.95 * sum(node.weights)


@like("leaf-gives-its-label-all")
class AnswersOneHot(Lookalike):
    def leaf_probabilities(self, leaf):
        winner = self.break_tie(
            largest(leaf.weights), random.Random(repr(leaf.weights) + repr(self.seed))
        )
        return [float(k == winner) for k in range(len(self.classes))]

    def fit(self, request):
        self.seed = request["rows"]
        super().fit(request)


@like("balanced-classes")
class WeighsClassesAlike(Lookalike):
    """Only the score is balanced, as with priors."""

    def grow(self, rows):
        self.totals = self.class_weights(rows)
        return super().grow(rows)

    def gain(self, before, parts):
        parts = [[w / (total or 1) for w, total in zip(part, self.totals)] for part in parts]
        return self.impurity([sum(w) for w in zip(*parts)]) - self.impurity_after(parts)

    def rounding(self, node):
        return 1e-12


@like("thresholds-in-float32")
class StoresShortThresholds(Lookalike):
    def threshold(self, column, low, high):
        middle = super().threshold(column, low, high)
        short = struct.unpack("f", struct.pack("f", middle))[0] if abs(middle) < 3e38 else middle
        return short if low <= short < high else middle


@like("depth-of-twelve")
class GrowsTwelveLevels(Lookalike):
    def configure(self, options):
        super().configure({"max_depth": 12} | options)


@like("four-rows-to-split")
class NeedsFourRows(Lookalike):
    def best_split(self, node, rows):
        return super().best_split(node, rows) if len(rows) >= 4 else None
