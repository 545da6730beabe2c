"""The audit: replay the training rows down a learner's own tree, and check each node.

After a wrong choice the audit goes on below it, since the rest of the tree may be wrong in another
way. It stops only where the reported weights show that it has lost track of the rows, or where a
free decision hides which rows went where.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from reference_tree.fast.collector import collector_paused

from ..dialects.settings import Freedom
from ..errors import Undecided
from ..protocol.reply import Reply, ReportedNode
from ..protocol.splits import Groups
from . import choice, counting, shapes, stand_ins, words
from .answers import clause_met, close, count_answers, disagreement, is_excused, wrong_answer
from .findings import Finding
from .junctions import Junction, fork, hidden, leaf
from .offers import Offer
from .place import Place
from .problem import Problem
from .ranking import must_stop
from .reading import as_meant, divisions
from .steering import Steering
from .trees import Trees
from .walking import Asked, Walk

Watcher = Callable[[int, int], None]
"""Told how many nodes are done, out of how many."""


@dataclass(frozen=True)
class _Visit:
    index: int
    place: Place
    clause: str
    """The rule that sent its rows here."""
    ties: tuple[Steering, ...] = ()
    """The nodes above, at which a tie that was not shown may have sent rows another way."""


class Audit:
    """One reply's audit."""

    def __init__(self, problem: Problem, reply: Reply) -> None:
        self.problem, self.reply, self.nodes = problem, reply, reply.nodes or ()
        self.findings: list[Finding] = []
        self.doubt: str | None = None
        self.junctions: dict[int, Junction[int]] = {}
        self.parents = {c: i for i, node in enumerate(self.nodes) for c in node.children}
        self.trees, self.lost = Trees(problem), False

    @collector_paused()
    def run(self, watcher: Watcher, thorough: bool) -> tuple[tuple[Finding, ...], str | None]:
        """The findings, and a reason for doubt."""
        method = self.problem.profile.prepare.method
        waiting = [_Visit(0, Place.root(self.problem), "M2" if method == "delete" else "D1")]
        while waiting and (thorough or not self.findings):
            waiting += reversed(self._visit(waiting.pop()))
            watcher(len(self.junctions), len(self.nodes))
        if not (waiting or self.lost):
            self._check_answers()
        # Rows in the wrong child also upset their parent's figures, so they are named first.
        self.findings.sort(key=lambda finding: finding.fault != "weights")
        return tuple(self.findings), self.doubt

    def _report(self, index: int, complaint: shapes.Complaint, **traits: bool) -> None:
        fault, clause, says = complaint
        held = {name.replace("_", "-") for name in traits if traits[name]}
        held |= {"root"} if index == 0 else set()
        self.findings.append(Finding(fault, clause, f"node {index} {says}", index, frozenset(held)))

    def _hide(self, index: int, clause: str) -> list[_Visit]:
        self.junctions[index] = hidden(clause)
        self.problem.ledger.free[clause] += 1
        return []

    def _visit(self, at: _Visit) -> list[_Visit]:
        count, lost = len(self.findings), self.lost
        below = self._check(at)
        if len(self.findings) > count and any(above.training_is_unsure for above in at.ties):
            self.findings[count:], self.lost = [], lost
            return self._hide(at.index, "D2")
        return below

    def _check(self, at: _Visit) -> list[_Visit]:
        index, place, node = at.index, at.place, self.nodes[at.index]
        if node.weights is not None:
            self.problem.ledger.checked[at.clause] += 1
            if not self._weighs_right(node.weights, place):
                self._wrong_weights(at, node.weights)
                return []
        if node.question is None:
            self.junctions[index] = leaf(place)
            self._undecidable(lambda: self._check_leaf(index, place))
            return []
        if (read := as_meant(place, node, self.nodes)) is None:
            return self._hide(index, "C3")
        return self._check_split(at, read)

    def _undecidable(self, check: Callable[[], None]) -> None:
        try:
            check()
        except Undecided as reason:
            self.doubt = str(reason)

    def _weighs_right(self, got: tuple[float, ...], place: Place) -> bool:
        problem = self.problem
        # A learner may find a light node's weights by subtracting from a heavy one's.
        subtraction = (
            float(problem.weight) * 2.0 ** (7 - problem.profile.sums.bits) if place.slack else 0
        )
        slack = problem.profile.sums.tolerance * place.weight + min(
            subtraction, 1e-6 * float(problem.weight)
        )
        return close(got, place.class_weights, slack + problem.profile.epsilon.name)

    def _wrong_weights(self, at: _Visit, got: tuple[float, ...]) -> None:
        self.lost = True
        if at.clause == "S5" and not self.problem.exact_sums:
            parent = self.nodes[self.parents[at.index]]
            if parent.surrogates is None or parent.missing_to is None:
                self.doubt = "inexact weights may have changed a routing that was not shown"
                return
        due = words.figures(at.place.class_weights)
        says = f"reports class weights {words.figures(got)}, but the rows that reach it weigh {due}"
        self._report(at.index, ("weights", at.clause, says))

    def _check_leaf(self, index: int, place: Place) -> None:
        if not place.rows.size:
            return
        profile, excuse = self.problem.profile, None
        if not (must_stop(place) or place.rows.pure):
            at_limit = profile.max_depth.free and 0 < place.depth == self.reply.depth
            excuse = "D5" if at_limit else place.excuses.get(Freedom.STOP)
            # Under a free depth limit, a leaf below the root may lie at it.
            wrong = None if profile.max_depth.free and place.depth else choice.unlearnt(place)
            if not (wrong or excuse):
                wrong = choice.wrong_leaf(
                    place, self.nodes[self.parents[index]].gain if index else None
                )
                if wrong and profile.collapse.least_mended and self.trees.collapse(place)[1]:
                    wrong = None
            if wrong:
                self._report(index, wrong.complaint, **wrong.traits)
        counting.count_leaf(place, excuse)

    def _complaints(self, place: Place, node: ReportedNode, offer: Offer) -> Iterator[choice.Wrong]:
        assert node.question is not None
        if must_stop(place):
            yield choice.Wrong(choice.went_on(place), {"pure": place.rows.pure})
        elif misshapen := shapes.complaint(place, node.question, offer):
            repeats = choice.mixed_repeats(place, {offer.attribute})
            yield choice.Wrong(misshapen, {"mixed_repeats": repeats})
        elif sum(map(bool, offer.scored_branches(place))) > 1:
            try:
                wrongs = list(choice.wrong_split(place, node.question, offer, node.gain))
                yield from wrongs
                collapses = self.problem.profile.collapse.least_mended and not wrongs
                if collapses and not self.trees.collapse(place)[0]:
                    yield choice.Wrong(
                        ("split", "D4", "was kept, though it mends no training error"), {}
                    )
            except Undecided as reason:
                self.doubt = str(reason)

    def _check_split(self, at: _Visit, node: ReportedNode) -> list[_Visit]:
        index, place, split, profile = at.index, at.place, node.question, self.problem.profile
        assert split is not None
        if not place.rows.size:
            self.lost = True
            self._report(index, ("split", "D4", "was split, though no row reaches it"))
            return []
        ways = divisions(place, node, split, self.nodes)
        judged = [(list(self._complaints(place, node, way)), way) for way in ways]
        wrongs, offer = min(judged, key=lambda pair: len(pair[0]))
        for wrong in wrongs:
            self._report(index, wrong.complaint, **wrong.traits)
        counting.count_split(place, split)
        placed, gaps = sum(map(len, offer.branches)), place.rows.gaps(split.attribute)
        strays = placed < len(place.rows.known(split.attribute))
        if not placed or (strays and (wrongs or not profile.discrete.drops_light)):
            self.lost |= bool(wrongs)
            return self._hide(index, "D8")
        if gaps and (profile.gap_training.free or sum(not found for found, _ in judged) > 1):
            return self._hide(index, "F3")
        return self._go_on(
            at, node, Steering(place, split, offer, node.surrogates, node.missing_to)
        )

    def _go_on(self, at: _Visit, node: ReportedNode, steering: Steering) -> list[_Visit]:
        if node.surrogates is not None and steering.training.has_surrogates:
            self._check_surrogates(at.index, steering)
        below = steering.children()
        self.junctions[at.index] = junction = fork(steering, below, node.children)
        self._check_missing_to(at.index, node, junction)
        clause = "D8" if isinstance(node.question, Groups) else "C3"
        if steering.gaps:
            clause = "S5" if steering.training.has_surrogates else "F3"
        ties = at.ties + (steering,) * bool(steering.gaps and steering.can_tie)
        return [_Visit(child, place, clause, ties) for child, place in zip(node.children, below)]

    def _check_surrogates(self, index: int, steering: Steering) -> None:
        self.problem.ledger.checked.update(["S1", "S2", "S3", "S4"])
        if wrong := stand_ins.wrong_surrogate(steering):
            if stand_ins.within_rounding(steering):
                self.doubt = "a surrogate's agreement or size is within rounding of a tie"
            else:
                self._report(index, wrong[0], discrete_surrogate=wrong[1])

    def _check_missing_to(self, index: int, node: ReportedNode, junction: Junction[int]) -> None:
        way = junction.gap
        if node.missing_to is None or way.free or way.tied or 1 not in (way.shares or ()):
            return
        if (due := list(way.shares or ()).index(1)) != node.missing_to:
            got, right = node.children[node.missing_to], node.children[due]
            says = f"sends a query that nothing places to node {got}, where node {right} is due"
            self._report(index, ("missing-to", way.clause, says))

    def _check_answers(self) -> None:
        problem, meet, faults = self.problem, self.junctions.__getitem__, set()
        walk = Walk(asked := Asked(problem), meet)
        answers = walk.answers(range(len(problem.queries)), 0)
        count_answers(problem, self.reply, walk.ledger, answers)
        for query, due in answers.items():
            fault = disagreement(problem, self.reply, query, due)
            if due is None or fault is None or fault in faults:
                continue
            try:
                if excuse := is_excused(asked, query, 0, meet):
                    problem.ledger.free[excuse] += 1
                    continue
            except Undecided as reason:
                self.doubt = str(reason)
                continue
            faults.add(fault)
            clause = clause_met(asked, query, 0, meet) or self._plain_clause(query)
            self.findings.append(
                wrong_answer(problem, self.reply, query, due, "its tree gives", clause)
            )

    def _plain_clause(self, query: int) -> str:
        """C3 if the answer is that of another leaf, so that the query took a wrong turn."""
        if not self.reply.probabilities or self.problem.profile.leaf.free:
            return "F5"
        got, size = self.reply.probabilities[query], len(self.problem.table.classes)
        leaves = (dict(j.answer) for j in self.junctions.values() if j.rule is None)
        answers = ([answer.get(k, 0.0) for k in range(size)] for answer in leaves)
        return "C3" if any(close(got, a, self.problem.tolerance) for a in answers) else "F5"
