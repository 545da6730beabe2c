"""Comparing two replies: a new one with a recorded one, a table's with its restatement's, or one
with a case's listed answers.

All three go query by query, through `other_classes` and `other_predictions`. They differ only in
how much rounding they allow, and in how they know that two classes tie.

A recording asks more: has the learner *changed*? Another machine may round otherwise, and another
release may break a tie the other way, and neither is a change. So two trees are walked together, to
the nodes where they part. If the judge finds both splits there to be among the best, that is a tie,
and what lies below is not compared. Without trees, two replies that are both right with no decision
left free can differ only by a tie.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import chain

from .. import tolerances
from ..dialects.profile import ARTICLE, Profile
from ..errors import TooLarge
from ..judge import judge, words
from ..judge.findings import Judgement
from ..judge.table.node import Node
from ..judge.table.problem import Problem
from ..protocol.reply import Reply, ReportedNode
from ..protocol.request import Request
from ..protocol.splits import Groups, Question, Threshold
from ..tolerances import close

NodePair = tuple[int, int]
"""A node's position in the old tree, and in the new one."""
Difference = tuple[str, str, str]
"""In words: a query, its first answer, and its second."""
Tied = Callable[[int, int, int], bool]
"""Whether, for the query at this position, these two classes may tie."""


def other_classes(
    request: Request, first: Reply, second: Reply, slack: float, tied: Tied
) -> Iterator[Difference]:
    """The queries whose probabilities or labels differ, except by a tie between classes."""
    for q, (a, b) in enumerate(zip(first.labels, second.labels)):
        query, is_tie = request.queries[q], a != b and tied(q, a, b)
        if first.probabilities and second.probabilities:
            due, got = first.probabilities[q], second.probabilities[q]
            # A leaf that gives its label all the probability shows how it broke a tie.
            swapped = (got[{a: b, b: a}.get(k, k)] for k in range(len(got)))
            if not (close(due, got, slack) or (is_tie and close(due, list(swapped), slack))):
                yield words.cells(query), words.figures(due), words.figures(got)
                continue
        if a != b and not is_tie:
            one, other = (f"the label {words.value(request.classes[k])}" for k in (a, b))
            yield words.cells(query), one, other


def other_predictions(
    request: Request, first: Reply, second: Reply, differ: Callable[[float, float], bool]
) -> Iterator[Difference]:
    """The queries whose predictions differ."""
    for query, a, b in zip(request.queries, first.predictions, second.predictions):
        if differ(a, b):
            yield words.cells(query), words.value(a), words.value(b)


def _outcome(reply: Reply) -> str:
    if reply.error is not None:
        return "an error"
    return "an answer" if reply.refused is None else "a refusal"


class _TwoReplies:
    """An old reply and a new one, and the ways in which they differ."""

    def __init__(self, request: Request, old: Reply, new: Reply, profile: Profile) -> None:
        self.request, self.old, self.new, self.profile = request, old, new, profile
        self.slack = tolerances.between_replies(profile.tolerance)
        self.partings: list[NodePair] = []
        """Where the two trees first ask different questions, or only one of them asks."""
        self.details: list[str] = []
        """What else differs in the nodes above those."""
        if old.nodes and new.nodes:
            self._walk(old.nodes, new.nodes)

    def _same_question(self, a: Question | None, b: Question | None) -> bool:
        if isinstance(a, Threshold) and isinstance(b, Threshold):
            rounding = self.profile.precision.rounding(a.threshold, b.threshold)
            return a.attribute == b.attribute and abs(a.threshold - b.threshold) <= rounding
        if isinstance(a, Groups) and isinstance(b, Groups):
            return a.attribute == b.attribute and _sets(a) == _sets(b)
        return a is b

    def _walk(self, old: Sequence[ReportedNode], new: Sequence[ReportedNode]) -> None:
        pairs = [(0, 0)]
        for i, j in pairs:
            a, b = old[i], new[j]
            if a.weights and b.weights:
                whole = sum(old[0].weights or ())
                slack = tolerances.between_weights(self.slack, sum(a.weights), whole)
                if not close(a.weights, b.weights, slack):
                    was, now = words.figures(a.weights), words.figures(b.weights)
                    self.details.append(f"node {j} weighed {was}, and now weighs {now}")
                    continue
            if self._moved(a.prediction, b.prediction):
                was, now = words.value(a.prediction), words.value(b.prediction)
                self.details.append(f"node {j} predicted {was}, and now predicts {now}")
            if not self._same_question(a.question, b.question):
                self.partings.append((i, j))
                continue
            if a.gain is not None and b.gain is not None and not self._same_gain(a.gain, b.gain):
                was, now = words.figure(a.gain), words.figure(b.gain)
                self.details.append(f"node {j} had a gain of {was}, and now has {now}")
            pairs += zip(_children(a), _children(b))

    def _near(self, a: float, b: float) -> bool:
        return math.isclose(a, b, rel_tol=self.slack, abs_tol=self.slack)

    @cached_property
    def _root(self) -> Node:
        return Node.root(Problem(self.request, self.profile))

    def _moved(self, a: float | None, b: float | None) -> bool:
        """Whether two predictions differ."""
        if a is None or b is None or a == b:
            return False
        slack = tolerances.between_predictions(self.slack, a, self.request.targets)
        return abs(a - b) > slack + 2 * self._root.problem.target_rounding

    def _same_gain(self, a: float, b: float) -> bool:
        if a == b or not self.request.regresses:
            return self._near(a, b)
        return abs(a - b) <= self.slack * max(a, self._root.impurity) + 2 * self._root.rounding

    def _does(self, reply: Reply, index: int) -> str:
        question = reply.nodes and reply.nodes[index].question
        if not question:
            return "a leaf"
        return f"a split on {words.question(self.request.attributes, question)}"

    def parting(self, pair: NodePair) -> str:
        was, now = self._does(self.old, pair[0]), self._does(self.new, pair[1])
        return f"node {pair[1]} was {was}, and is now {now}"

    def fills(self) -> Iterator[str]:
        fills = zip(self.request.attributes, self.old.fills or (), self.new.fills or ())
        for attribute, a, b in fills:
            numbers = isinstance(a, Fraction) and isinstance(b, Fraction)
            if a != b and not (numbers and self._near(float(a or 0), float(b or 0))):
                name = words.value(attribute.name)
                yield f"{name} was filled with {words.value(a)}, and now with {words.value(b)}"

    def answers(self, tied_labels: bool) -> Iterator[str]:
        """The answers that differ. With `tied_labels`, a label may move between tied classes."""
        request, shown = self.request, self.new.probabilities if self.old.probabilities else None

        def tied(q: int, a: int, b: int) -> bool:
            return bool(tied_labels and shown and abs(shown[q][a] - shown[q][b]) <= self.slack)

        for difference in chain(
            other_predictions(request, self.old, self.new, self._moved),
            other_classes(request, self.old, self.new, self.slack, tied),
        ):
            yield "query {} got {}, and now gets {}".format(*difference)


