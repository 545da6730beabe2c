"""The audit: replay the training rows down a learner's own tree, and check each node.

Comparing the learner's tree with a right one would not do. At the first tie the two part, and all
below differs though nothing is wrong. So the audit takes the learner's splits as they are. It
starts with all the rows at the root, divides them as the reported split does, and so knows which
rows every node holds. Each node is then a small question of its own, with an exact answer:

1. Do the reported weights, and any prediction, match those rows?
2. If it is a leaf, may a right learner stop here? (`stops/shown.py`)
3. If it is split, may it be, is the split well formed, and is it among the best? (`splits/`)
4. Are its surrogates, and its side for gaps, the right ones? (`routing/`)

Once all nodes are done, the rules that speak of a whole tree are checked: pruning, and a budget of
leaves. Then the queries are sent down the replayed tree, which has to give the reported answers.

A wrong choice does not stop the audit, since the rows below it are still known and may show another
fault. It leaves a subtree in two ways. It is *lost* when a fault, such as wrong weights, shows that
it no longer knows the rows; the whole-tree checks and the answers are then left out, as they would
only repeat that fault. A subtree is *hidden* when a free decision or an unseen tie leaves open
which rows went where; that is no fault, and is counted as excused. A node at which rounding may
have decided leaves `doubt`, and the table is undecided unless something else is wrong.

A *gap* is a missing value, and a *free* decision one that the profile leaves open. A tie is
*unseen* if it decides where gaps go and the reply does not say how it fell. Codes such as D4 are
clauses of the spec. Beside the findings, each decision that was checked or excused is counted in
`problem.coverage`.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from ..clauses import Clause
from ..engine import collector_paused
from ..errors import TooLarge, Undecided
from ..protocol.reply import Reply, ReportedNode
from ..protocol.splits import Groups, Threshold
from ..tolerances import close, within
from . import counting, words
from .findings import Complaint, Finding, Traits
from .routing import surrogates
from .routing.partition import Partition
from .routing.query_nodes import QueryNode, fork, hidden, leaf
from .routing.shown import wrong_answers
from .splits import choice, freedom, shapes, traits
from .splits.candidates import Candidate
from .splits.ranking import must_stop
from .splits.reading import as_meant, divisions
from .stops.shown import StopChecks
from .table.node import Node
from .table.problem import Problem
from .trees import Trees

Watcher = Callable[[int, int], None]
"""Told how many nodes are done, out of how many."""


@dataclass(frozen=True)
class _Visit:
    """A reported node that is waiting to be checked."""

    index: int
    """Its position in the reply."""
    node: Node
    """The rows that the learner's own splits send there."""
    clause: Clause
    """The rule that sent its rows here."""
    ties: tuple[Partition, ...] = ()
    """The nodes above, at which a tie that was not shown may have sent rows another way."""
    raised: bool = False
    """Whether it may have been grown on other rows: C4.5's pruning can put a subtree in its
    parent's place, and so *raise* it.
    """


