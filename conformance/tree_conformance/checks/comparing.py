"""Whether two replies to one table differ, once rounding and ties are allowed for."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from statistics import median_low
from typing import Final

from ..dialects.profile import ARTICLE, Profile
from ..judge import judge, words
from ..judge.findings import Judgement
from ..judge.routing.answers import close
from ..judge.table.node import Node
from ..judge.table.problem import Problem
from ..protocol.reply import Reply, ReportedNode
from ..protocol.request import Request
from ..protocol.splits import Groups, Question, Threshold

_LEAST_SLACK: Final = 2e-6
"""Float32's rounding, which a learner may have without declaring it."""

NodePair = tuple[int, int]
"""A node's position in the old tree, and in the new one."""


def _outcome(reply: Reply) -> str:
    if reply.error is not None:
        return "an error"
    return "an answer" if reply.refused is None else "a refusal"


class _Pair:
    def __init__(self, request: Request, old: Reply, new: Reply, profile: Profile) -> None:
        self.request, self.old, self.new, self.profile = request, old, new, profile
        self.slack = max(2 * profile.tolerance, _LEAST_SLACK)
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
                subtracted = 1e-13 * sum(old[0].weights or ())
                if not close(a.weights, b.weights, self.slack * abs(sum(a.weights)) + subtracted):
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
        """Whether two predictions differ. Neither an offset nor an outlier excuses that."""
        if a is None or b is None or a == b:
            return False
        targets = self.request.targets
        spread, rounding = max(targets) - min(targets), self._root.problem.target_rounding
        typical = max(abs(a), abs(median_low(targets)))
        return abs(a - b) > self.slack * min(spread, typical) + 2 * rounding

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
        """With `tied_labels`, a label may move between classes that its probabilities tie."""
        old, new = self.old, self.new
        for query, a, b in zip(self.request.queries, old.predictions, new.predictions):
            if self._moved(a, b):
                was, now = words.value(a), words.value(b)
                yield f"query {words.cells(query)} got {was}, and now gets {now}"
        for q, labels in enumerate(zip(old.labels, new.labels)):
            query = self.request.queries[q]
            if old.probabilities and new.probabilities:
                before, after = old.probabilities[q], new.probabilities[q]
                if not close(before, after, self.slack):
                    was, now = words.figures(before), words.figures(after)
                    yield f"query {words.cells(query)} got {was}, and now gets {now}"
                    continue
                if tied_labels and abs(after[labels[0]] - after[labels[1]]) <= self.slack:
                    continue
            if labels[0] != labels[1]:
                was, now = (words.value(self.request.classes[k]) for k in labels)
                yield f"query {words.cells(query)} was labelled {was}, and is now labelled {now}"


def _sets(split: Groups) -> set[frozenset[str]]:
    return set(map(frozenset, split.groups))


def _children(node: ReportedNode) -> Sequence[int]:
    """A discrete split's children may come in any order."""
    if not isinstance(node.question, Groups):
        return node.children
    return [child for _, child in sorted(zip(map(sorted, node.question.groups), node.children))]


def differs(request: Request, old: Reply, new: Reply, profile: Profile) -> bool:
    """By more than rounding."""
    if _outcome(old) != _outcome(new):
        return True
    if not (old.error is None and old.refused is None):
        return False
    pair = _Pair(request, old, new, profile)
    return any([*pair.partings, *pair.details, *pair.fills()]) or any(pair.answers(False))


def _with_nothing_free(profile: Profile) -> Profile:
    return profile.but({s.axis.name: getattr(ARTICLE, s.axis.name).name for s in profile if s.free})


def _is_right(judgement: Judgement) -> bool:
    """Or so near to right that rounding may have decided it."""
    return not (judgement.findings or judgement.too_large)


def _both_right(pair: _Pair) -> bool:
    """Two replies that need no free decision to be right can differ only by a tie or rounding."""
    strict = _with_nothing_free(pair.profile)
    if strict.contradiction():
        return False
    return all(_is_right(judge(pair.request, reply, strict)) for reply in (pair.old, pair.new))


def _untied(pair: _Pair) -> list[NodePair]:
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
    if _both_right(pair := _Pair(request, old, new, profile)):
        return None
    of_tree = [*map(pair.parting, _untied(pair)), *pair.details, *pair.fills()]
    if pair.partings and not of_tree:
        return None  # Below a tie the two trees have nothing to do with each other.
    answer = next(pair.answers(tied_labels=True), None)
    return "; ".join(filter(None, [*of_tree[:1], answer])) or None
