"""The four other ways to handle gaps."""

from fractions import Fraction
from itertools import accumulate

from learners.learner import Learner
from learners.model import Surrogate, largest, reaches, total_weight


class DeleteLearner(Learner):
    profile = "article-delete"

    def is_complete(self, row):
        return None not in row.values

    def prepare(self, rows):
        return [row for row in rows if self.is_complete(row)]


class FillingLearner(Learner):
    """A subclass gives `centre`, the fill of a continuous column."""

    def value_weights(self, known, column):
        groups = self.by_value(known, column)
        return [value for value, _ in groups], [total_weight(holders) for _, holders in groups]

    def mode(self, known, column):
        values, weights = self.value_weights(known, column)
        return values[self.pick(largest(weights))]

    def find_fill(self, rows, column):
        known = self.known(rows, column)
        if not known:
            return None
        return self.mode(known, column) if self.is_discrete(column) else self.centre(known, column)

    def find_fills(self, rows):
        return [self.find_fill(rows, column) for column in range(len(self.attributes))]

    def filled(self, values):
        return tuple(fill if value is None else value for value, fill in zip(values, self.fills))

    def prepare(self, rows):
        self.fills = self.find_fills(rows)
        return [row._replace(values=self.filled(row.values)) for row in rows]

    def read_query(self, cells):
        return self.filled(self.read_values(cells))

    def write_tree(self):
        return {**super().write_tree(), "fills": self.fills}


class MeanLearner(FillingLearner):
    profile = "article-mean"

    def centre(self, known, column):
        """Rounded once: a float sum can overflow, or miss the value of a constant column."""
        moment = sum(Fraction(row.weight) * Fraction(row.values[column]) for row in known)
        return float(moment / sum(Fraction(row.weight) for row in known))


class MedianLearner(FillingLearner):
    profile = "article-median"

    def even_median(self, low, high):
        return self.middle(low, high)

    def centre(self, known, column):
        values, weights = self.value_weights(known, column)
        running = list(accumulate(weights))
        half = running[-1] / 2
        at = next(at for at, weight in enumerate(running) if reaches(weight, half))
        return self.even_median(*values[at : at + 2]) if reaches(half, running[at]) else values[at]


class SurrogateLearner(Learner):
    profile = "article-surrogate"
    most_surrogates = 5

    def heaviest(self, node):
        return node.heaviest

    def child_weights(self, node, rows):
        """How much of these rows each child takes, by the primary alone."""
        weights = [0.0] * len(node.split.parts)
        for row in rows:
            branch = self.branch(node.split.question, row.values)
            if branch is not None:
                weights[branch] += row.weight
        return weights

    def candidate_rows(self, node, rows, column):
        """Cuts come from every row that knows the candidate, values from the shared rows only."""
        known = self.known(rows, column)
        return self.known(known, node.split.question.column) if self.is_discrete(column) else known

    def least_side(self):
        return 2 * self.unit

    def is_big_enough(self, question, parts):
        sides = [] if question.groups else parts
        return all(reaches(sum(side), self.least_side()) for side in sides)

    def child_for(self, node, part):
        return self.pick(largest(part))

    def surrogate(self, node, question, parts):
        to = [self.child_for(node, part) for part in parts]
        return Surrogate(question, to, sum(part[child] for part, child in zip(parts, to)))

    def offers(self, node, rows, column):
        groups = self.by_value(self.candidate_rows(node, rows, column), column)
        values = [value for value, _ in groups]
        tallies = [self.child_weights(node, holders) for _, holders in groups]
        return [
            self.surrogate(node, question, parts)
            for question, parts in self.questions(column, values, tallies)
            if self.is_big_enough(question, parts)
        ]

    def most_agreeing(self, surrogates):
        return surrogates[self.pick(largest([each.agreement for each in surrogates]))]

    def best_offers(self, offers):
        return [self.most_agreeing(offers)] if offers else []

    def is_kept(self, node, surrogate):
        return not reaches(max(node.split.sizes), surrogate.agreement)

    def ranked(self, surrogates):
        waiting, ranked = list(surrogates), []
        while waiting:
            ranked.append(self.most_agreeing(waiting))
            waiting.remove(ranked[-1])
        return ranked

    def candidate_columns(self, node):
        return [at for at in range(len(self.attributes)) if at != node.split.question.column]

    def find_surrogates(self, node, rows):
        kept = [
            offer
            for column in self.candidate_columns(node)
            for offer in self.best_offers(self.offers(node, rows, column))
            if self.is_kept(node, offer)
        ]
        return self.ranked(kept)[: self.most_surrogates]

    def partition(self, node, rows):
        node.heaviest = self.pick(largest(node.split.sizes))
        node.surrogates = self.find_surrogates(node, rows)
        return super().partition(node, rows)

    def surrogate_child(self, surrogate, values):
        branch = self.branch(surrogate.question, values)
        return None if branch is None else surrogate.to[branch]

    def last_resort(self, node):
        return [(self.heaviest(node), 1.0)]

    def gap_routes(self, node, values):
        for surrogate in node.surrogates:
            child = self.surrogate_child(surrogate, values)
            if child is not None:
                return [(child, 1.0)]
        return self.last_resort(node)

    def write_surrogate(self, surrogate):
        return {**self.write_question(surrogate.question), "to": surrogate.to}

    def write_split(self, node):
        return super().write_split(node) | {
            "surrogates": [self.write_surrogate(each) for each in node.surrogates],
            "missing_to": self.heaviest(node),
        }


PROFILES = {
    learner.profile: learner
    for learner in (Learner, SurrogateLearner, DeleteLearner, MeanLearner, MedianLearner)
}