class Audit:
    """One reply's audit."""

    def __init__(self, problem: Problem, reply: Reply) -> None:
        self.problem, self.reply, self.nodes = problem, reply, reply.nodes or ()
        self.findings: list[Finding] = []
        self.doubt: Undecided | None = None
        """Why some node could not be judged, if one could not."""
        self.query_nodes: dict[int, QueryNode[int]] = {}
        """By position, what a query meets at each node that has been replayed."""
        self.lost = False
        """Whether a fault has left it unknown which rows some node holds."""
        self.parents = {c: i for i, reported in enumerate(self.nodes) for c in reported.children}
        self.trees = Trees(problem)
        """What right learners would grow below a node, which the rules of pruning ask for."""
        self.stops = StopChecks(self.trees, reply)

    @collector_paused()
    def run(self, watcher: Watcher, thorough: bool) -> tuple[Finding, ...]:
        """The findings. `doubt` is then set if some node could not be judged."""
        method = self.problem.profile.prepare.method
        waiting = [_Visit(0, Node.root(self.problem), "M2" if method == "delete" else "D1")]
        while waiting and (thorough or not self.findings):
            waiting += reversed(self._visit(waiting.pop()))
            watcher(len(self.query_nodes), len(self.nodes))
        if not (waiting or self.lost):
            self._undecidable(self._check_whole_tree)
            self.findings += wrong_answers(
                self.problem, self.reply, self.query_nodes, self._leave_undecided
            )
        # Rows in the wrong child also upset their parent's figures, so they are named first.
        self.findings.sort(key=lambda finding: finding.fault != "weights")
        return tuple(self.findings)

    def _report(self, index: int, complaint: Complaint, node: Node | None = None) -> None:
        """Add a finding, with its traits: the facts by which a known failure can single it out.

        `node` is given for a wrong choice, since the spread of its targets is one of them.
        """
        fault, clause, says, held = complaint
        held = held | {"root": index == 0, "narrow": node is not None and traits.is_narrow(node)}
        named = frozenset(filter(held.__getitem__, held))
        self.findings.append(Finding(fault, clause, f"node {index} {says}", index, named))

    def _hide(self, index: int, clause: Clause) -> list[_Visit]:
        """Excuse a node's subtree, and the queries that enter it. There is nothing to visit."""
        self.query_nodes[index] = hidden(clause)
        self.problem.coverage.free[clause] += 1
        return []

    def _visit(self, at: _Visit) -> list[_Visit]:
        """Check a node, and give its children.

        What is found is taken back if a tie above, which the learner did not show, could have sent
        the node other rows than those that it was checked against.
        """
        count, lost = len(self.findings), self.lost
        below = self._check(at)
        wrong = len(self.findings) > count
        if (wrong or self.stops.has_rules) and any(tie.training_is_unsure for tie in at.ties):
            self.stops.forget(at.index)  # Nor may the whole-tree checks rely on these rows.
            if wrong:
                self.findings[count:], self.lost = [], lost
                return self._hide(at.index, "D2")
        return below

    def _check(self, at: _Visit) -> list[_Visit]:
        index, node, reported = at.index, at.node, self.nodes[at.index]
        if reported.weights is not None:
            self.problem.coverage.checked[at.clause] += 1
            if not self._weighs_right(reported.weights, node):
                self._wrong_weights(at, reported.weights)
                return []
        if reported.prediction is not None and node.rows.size:
            self._check_prediction(at, reported.prediction)
        if reported.question is None:
            self.query_nodes[index] = leaf(node)
            self._undecidable(lambda: self._check_leaf(at))
            return []
        if (read := as_meant(node, reported, self.nodes)) is None:
            # `equality` is free, and nothing tells where the rows on the threshold went.
            return self._hide(index, "C3")
        return self._check_split(at, read)

    def _leave_undecided(self, reason: Undecided) -> None:
        if not isinstance(self.doubt, TooLarge):
            self.doubt = reason

    def _undecidable(self, check: Callable[[], None]) -> None:
        """Run a check that may be unable to tell. That is noted, and the audit goes on."""
        try:
            check()
        except Undecided as reason:
            self._leave_undecided(reason)

    def _weighs_right(self, got: tuple[float, ...], node: Node) -> bool:
        problem, sums = self.problem, self.problem.profile.sums
        # A learner may get a child's weight by subtraction, with the error of the root's.
        subtracted = sums.subtracted_weight(float(problem.weight)) if node.slack else 0
        slack = sums.tolerance * node.weight + subtracted
        due = [node.weight] if problem.request.regresses else node.class_weights
        epsilon: float = problem.profile.epsilon.name  # A numeric setting's name is its number.
        return close(got, due, slack + epsilon)

    def _check_prediction(self, at: _Visit, got: float) -> None:
        if not (self.problem.profile.leaf.free or within(got, due := at.node.predictions)):
            held: Traits = {"in-range": within(got, at.node.extremes)}
            says = f"reports a prediction of {words.value(got)}, but its rows give"
            self._report(
                at.index, Complaint("predictions", "R4", f"{says} {words.span(due, got)}", held)
            )

    def _wrong_weights(self, at: _Visit, got: tuple[float, ...]) -> None:
        self.lost = True
        shown, due = f"class weights {words.figures(got)}", words.figures(at.node.class_weights)
        if self.problem.loss:
            shown, due = f"a weight of {words.figure(got[0])}", words.figure(at.node.weight)
        says = f"reports {shown}, but the rows that reach it weigh {due}"
        self._report(at.index, Complaint("weights", at.clause, says))

    def _check_leaf(self, at: _Visit) -> None:
        parents_gain = self.nodes[self.parents[at.index]].gain if at.index else None
        if wrong := self.stops.check_leaf(at.index, at.node, parents_gain, at.raised):
            self._report(at.index, wrong, at.node)

    def _check_whole_tree(self) -> None:
        for index, wrong in self.stops.check_whole():
            if not any(finding.node == index for finding in self.findings):
                self._report(index, wrong)

    def _may_be_raised(self, at: _Visit, has_complaints: bool) -> bool:
        """Whether a split may have come up from below: it is not the one best split here."""
        if at.raised or not self.problem.profile.pruning.raises:
            return at.raised
        try:
            alone = not has_complaints and len(self.trees.grown(at.node)) == 1
            return not alone and self.trees.costs[-1].may_raise(at.node)
        except Undecided:
            return True

    def _complaints(
        self, node: Node, reported: ReportedNode, candidate: Candidate
    ) -> Iterator[Complaint]:
        """What is wrong with a split: that there is one, or else its form, or else its score."""
        assert reported.question is not None
        if must_stop(node):
            yield choice.went_on(node)
        elif misshapen := shapes.complaint(node, reported.question, candidate):
            yield misshapen._replace(traits=traits.of_attributes(node, candidate.attribute))
        elif sum(map(bool, candidate.scored_branches(node))) > 1:
            try:
                yield from choice.wrong_split(node, reported.question, candidate, reported.gain)
            except Undecided as reason:
                self._leave_undecided(reason)

    def _check_split(self, at: _Visit, reported: ReportedNode) -> list[_Visit]:
        """Check an inner node, and give its children if it is known which rows each one gets."""
        index, node, split, profile = at.index, at.node, reported.question, self.problem.profile
        assert split is not None
        if not node.rows.size:
            self.lost = True
            self._report(index, Complaint("split", "D4", "was split, though no row reaches it"))
            return []
        # A split that does not say where its gaps went is read in the way that suits it best.
        ways = divisions(node, reported, split, self.nodes)
        judged = [(list(self._complaints(node, reported, way)), way) for way in ways]
        wrongs, candidate = min(judged, key=lambda pair: len(pair[0]))
        well_formed = sum(map(bool, candidate.scored_branches(node))) > 1
        if well_formed and not must_stop(node) and self._may_be_raised(at, bool(wrongs)):
            # It was chosen on rows that are no longer known. Only a cut that no rows give is wrong.
            at, wrongs = replace(at, raised=True), [w for w in wrongs if w.fault == "threshold"]
            if wrongs and isinstance(split, Threshold) and shapes.is_some_cut(self.problem, split):
                wrongs = []
        for wrong in wrongs:
            self._report(index, wrong, node)
        self.stops.note_split(index, node, candidate if well_formed else None)
        counting.count_split(node, split, at.raised)
        is_proved_best = not (wrongs or isinstance(self.doubt, TooLarge) or at.raised)
        if is_proved_best and freedom.choice_is_ruled(node):
            self.problem.coverage.best_splits.add(index)
        # Below here the rows are unknown if a value has no branch, or the gaps' side is open.
        placed, gaps = sum(map(len, candidate.branches)), node.rows.gaps(split.attribute)
        strays = placed < len(node.rows.known(split.attribute))
        if not placed or (strays and (wrongs or not profile.discrete.drops_light)):
            self.lost |= bool(wrongs)
            return self._hide(index, "D8")
        if gaps and (profile.gap_training.free or sum(not found for found, _ in judged) > 1):
            return self._hide(index, "F3")
        return self._go_on(
            at,
            reported,
            Partition(node, split, candidate, reported.surrogates, reported.missing_to),
        )

    def _go_on(self, at: _Visit, reported: ReportedNode, partition: Partition) -> list[_Visit]:
        """Check how a split routes gaps, and send its rows on to its children."""
        if reported.surrogates is not None and partition.training.has_surrogates:
            self._check_surrogates(at.index, partition)
        below = partition.children()
        self.query_nodes[at.index] = query_node = fork(partition, below, reported.children)
        self._check_missing_to(at.index, reported, query_node)
        clause: Clause = "D8" if isinstance(reported.question, Groups) else "C3"
        if partition.gaps:
            clause = "S5" if partition.training.has_surrogates else "F3"
        ties = (*at.ties, partition) if partition.gaps and partition.can_tie else at.ties
        children = zip(reported.children, below)
        return [_Visit(child, node, clause, ties, at.raised) for child, node in children]

    def _check_surrogates(self, index: int, partition: Partition) -> None:
        self.problem.coverage.checked.update(["S1", "S2", "S3", "S4"])
        if wrong := surrogates.wrong_surrogate(partition):
            if surrogates.within_rounding(partition):
                self._leave_undecided(Undecided("a surrogate is within rounding of a tie"))
            else:
                self._report(index, wrong)

    def _check_missing_to(
        self, index: int, reported: ReportedNode, query_node: QueryNode[int]
    ) -> None:
        """Check the side reported for gaps, where the rules give them whole to one child."""
        way = query_node.gap
        if reported.missing_to is None or way.free or way.tied or 1 not in (way.shares or ()):
            return
        if (due := list(way.shares or ()).index(1)) != reported.missing_to:
            got, right = reported.children[reported.missing_to], reported.children[due]
            says = f"sends a query that nothing places to node {got}, where node {right} is due"
            self._report(index, Complaint("missing-to", way.clause, says))