def _sets(split: Groups) -> set[frozenset[str]]:
    return set(map(frozenset, split.groups))


def _children(node: ReportedNode) -> Sequence[int]:
    """A node's children, sorted if its split is discrete, since those may come in any order."""
    if not isinstance(node.question, Groups):
        return node.children
    return [child for _, child in sorted(zip(map(sorted, node.question.groups), node.children))]


def differs(request: Request, old: Reply, new: Reply, profile: Profile) -> bool:
    """Whether two replies to one table differ by more than rounding. A tie counts."""
    if _outcome(old) != _outcome(new):
        return True
    if not (old.error is None and old.refused is None):
        return False
    pair = _TwoReplies(request, old, new, profile)
    return any([*pair.partings, *pair.details, *pair.fills()]) or any(pair.answers(False))


def _with_nothing_free(profile: Profile) -> Profile:
    return profile.but({s.axis.name: getattr(ARTICLE, s.axis.name).name for s in profile if s.free})


def _is_right(judgement: Judgement) -> bool:
    """Whether a reply is right, or so near to right that rounding may have decided it."""
    return not (judgement.findings or isinstance(judgement.undecided, TooLarge))


def _both_right(pair: _TwoReplies) -> bool:
    """Whether both replies are right with nothing free, and so differ only by a tie or rounding."""
    strict = _with_nothing_free(pair.profile)
    if strict.contradiction():
        return False
    return all(_is_right(judge(pair.request, reply, strict)) for reply in (pair.old, pair.new))


def _untied(pair: _TwoReplies) -> list[NodePair]:
    """The partings, but for those where each tree took one of the best splits."""
    if not pair.partings:
        return []
    old, new = (judge(pair.request, r, pair.profile).coverage for r in (pair.old, pair.new))

    def is_tie(i: int, j: int) -> bool:
        assert pair.old.nodes and pair.new.nodes
        a, b = pair.old.nodes, pair.new.nodes
        # The same rows on each side of another threshold is a choice of where to put it.
        one, other = a[i].question, b[j].question
        moved = one and other and one.attribute == other.attribute
        moved = moved and a[a[i].children[0]].weights == b[b[j].children[0]].weights
        return i in old.best_splits and j in new.best_splits and not moved

    return [(i, j) for i, j in pair.partings if not is_tie(i, j)]


def change_in(request: Request, old: Reply, new: Reply, profile: Profile) -> str | None:
    """How a reply has changed, with both answers. None if only by rounding or by a tie."""
    if _outcome(old) != _outcome(new):
        said = (new.error or new.refused or "").partition("\n")[0]
        return f"it got {_outcome(old)}, and now gets {_outcome(new)}{said and ': '}{said}"
    if not differs(request, old, new, profile):
        return None
    if _both_right(pair := _TwoReplies(request, old, new, profile)):
        return None
    of_tree = [*map(pair.parting, _untied(pair)), *pair.details, *pair.fills()]
    if pair.partings and not of_tree:
        return None  # Below a tie the two trees have nothing to do with each other.
    answer = next(pair.answers(tied_labels=True), None)
    return "; ".join(filter(None, [*of_tree[:1], answer])) or None
