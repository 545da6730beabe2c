"""Choosing a node's split.

Sums of weights are never subtracted, since a light branch would vanish beside a heavy one.
"""

import math
from itertools import accumulate

from learners.model import TOLERANCE, Question, Split, added, proportions, reaches, total_weight


class Search:
    """Needs `attributes`, `classes`, `criterion`, `limit` and `pick` from the learner."""

    def gini(self, weights):
        """Twice the sum over pairs of classes, which keeps its digits in a nearly pure node."""
        total, before, pairs = sum(weights), 0.0, 0.0
        for weight in weights:
            if weight:
                share = weight / total
                pairs += share * before
                before += share
        return 2 * pairs

    def entropy(self, weights):
        shares = sorted(proportions([weight for weight in weights if weight]))
        minor = shares[:-1]
        rest = sum(minor)
        nats = -sum(p * math.log(p) for p in minor) - (1 - rest) * math.log1p(-rest)
        return nats / math.log(2)

    def impurity(self, weights):
        return self.entropy(weights) if self.criterion == "entropy" else self.gini(weights)

    def class_weights(self, rows):
        weights = [0.0] * len(self.classes)
        for row in rows:
            weights[row.label] += row.weight
        return weights

    def known(self, rows, column):
        return [row for row in rows if row.values[column] is not None]

    def is_discrete(self, column):
        return self.attributes[column]["kind"] == "discrete"

    def in_order(self, values, column):
        declared = self.attributes[column].get("values")
        return sorted(values, key=declared.index if declared else None)

    def by_value(self, known, column):
        """Each distinct value, in order, with the rows that hold it."""
        holders = {}
        for row in known:
            holders.setdefault(row.values[column], []).append(row)
        return [(value, holders[value]) for value in self.in_order(holders, column)]

    def middle(self, low, high):
        return (low + high) / 2 if math.isfinite(low + high) else low / 2 + high / 2

    def threshold(self, column, low, high):
        """Between neighbouring doubles the middle may round up to `high`, which cuts nothing."""
        middle = self.middle(low, high)
        return middle if middle < high else low

    def cuts(self, column, values, tallies):
        below = list(accumulate(tallies, added))
        above = list(accumulate(reversed(tallies), added))[::-1]
        return [
            (Question(column, self.threshold(column, low, high)), [left, right])
            for low, high, left, right in zip(values, values[1:], below, above[1:])
        ]

    def groupings(self, column, values, tallies):
        return [(Question(column, groups=tuple((value,) for value in values)), tallies)]

    def questions(self, column, values, tallies):
        """Every question about a column, with the values' tallies summed by branch."""
        ask = self.groupings if self.is_discrete(column) else self.cuts
        return ask(column, values, tallies)

    def admissible(self, parts):
        return sum(reaches(sum(part), self.limit) for part in parts) >= 2

    def rho(self, known, rows):
        return total_weight(known) / total_weight(rows)

    def impurity_before(self, known, rows):
        return self.impurity(self.class_weights(known))

    def impurity_after(self, parts):
        shares = proportions([sum(part) for part in parts])
        return sum(share * self.impurity(part) for share, part in zip(shares, parts))

    def gain(self, before, parts):
        return before - self.impurity_after(parts)

    def splits(self, rows, column):
        known = self.known(rows, column)
        groups = self.by_value(known, column)
        if len(groups) < 2:
            return []
        values = [value for value, _ in groups]
        tallies = [self.class_weights(holders) for _, holders in groups]
        rho, before = self.rho(known, rows), self.impurity_before(known, rows)
        return [
            Split(question, parts, rho * self.gain(before, parts))
            for question, parts in self.questions(column, values, tallies)
            if self.admissible(parts)
        ]

    def columns(self, node):
        return range(len(self.attributes))

    def rounding(self, node):
        """How far a gain in this node may be off."""
        return TOLERANCE * self.impurity(node.weights)

    def least_gain(self, node):
        return self.rounding(node)

    def tied_best(self, node, splits):
        floor = max(split.gain for split in splits) - self.rounding(node)
        return [split for split in splits if split.gain >= floor]

    def choose(self, node, splits):
        return self.pick(self.tied_best(node, splits))

    def best_split(self, node, rows):
        least = self.least_gain(node)
        splits = [split for column in self.columns(node) for split in self.splits(rows, column)]
        useful = [split for split in splits if split.gain > least]
        return self.choose(node, useful) if useful else None
