"""C4.5's subtree raising hides which rows a split was chosen on, and nothing more."""

import pytest

from judging import Sampling, all_checks, fails, run, session_with
from learners.beyond.stops import Stops, weight
from learners.model import Node

pytestmark = pytest.mark.proof


class Raiser(Stops, pruning="pessimistic-raising"):
    """Prunes as C4.5 does. It takes no discrete column, whose raised split could lack a branch."""

    raised = 0

    def hello(self, message):
        hello = super().hello(message)
        return hello | {"supports": [word for word in hello["supports"] if word != "discrete"]}

    def moved(self, subtree, rows, depth):
        """A copy of a subtree that holds these rows."""
        node = Node(self.class_weights(rows), depth)
        self.rows_at[node] = rows
        if subtree in self.below:
            question = subtree.split.question
            known = self.known(rows, question.column)
            sides = [[r for r in known if self.branch(question, r.values) == b] for b in (0, 1)]
            node.split = subtree.split._replace(parts=list(map(self.class_weights, sides)))
            pairs = zip(self.below[subtree], self.partition(node, rows))
            self.below[node] = [self.moved(child, part, depth + 1) for child, part in pairs]
        return node

    def cost_of_leaves(self, node):
        below = self.below.get(node)
        return sum(map(self.cost_of_leaves, below)) if below else self.cost(node)

    def prune(self, node):
        if node not in self.below:
            return
        for child in self.below[node]:
            self.prune(child)
        heaviest = self.moved(max(self.below[node], key=weight), self.rows_at[node], node.depth)
        as_grown, as_raised = self.cost_of_leaves(node), self.cost_of_leaves(heaviest)
        if self.cost(node) <= min(as_grown, as_raised) + self.margin:
            del self.below[node]
        elif as_raised <= as_grown + self.margin:
            Raiser.raised += 1
            node.split, self.below[node] = heaviest.split, self.below[heaviest]
            self.prune(node)


class MisplacesHighCuts(Raiser):
    """Wrong only at a root with a split below it, where any split may have been raised."""

    def numbered(self):
        if any(child in self.below for child in self.below.get(self.root, ())):
            question = self.root.split.question
            column, cut = question.column, question.threshold
            values = (row.values[column] for row in self.known(self.rows_at[self.root], column))
            high = min(value for value in values if value > cut)
            question = question._replace(threshold=cut + (high - cut) / 7)
            self.root.split = self.root.split._replace(question=question)
        return super().numbered()


def test_a_learner_that_raises_subtrees_gets_no_alarm():
    checks, before = all_checks(only=["generated/stop-rules", "generated/gaps"]), Raiser.raised
    report = run(session_with(Raiser), checks, Sampling(shrink=False))
    assert [t.finding for t in report.trials if t.judgement.findings] == []
    assert Raiser.raised - before >= 10


def test_raising_excuses_no_threshold_that_is_the_cut_of_no_two_values():
    assert fails(session_with(MisplacesHighCuts), all_checks(only=["generated/stop-rules"]))
